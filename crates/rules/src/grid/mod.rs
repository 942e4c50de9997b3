//! What the games on a grid share: cells, sets of them, and placing stones in turn.

mod board;
mod cell;
mod cells;

pub(crate) use board::{Board, Refusals, rows};
pub use cell::Cell;
pub use cells::{CellIter, Cells, Direction, Line};
