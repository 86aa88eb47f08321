//! Edits: actors.
