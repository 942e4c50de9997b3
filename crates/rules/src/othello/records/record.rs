use std::fmt;

use super::{Claim, Forfeit};
use crate::othello::{Move, Othello};
use crate::{BySide, Illegal, Side, Unreadable};

pub fn colour(side: Side) -> &'static str {
    match side {
        Side::First => "black",
        Side::Second => "white",
    }
}

/// A game whose every move is legal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// Its place in the file, from 1. Bad records are counted too.
    pub number: usize,
    pub players: BySide<Option<String>>,
    /// The usual position, unless a GGF record sets up another.
    pub start: Othello,
    /// With the passes, whether or not they were written.
    pub moves: Vec<Move>,
    pub end: Othello,
    pub ending: Ending,
    /// A recorded result that the moves do not bear out: a wrong one if the game was played out,
    /// and one that cannot be checked if it is unfinished.
    pub unconfirmed: Option<Claim>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Neither side can move. A draw has no winner.
    PlayedOut {
        winner: Option<Side>,
    },
    Forfeit {
        winner: Side,
        by: Forfeit,
    },
    Unfinished,
}

impl Record {
    /// The recorded result, if the game was played out to another.
    pub fn wrong_result(&self) -> Option<Claim> {
        self.unconfirmed.filter(|_| self.ending != Ending::Unfinished)
    }
}

impl Ending {
    pub fn winner(self) -> Option<Side> {
        match self {
            Ending::PlayedOut { winner } => winner,
            Ending::Forfeit { winner, .. } => Some(winner),
            Ending::Unfinished => None,
        }
    }
}

/// A game that could not be replayed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct BadRecord {
    pub game: usize,
    /// A WTHOR file has no lines.
    pub line: Option<usize>,
    pub fault: Fault,
}

impl fmt::Display for BadRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "game {}", self.game)?;
        if let Some(line) = self.line {
            write!(f, ", line {line}")?;
        }
        write!(f, ": {}", self.fault)
    }
}

/// A move's `number` counts the discs played, from 1, so it is the same with or without passes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("move {number}: {why}")]
    Unreadable { number: usize, why: Unreadable },
    #[error("move {number}: {action} is not legal{}: {why}", for_side(*.side))]
    Illegal { number: usize, side: Option<Side>, action: Move, why: Illegal },
    /// Something other than a move is damaged or unsupported.
    #[error("{0}")]
    Form(&'static str),
}

fn for_side(side: Option<Side>) -> String {
    side.map(|side| format!(" for {}", colour(side))).unwrap_or_default()
}

/// A file from which no game can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadFile {
    #[error("it is neither text nor a WTHOR file; if it is an archive, unpack it first")]
    Binary,
    #[error("it ends inside its WTHOR header")]
    NoHeader,
    #[error("it is a WTHOR list of players, tournaments or puzzles; the games are in .wtb files")]
    NotGames,
    #[error("its games are on a board of size {0}, and only 8 is supported")]
    BoardSize(u8),
}
