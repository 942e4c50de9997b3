//! Othello. Black is the first side; a1 is the top left square.

mod game;
mod position;
mod square;

pub use game::{Move, Moves, Othello};
pub use position::Position;
pub use square::{Square, Squares};
