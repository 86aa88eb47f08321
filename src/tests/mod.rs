//! Tests that cross layers. Those in `shared` need the folder ../shared, and are ignored by default.

pub mod kit;

pub mod actors;
mod analysis;
mod baselines;
mod culling;
mod damage;
mod descriptions;
mod differences;
mod drawing;
pub mod editing;
mod exports;
pub mod field_art;
pub mod fields;
mod keys;
mod layers;
mod maps;
mod omissions;
mod oni_files;
mod overlays;
mod passing;
mod paths;
mod posting;
mod queries;
mod routes;
mod scripts;
mod shared;
mod simulation;
mod standing;
mod starting;
mod streaming;
pub mod things;
mod tolerance;
mod verifying;
pub mod walking;
mod written;
mod zips;
