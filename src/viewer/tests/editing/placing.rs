//! Edit mode: placing.
