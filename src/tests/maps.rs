//! Maps of a level, as pictures and as SVG.
