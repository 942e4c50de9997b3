//! Othello. Black is the first side; a1 is the top left square.

mod game;
mod generator;
mod options;
mod perft;
mod position;
pub mod records;
mod square;

pub use game::{Move, Moves, Othello};
#[cfg(target_arch = "x86_64")]
pub use generator::Avx2;
pub use generator::{Generator, Portable};
pub use options::{BadOpening, Options};
pub use position::Position;
pub use square::{Square, Squares};
