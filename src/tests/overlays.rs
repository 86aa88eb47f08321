//! How the overlays look, and what they let a click hit.
