//! The Othello engine: an evaluation, an alpha-beta search, an exact endgame and the house levels.
//!
//! Work is bounded by depth and by nodes, never by a clock, so a seed fixes every choice.

mod endgame;
mod evaluation;
mod levels;
mod midgame;
mod search;

pub use endgame::{Solution, solve};
