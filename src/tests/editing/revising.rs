//! Edits: revising.
