//! Edit mode: other_games.
