//! Edit mode: keeping.
