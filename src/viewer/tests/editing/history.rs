//! Edit mode: history.
