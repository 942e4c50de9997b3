use std::array;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::Cell;
use crate::bits::Bits;

/// One of the four ways in which a line can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Right = 1,
    DownLeft = 15,
    Down = 16,
    DownRight = 17,
}

impl Direction {
    pub const ALL: [Direction; 4] =
        [Direction::Right, Direction::DownLeft, Direction::Down, Direction::DownRight];
}

/// An unbroken straight line of cells, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub from: Cell,
    pub to: Cell,
    direction: Direction,
}

impl Line {
    pub fn cells(self) -> impl ExactSizeIterator<Item = Cell> {
        (self.from.0..=self.to.0).step_by(self.direction as usize).map(Cell)
    }
}

/// A set of cells, one bit each. No board reaches column p, so a step off one side lands there,
/// and never on the other side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cells([u64; 4]);

impl Cells {
    /// The whole of a square board.
    pub const fn square(size: u8) -> Cells {
        let (mut words, mut row) = ([0; 4], 0);
        while row < size as usize {
            words[row / 4] |= ((1 << size) - 1) << (row % 4 * 16);
            row += 1;
        }
        Cells(words)
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.0[usize::from(cell.0 / 64)] >> (cell.0 % 64) & 1 != 0
    }

    #[inline]
    pub fn insert(&mut self, cell: Cell) {
        self.0[usize::from(cell.0 / 64)] |= 1 << (cell.0 % 64);
    }

    #[inline]
    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == [0; 4]
    }

    /// Every cell moved one step in the direction.
    #[inline]
    pub fn forward(self, direction: Direction) -> Cells {
        let ([a, b, c, d], step) = (self.0, direction as u32);
        let join = |word: u64, lower: u64| word << step | lower >> (64 - step);
        Cells([join(a, 0), join(b, a), join(c, b), join(d, c)])
    }

    /// Every cell moved one step against the direction.
    #[inline]
    pub fn back(self, direction: Direction) -> Cells {
        let ([a, b, c, d], step) = (self.0, direction as u32);
        let join = |word: u64, higher: u64| word >> step | higher << (64 - step);
        Cells([join(a, b), join(b, c), join(c, d), join(d, 0)])
    }

    /// A row as bits, column a lowest.
    #[inline]
    pub(crate) fn row(&self, row: u8) -> u16 {
        (self.0[usize::from(row / 4)] >> (row % 4 * 16)) as u16
    }

    /// One of the longest lines within the set.
    pub fn longest_line(self) -> Option<Line> {
        let longest = |direction| {
            let (mut starts, mut steps) = (self, 0);
            while !(starts & starts.back(direction)).is_empty() {
                (starts, steps) = (starts & starts.back(direction), steps + 1);
            }
            let from = starts.into_iter().next()?;
            Some(Line { from, to: Cell(from.0 + steps * direction as u8), direction })
        };
        Direction::ALL.into_iter().filter_map(longest).max_by_key(|line| line.cells().len())
    }
}

macro_rules! word_by_word {
    ($($operator:ident::$method:ident),*) => {$(
        impl $operator for Cells {
            type Output = Cells;

            #[inline]
            fn $method(self, other: Cells) -> Cells {
                Cells(array::from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    )*};
}

word_by_word!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

impl Not for Cells {
    type Output = Cells;

    #[inline]
    fn not(self) -> Cells {
        Cells(self.0.map(u64::not))
    }
}

impl FromIterator<Cell> for Cells {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Cells {
        let mut set = Cells::default();
        cells.into_iter().for_each(|cell| set.insert(cell));
        set
    }
}

impl IntoIterator for Cells {
    type Item = Cell;
    type IntoIter = CellIter;

    #[inline]
    fn into_iter(self) -> CellIter {
        CellIter(Bits::new(self.0))
    }
}

/// A set's cells, row by row from a1.
#[derive(Clone, Debug)]
pub struct CellIter(pub(super) Bits<4>);

impl Iterator for CellIter {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        self.0.next().map(|place| Cell(place as u8))
    }

    #[inline(always)]
    fn nth(&mut self, n: usize) -> Option<Cell> {
        self.0.nth(n).map(|place| Cell(place as u8))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }
}

impl ExactSizeIterator for CellIter {}
