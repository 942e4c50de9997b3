use std::fmt;
use std::str::FromStr;

use super::board::{ALL, Way, cell};
use crate::Unreadable;
use crate::bits::Bits;
use crate::grid::Cell;

/// A step or a capture, written `e5-e2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub from: Cell,
    pub to: Cell,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.from, self.to)
    }
}

impl FromStr for Move {
    type Err = Unreadable;

    fn from_str(text: &str) -> Result<Move, Unreadable> {
        text.split_once('-')
            .and_then(|(from, to)| Some(Move { from: from.parse().ok()?, to: to.parse().ok()? }))
            .ok_or_else(|| Unreadable::new(text, "two cells as from-to, such as e5-e2"))
    }
}

/// A side's legal moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moves {
    /// Where moves end, a word for each way. The mover is the first piece back from there.
    ends: Bits<8>,
    empty: u64,
}

/// Where the steps and captures of `own` that go one way end.
#[inline(always)]
pub(super) fn ends(way: Way, own: u64, enemy: u64) -> u64 {
    let empty = ALL & !(own | enemy);
    let supported = own & way.sight(own, empty);
    way.step(way.steppers(own)) & empty | way.sight(supported, empty) & enemy
}

impl Moves {
    pub(super) const NONE: Moves = Moves { ends: Bits::NONE, empty: 0 };

    #[inline]
    pub(super) fn new(own: u64, enemy: u64) -> Moves {
        let ends = Bits::new(Way::each(
            #[inline(always)]
            |way| ends(way, own, enemy),
        ));
        Moves { ends, empty: ALL & !(own | enemy) }
    }

    #[inline]
    fn ending_at(&self, place: usize) -> Move {
        let (back, to) = (Way::ALL[place / 64].reverse(), 1 << (place % 64));
        let mut from = back.step(to);
        while from & self.empty != 0 {
            from = back.step(from);
        }
        Move { from: cell(from), to: cell(to) }
    }
}

impl Iterator for Moves {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        self.ends.next().map(|place| self.ending_at(place))
    }

    #[inline(always)]
    fn nth(&mut self, n: usize) -> Option<Move> {
        self.ends.nth(n).map(|place| self.ending_at(place))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.ends.len(), Some(self.ends.len()))
    }
}

impl ExactSizeIterator for Moves {}
