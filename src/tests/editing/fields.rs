//! Edits: fields.
