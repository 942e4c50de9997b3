use super::{Generator, Move, Square, Squares};
use crate::with_generator;

/// The discs as the side to move sees them, without colours.
///
/// Its methods choose a [`Generator`] at each call. A search chooses once and calls that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub mover: u64,
    pub opponent: u64,
}

impl Position {
    pub const START: Position =
        Position { mover: 0x0000_0008_1000_0000, opponent: 0x0000_0010_0800_0000 };

    pub fn legal(self) -> Squares {
        with_generator!(generator => generator.legal(self))
    }

    /// The discs that a move on the empty `square` would flip.
    pub fn flips(self, square: Square) -> Squares {
        with_generator!(generator => generator.flips(self, square))
    }

    /// The position after a move that the caller knows to be legal.
    pub fn play_unchecked(self, square: Square) -> Position {
        with_generator!(generator => generator.play_unchecked(self, square))
    }

    /// The position after a move or a pass that the caller knows to be legal.
    pub fn after_unchecked(self, action: Move) -> Position {
        match action {
            Move::Place(square) => self.play_unchecked(square),
            Move::Pass => self.pass(),
        }
    }

    /// The position turned and mirrored in all eight ways, itself first.
    pub fn images(self) -> [Position; 8] {
        let (movers, opponents) = (Squares(self.mover).images(), Squares(self.opponent).images());
        std::array::from_fn(|way| Position { mover: movers[way].0, opponent: opponents[way].0 })
    }

    #[inline]
    pub const fn pass(self) -> Position {
        Position { mover: self.opponent, opponent: self.mover }
    }

    #[inline]
    pub const fn empty(self) -> Squares {
        Squares(!(self.mover | self.opponent))
    }
}
