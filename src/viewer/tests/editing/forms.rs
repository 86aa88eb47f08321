//! Edit mode: forms.
