//! What a click on the picture selects.
