//! Judges a game, whoever plays it and wherever it is stored.
//!
//! ```
//! use referee::Referee;
//! use rules::othello::Othello;
//! use rules::{Seed, Side};
//!
//! let mut referee = Referee::<Othello>::new(&Default::default(), &Seed::default());
//! referee.play(Side::First, "f5".parse()?)?;
//! assert!(referee.play(Side::First, "d6".parse()?).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod player;
mod referee;
mod table;

pub use answer::{Answer, Fault, Void};
pub use player::{Asking, Player};
pub use referee::{Entry, Outcome, Referee};
pub use table::{Refusal, Sight, Table, Thought, table};
