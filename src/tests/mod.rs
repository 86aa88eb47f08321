//! Tests that cross layers. Those in `shared` need the folder ../shared, and are ignored by default.

pub mod kit;

mod actors;
mod analysis;
mod culling;
mod damage;
mod drawing;
mod exports;
pub mod fields;
mod oni_files;
mod scripts;
mod shared;
mod streaming;
mod things;
mod zips;
