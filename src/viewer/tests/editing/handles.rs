//! Edit mode: handles.
