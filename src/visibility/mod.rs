//! What a view of a world shows, worked out without a GPU.
//!
//! A [`Culler`] finds the quads, [`particles`] lays out the effects, and [`posed`] poses the things. Together they fill a
//! [`VisibleSet`].

pub mod compute_vis;
pub mod culler;
pub mod exact;
pub mod jello;
pub mod particles;
pub mod posed;
pub mod rays;
pub mod rooms;
pub mod streaming;

mod coverage;
mod visible_set;

pub use self::culler::Culler;
pub use self::exact::Effort;
pub use self::visible_set::VisibleSet;
