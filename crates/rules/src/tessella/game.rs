use super::board::{ALL, Way, bit, cell};
use super::moves::ends;
use super::{Move, Moves, Shape};
use crate::game::serialize_as_rows;
use crate::grid::{Cell, Cells, rows};
use crate::{BySide, Game, GameKind, Illegal, NoOptions, Seed, Side};

const WINNING_CAPTURES: u8 = 4;
const MOST_PLIES: u8 = 200;

/// Seven rim octagons around the bottom corner, and the same around the top.
const START: BySide<u64> = {
    let (mut pieces, mut column) = ([0; 2], 1u8);
    while column <= 7 {
        pieces[0] |= bit(Cell::wrapping(8 - column.abs_diff(4), column));
        pieces[1] |= bit(Cell::wrapping(column.abs_diff(4), column));
        column += 1;
    }
    BySide(pieces)
};

/// The line of a capture: `from` shoots at `to`, away from the `support` behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capture {
    pub support: Cell,
    pub from: Cell,
    pub to: Cell,
}

/// A game of Tessella. Nothing in it is hidden, so it is its own view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tessella {
    pieces: BySide<u64>,
    captures: BySide<u8>,
    /// `None` once the game is over.
    to_move: Option<Side>,
    /// The side that lost by having no move.
    blocked: Option<Side>,
    last_capture: Option<Capture>,
    ply: u8,
}

impl Tessella {
    /// The board stands on a corner within this many rows and columns.
    pub const SIZE: u8 = 9;

    /// Any position, with nothing captured yet. `None` if a piece is off the board or on another.
    pub fn from_pieces(pieces: BySide<Cells>, mover: Side) -> Option<Tessella> {
        let bits = pieces.map(|cells| cells.into_iter().fold(0, |bits, cell| bits | bit(cell)));
        let count: u32 = pieces.0.map(Cells::len).iter().sum();
        ((bits[mover] | bits[!mover]).count_ones() == count).then(|| Tessella::new(bits, mover))
    }

    fn new(pieces: BySide<u64>, mover: Side) -> Tessella {
        let captures = BySide::default();
        let mut game =
            Tessella { pieces, captures, to_move: None, blocked: None, last_capture: None, ply: 0 };
        game.give_turn(mover);
        game
    }

    pub fn piece_at(&self, cell: Cell) -> Option<Side> {
        self.pieces.find(|pieces| pieces & bit(cell) != 0)
    }

    /// The line along which a move would capture; `None` for a step or an illegal move.
    pub fn capture(&self, action: Move) -> Option<Capture> {
        self.check(self.to_move?, action).ok().flatten()
    }

    /// The line of the latest move, if that was a capture.
    pub fn last_capture(&self) -> Option<Capture> {
        self.last_capture
    }

    /// How many enemy pieces a side could capture if it were its turn.
    #[inline]
    pub fn threats(&self, side: Side) -> u32 {
        let (own, enemy) = (self.pieces[side], self.pieces[!side]);
        let ends = Way::each(
            #[inline(always)]
            |way| ends(way, own, enemy),
        );
        (ends.into_iter().fold(0, |all, ends| all | ends) & enemy).count_ones()
    }

    #[inline]
    fn empty(&self) -> u64 {
        ALL & !(self.pieces[Side::First] | self.pieces[Side::Second])
    }

    #[inline]
    fn give_turn(&mut self, side: Side) {
        let (own, empty) = (self.pieces[side], self.empty());
        let steps = Way::each(|way| way.step(way.steppers(own)));
        if steps.iter().any(|steps| steps & empty != 0) || self.threats(side) > 0 {
            self.to_move = Some(side);
        } else {
            self.blocked = Some(side);
        }
    }

    #[inline]
    fn check(&self, side: Side, Move { from, to }: Move) -> Result<Option<Capture>, Illegal> {
        Illegal::unless_turn_of(side, self.to_move)?;
        let (own, empty, start, end) = (self.pieces[side], self.empty(), bit(from), bit(to));
        let why = match Way::between(from, to) {
            _ if start == 0 || end == 0 => {
                "it is off the board; write two of the board's cells as from-to, such as e5-e2"
            }
            _ if start & own == 0 => {
                "it does not start on a piece of yours; write from-to, such as e5-e2"
            }
            _ if end & own != 0 => "it ends on a piece of yours; write from-to, such as e5-e2",
            None => "it follows no row, column or diagonal",
            Some(way) if end & empty != 0 => match way.step(way.steppers(start)) {
                reached if reached == end => return Ok(None),
                0 => "a piece on a square cannot step diagonally",
                _ => "a step goes to a neighbouring cell",
            },
            Some(way) if way.sight(start, empty) & end == 0 => "another piece is in the way",
            Some(way) => match way.reverse().sight(start, empty) & own {
                0 => "a capture needs a piece of yours as the next one behind it on the line",
                support => return Ok(Some(Capture { support: cell(support), from, to })),
            },
        };
        Err(Illegal::Rule(why))
    }
}

impl Game for Tessella {
    const KIND: GameKind = GameKind::Tessella;
    const RULES: &str = "\
        Step a piece to an empty neighbouring cell, or capture. Along a row or column any piece \
        may step; diagonally, only one on a cell of the same chessboard colour as e5. A piece \
        captures the first piece that it sees along a row, column or diagonal if that is an \
        enemy and the first piece straight behind it is a friend; it moves to the enemy's cell. \
        Four captures win. A move is from-to, such as e5-e2.";

    type Action = Move;
    type Actions = Moves;
    type Options = NoOptions;
    type View = Tessella;

    fn start(_: &NoOptions, _: &Seed) -> Self {
        Tessella::new(START, Side::First)
    }

    #[inline]
    fn to_move(&self) -> Option<Side> {
        self.to_move
    }

    #[inline]
    fn actions(&self, side: Side) -> Moves {
        if self.to_move == Some(side) {
            Moves::new(self.pieces[side], self.pieces[!side])
        } else {
            Moves::NONE
        }
    }

    #[inline]
    fn apply(&mut self, side: Side, action: Move) -> Result<(), Illegal> {
        self.last_capture = self.check(side, action)?;
        self.pieces[side] ^= bit(action.from) | bit(action.to);
        self.pieces[!side] &= !bit(action.to);
        self.captures[side] += u8::from(self.last_capture.is_some());
        self.ply += 1;
        self.to_move = None;
        if self.captures[side] < WINNING_CAPTURES && self.ply < MOST_PLIES {
            self.give_turn(!side);
        }
        Ok(())
    }

    #[inline]
    fn view(&self, _: Option<Side>) -> Tessella {
        *self
    }

    /// The enemy pieces captured.
    #[inline]
    fn scores(&self) -> BySide<u32> {
        self.captures.map(u32::from)
    }

    fn winner(&self) -> Option<Side> {
        self.blocked.map(|loser| !loser).or(self.captures.leader())
    }

    fn rows(view: &Tessella) -> Option<Vec<String>> {
        Some(rows(Self::SIZE, &|cell| {
            view.piece_at(cell)
                .map_or(if Shape::of(cell).is_some() { '.' } else { ' ' }, Side::mark)
        }))
    }
}

serialize_as_rows!(Tessella);
