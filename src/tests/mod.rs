//! Tests that cross layers. Those in `shared` need the folder ../shared, and are ignored by default.

pub mod kit;

mod actors;
mod analysis;
mod culling;
mod damage;
mod drawing;
mod exports;
pub mod field_art;
pub mod fields;
mod layers;
mod oni_files;
mod paths;
mod queries;
mod routes;
mod scripts;
mod shared;
mod streaming;
mod things;
pub mod walking;
mod zips;
