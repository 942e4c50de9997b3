//! Trap Gomoku: five in a line, on a board with traps that swallow stones.

mod game;
mod options;

pub use game::TrapGomoku;
pub use options::{BadTraps, Options};
