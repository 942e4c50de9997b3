//! A game's life: created, queued, played move by move, settled and read.

mod call_off;
mod commit;
mod dealing;
mod history;
mod lane;
mod logs;
mod people;
mod queue;
mod runner;
mod seating;
mod settle;
mod stored;

pub(crate) use logs::Logs;
pub(crate) use queue::{CHECK_PLACE, Queue};
pub(crate) use seating::{Quarters, Seated};
pub(crate) use stored::{Fixture, Occupant, matchup};
