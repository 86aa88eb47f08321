//! Edits: file.
