//! Edit mode: live.
