//! Edits: records.
