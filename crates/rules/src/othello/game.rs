use std::fmt;
use std::str::FromStr;

use super::perft::perft;
use super::{Options, Position, Square, Squares};
use crate::game::serialize_as_rows;
use crate::{BySide, Game, GameKind, Illegal, Seed, Side, Unreadable, with_generator};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    Place(Square),
    Pass,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Move::Place(square) => square.fmt(f),
            Move::Pass => f.write_str("pass"),
        }
    }
}

impl FromStr for Move {
    type Err = Unreadable;

    fn from_str(text: &str) -> Result<Move, Unreadable> {
        if text.eq_ignore_ascii_case("pass") {
            Ok(Move::Pass)
        } else {
            text.parse().map(Move::Place)
        }
    }
}

/// A side's legal moves: some squares, or else a pass.
#[derive(Clone, Debug, Default)]
pub struct Moves {
    squares: Squares,
    pass: bool,
}

impl Iterator for Moves {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        self.squares
            .next()
            .map(Move::Place)
            .or_else(|| std::mem::take(&mut self.pass).then_some(Move::Pass))
    }

    #[inline]
    fn nth(&mut self, n: usize) -> Option<Move> {
        if self.pass {
            return self.next().filter(|_| n == 0);
        }
        self.squares.nth(n).map(Move::Place)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.squares.len() + usize::from(self.pass);
        (count, Some(count))
    }
}

impl ExactSizeIterator for Moves {}

/// A game of Othello. Nothing in it is hidden, so it is its own view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Othello {
    position: Position,
    /// `None` once neither side can move.
    to_move: Option<Side>,
    /// The side whose discs are `position.mover`, also after the end.
    mover: Side,
    legal: Squares,
}

impl Default for Othello {
    fn default() -> Self {
        Othello::from_position(Position::START, Side::First)
    }
}

impl Othello {
    #[inline]
    pub fn from_position(position: Position, mover: Side) -> Self {
        let legal = position.legal();
        let goes_on = legal.0 != 0 || position.pass().legal().0 != 0;
        Othello { position, to_move: goes_on.then_some(mover), mover, legal }
    }

    pub fn position(&self) -> Position {
        self.position
    }

    pub fn legal(&self) -> Squares {
        self.legal
    }

    pub fn discs(&self, side: Side) -> Squares {
        Squares(if side == self.mover { self.position.mover } else { self.position.opponent })
    }

    pub fn disc_at(&self, square: Square) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.discs(side).contains(square))
    }
}

impl Game for Othello {
    const KIND: GameKind = GameKind::Othello;
    const RULES: &str = "\
        Put a disc on an empty square so that a straight line of the opponent's discs lies \
        between it and another of yours; every such line flips. Whoever has more discs at the \
        end wins. A move is a square, such as d3.";

    type Action = Move;
    type Actions = Moves;
    type Options = Options;
    type View = Othello;

    fn opening(options: &Options) -> &[Move] {
        options.opening()
    }

    fn start(_: &Options, _: &Seed) -> Self {
        Othello::default()
    }

    #[inline]
    fn to_move(&self) -> Option<Side> {
        self.to_move
    }

    #[inline]
    fn actions(&self, side: Side) -> Moves {
        if self.to_move == Some(side) {
            Moves { squares: self.legal, pass: self.legal.0 == 0 }
        } else {
            Moves::default()
        }
    }

    #[inline]
    fn apply(&mut self, side: Side, action: Move) -> Result<(), Illegal> {
        Illegal::unless_turn_of(side, self.to_move)?;
        let next = match action {
            Move::Place(square) if self.legal.contains(square) => {
                self.position.play_unchecked(square)
            }
            Move::Place(square) if self.disc_at(square).is_some() => {
                return Err(Illegal::Rule("the square is taken"));
            }
            Move::Place(_) => return Err(Illegal::Rule("it outflanks no disc")),
            Move::Pass if self.legal.0 == 0 => self.position.pass(),
            Move::Pass => return Err(Illegal::Rule("a side that has a move may not pass")),
        };
        *self = Othello::from_position(next, !side);
        Ok(())
    }

    #[inline]
    fn view(&self, _: Option<Side>) -> Othello {
        *self
    }

    /// The discs on the board; empty squares count for nobody.
    fn scores(&self) -> BySide<u32> {
        BySide::from_fn(|side| self.discs(side).len() as u32)
    }

    #[inline]
    fn forced(&self) -> Option<Move> {
        (self.to_move.is_some() && self.legal.0 == 0).then_some(Move::Pass)
    }

    fn rows(view: &Othello) -> Option<Vec<String>> {
        let cell = |square| view.disc_at(square).map_or('.', Side::mark);
        Some((0..8).map(|row| Squares(0xff << (8 * row)).map(cell).collect()).collect())
    }

    fn perft(&self, depth: u32) -> u64 {
        with_generator!(generator => perft(generator, self.position, depth))
    }
}

serialize_as_rows!(Othello);
