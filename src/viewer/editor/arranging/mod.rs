//! The geometry of moving, turning, resizing and copying things. It knows nothing of egui.

mod drag;
mod duplicate;
mod floors;
mod gizmo;
mod sight;
mod tracks;

pub use self::drag::{Drag, Grab};
pub use self::duplicate::duplicate;
pub use self::floors::Floors;
pub use self::gizmo::{Grip, Handle, grip_at, lay_out, ring_radius};
pub use self::sight::Sight;
