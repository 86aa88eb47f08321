//! Edits: saving.
