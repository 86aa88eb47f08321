//! What a builder wants to know about a level, worked out without a GPU.

pub mod aim;
pub mod budget;
pub mod check;
pub mod describe;
pub mod diff;
pub mod floors;
pub mod listing;
mod pairing;
pub mod part_diff;
pub mod relations;
pub mod thing_diff;
pub mod thing_pairs;
pub mod tour;
