//! The Othello engine: the value of every move in discs, an exact endgame, and the house levels.
//!
//! Work is bounded by depth, never by a clock, so the same question gets the same answer anywhere.

mod analysis;
mod endgame;
mod evaluation;
mod levels;
mod midgame;
mod prepared;
mod search;

pub use analysis::{Cancelled, Effort, Engine, Judged, MoveValue, Progress, Watch, unwatched};
pub use endgame::{Solution, solve};
pub use prepared::{Question, exam, openings};
