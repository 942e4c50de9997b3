//! The rules of the games: pure, with no I/O, and the same code in the server and the browser.
//!
//! ```
//! use rules::othello::Othello;
//! use rules::{Game, Side};
//!
//! let mut game = Othello::default();
//! game.apply(Side::First, "f5".parse()?)?;
//! assert_eq!(game.scores().0, [4, 1]);
//! assert_eq!(game.to_move(), Some(Side::Second));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod baseball;
mod bits;
mod game;
pub mod grid;
mod kind;
pub mod othello;
mod seed;
mod side;
pub mod tessella;
pub mod tictactoe;
pub mod trap_gomoku;
pub mod xgame;

pub use game::{Game, Illegal, NoOptions, Unreadable};
pub use kind::GameKind;
pub use seed::Seed;
pub use side::{BySide, Side};
