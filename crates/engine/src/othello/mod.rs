//! The Othello engine: the value of every move in discs, an exact endgame, and the house levels.
//!
//! Only a timed player reads a clock, so the same questions get the same answers on any machine.
//! `docs/engine.md` describes the method.

mod analysis;
mod endgame;
mod evaluation;
mod last_moves;
mod levels;
mod midgame;
mod ordering;
pub mod patterns;
mod prepared;
mod root;
mod search;
mod stability;
mod table;

pub use analysis::{Effort, Engine, Judged, MoveValue};
pub use evaluation::{DISC, Weights, final_lead};
pub use prepared::{Question, exam, openings};
pub use search::{Cancelled, Progress, Watch, unwatched};
