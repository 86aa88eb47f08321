//! What a view of a world shows, worked out without a GPU.
//!
//! A [`Culler`] finds the quads and a [`Cast`] poses the things. Together they make a [`Sight`], which drawing,
//! labels and [`pick`] all read.

pub mod cast;
pub mod compute_vis;
pub mod culler;
pub mod exact;
pub mod jello;
pub mod pick;
pub mod rays;
pub mod rooms;
pub mod streaming;

mod coverage;
mod sight;

pub use self::cast::Cast;
pub use self::culler::{Conditions, Culler};
pub use self::exact::Effort;
pub use self::sight::Sight;
