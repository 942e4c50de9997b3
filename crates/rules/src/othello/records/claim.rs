use std::fmt;

use super::colour;
use crate::{BySide, Side};

/// A result as a record states it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    Scores(BySide<u32>),
    /// Black's score alone.
    Black(u32),
    /// Black's score less white's.
    Margin(i32),
    /// `None` is a draw.
    Winner(Option<Side>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forfeit {
    Resignation,
    Timeout,
}

/// The score as tournaments count it: empty squares go to the winner, and a draw is 32-32.
pub fn with_empties(discs: BySide<u32>) -> BySide<u32> {
    BySide::from_fn(|side| match discs.leader() {
        None => 32,
        Some(winner) if winner == side => 64 - discs[!side],
        Some(_) => discs[side],
    })
}

impl Claim {
    /// Records differ on whether the empty squares go to the winner, so either count agrees.
    pub fn agrees_with(self, discs: BySide<u32>) -> bool {
        [discs, with_empties(discs)].into_iter().any(|scores @ BySide([black, white])| match self {
            Claim::Scores(claimed) => claimed == scores,
            Claim::Black(claimed) => claimed == black,
            Claim::Margin(claimed) => claimed == black as i32 - white as i32,
            Claim::Winner(claimed) => claimed == scores.leader(),
        })
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Claim::Scores(BySide([black, white])) => write!(f, "{black}-{white}"),
            Claim::Black(black) => write!(f, "{black} for black"),
            Claim::Margin(margin) => write!(f, "{margin:+} for black"),
            Claim::Winner(Some(side)) => write!(f, "a win for {}", colour(side)),
            Claim::Winner(None) => f.write_str("a draw"),
        }
    }
}
