//! Tessella, by Michael Lefkowitz. The first side starts at the bottom.

mod board;
mod game;
mod moves;

pub use board::Shape;
pub use game::{Capture, Tessella};
pub use moves::{Move, Moves};
