//! Final Fantasy VII (PC) field files.
//!
//! The model loader, section 3, is the part that other programs may read and write.

pub(crate) mod background;
pub(crate) mod field;
pub(crate) mod lgp;
pub(crate) mod lzs;
pub(crate) mod mesh;
mod model_loader;
pub(crate) mod motion;
pub(crate) mod rewrite;
pub(crate) mod script;
pub(crate) mod skeleton;
pub(crate) mod texture;

pub use model_loader::{Animation, Light, Model, ModelLoader};
