use super::{Cell, CellIter, Cells};
use crate::bits::Bits;
use crate::{BySide, Illegal, Side};

/// A square board on which the sides take turns to place a stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    pub stones: BySide<Cells>,
    /// `None` once the game is over.
    pub to_move: Option<Side>,
    stoneless: Bits<4>,
    size: u8,
}

/// Why a cell is refused, in words that show the game's form of a move.
pub(crate) struct Refusals {
    pub off_board: &'static str,
    pub taken: &'static str,
}

impl Board {
    #[inline]
    pub fn new(size: u8) -> Board {
        let stoneless = Cells::square(size).into_iter().0;
        Board { stones: BySide::default(), to_move: Some(Side::First), stoneless, size }
    }

    pub fn stone_at(&self, cell: Cell) -> Option<Side> {
        self.stones.find(|stones| stones.contains(cell))
    }

    /// How many cells have no stone.
    #[inline]
    pub fn room(&self) -> usize {
        self.stoneless.len()
    }

    #[inline]
    pub fn actions(&self, side: Side) -> CellIter {
        CellIter(if self.to_move == Some(side) { self.stoneless } else { Bits::NONE })
    }

    #[inline]
    pub fn check(&self, side: Side, cell: Cell, refusals: &Refusals) -> Result<(), Illegal> {
        Illegal::unless_turn_of(side, self.to_move)?;
        if self.stoneless.contains(cell.0.into()) {
            return Ok(());
        }
        let is_taken = self.stone_at(cell).is_some();
        Err(Illegal::Rule(if is_taken { refusals.taken } else { refusals.off_board }))
    }

    /// The cell must have passed [`Board::check`].
    #[inline]
    pub fn place(&mut self, side: Side, cell: Cell) {
        self.stones[side].insert(cell);
        self.stoneless.remove(cell.0.into());
    }

    pub fn rows(&self, traps: Cells) -> Vec<String> {
        rows(self.size, &|cell| {
            self.stone_at(cell).map_or(if traps.contains(cell) { '#' } else { '.' }, Side::mark)
        })
    }
}

pub(crate) fn rows(size: u8, mark: &dyn Fn(Cell) -> char) -> Vec<String> {
    let row = |row| (0..size).map(|column| mark(Cell::wrapping(row, column))).collect();
    (0..size).map(row).collect()
}
