//! Dice baseball. The away team bats first, so it is the first side.
//!
//! ```
//! use rules::baseball::{AWAY, Baseball, HOME, Options, Style};
//! use rules::{Game, Seed};
//!
//! let mut game = Baseball::start(&Options::new(3, 1)?, &Seed::default());
//! game.apply(HOME, "set_pitch:sss".parse()?)?;
//! game.apply(AWAY, "roll".parse()?)?;
//! assert_eq!(game.view(Some(HOME)).pitch, Some(Style::Sss));
//! assert_eq!(game.view(Some(AWAY)).pitch, None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod action;
mod bases;
mod batting;
mod commentary;
mod dice;
mod game;
mod items;
mod options;
mod play;
mod situation;
#[cfg(test)]
mod tests;

pub use action::{Action, Actions};
pub use bases::{BaseEvent, Bases};
pub use dice::{Die, Face, Pitch, Style};
pub use game::{Baseball, View};
pub use items::{Item, ItemRefusal, ItemResult, Items};
pub use options::{BadInnings, Options};
pub use play::{Call, CountEnd, Ended, Play};
pub use situation::{Batter, Phase, Situation};

use crate::Side;

pub const AWAY: Side = Side::First;
pub const HOME: Side = Side::Second;
