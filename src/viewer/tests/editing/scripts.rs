//! Edit mode: scripts.
