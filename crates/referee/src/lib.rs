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
pub mod exam;
mod guest;
mod habits;
mod hub;
mod known;
mod net;
mod openings;
mod player;
mod program;
mod prompt;
mod referee;
mod sequential;
mod table;
mod text;
mod webhook;

pub use answer::{Answer, Fault, Void};
pub use guest::{Guest, Protocol};
pub use hub::{Hub, HubAgent};
pub use known::{Known, KnownMove};
pub use net::{Address, AllowedHost, Client, Endpoint, REPLY_LIMIT, Secret, is_public};
pub use openings::draw_opening;
pub use player::{Asking, Player};
pub use program::Program;
pub use prompt::{ModelServer, Models, Prompt, Template};
pub use referee::{Entry, Outcome, Referee};
pub use sequential::SequentialTest;
pub use table::{Refusal, Sight, Table, Thought, draw_options, table};
pub use text::{TextSettings, request};
pub use webhook::Webhook;

/// A setting of an agent that cannot be used. It says why in sentences fit for a form.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(String);
