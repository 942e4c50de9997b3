//! A game's life: created, queued, played move by move, settled and read.

mod call_off;
mod clocks;
mod commit;
mod creating;
mod dealing;
mod export;
mod history;
mod lane;
mod logs;
mod occupant;
mod people;
mod queue;
mod runner;
mod seating;
mod settle;
mod stored;

pub(crate) use commit::Stop;
pub(crate) use export::Exports;
pub(crate) use logs::Logs;
pub(crate) use occupant::Occupant;
pub(crate) use people::follow_up;
pub(crate) use queue::{CHECK_PLACE, Queue};
pub(crate) use seating::{Quarters, Seated};
pub(crate) use settle::Ending;
pub(crate) use stored::{Fixture, Loaded, LogRow, StoredGame, matchup};
