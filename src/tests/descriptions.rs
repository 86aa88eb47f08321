//! The words that describe quads, volumes and things.
