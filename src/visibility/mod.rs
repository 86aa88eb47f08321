//! What a view of a world shows, worked out without a GPU.
//!
//! A [`Culler`] finds the quads and a [`PosedInstances`] poses the things. Together they make a [`VisibleSet`], which drawing,
//! labels and [`pick`] all read.

pub mod compute_vis;
pub mod culler;
pub mod exact;
pub mod jello;
pub mod pick;
pub mod posed;
pub mod rays;
pub mod rooms;
pub mod streaming;

mod coverage;
mod visible_set;

pub use self::culler::{CullInput, Culler};
pub use self::exact::Effort;
pub use self::posed::PosedInstances;
pub use self::visible_set::VisibleSet;
