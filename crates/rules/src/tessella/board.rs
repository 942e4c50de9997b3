//! The 41 cells as bits of one word. Cell (row, column) is bit `5 row + 6 column - 20`: every
//! direction is then one shift, and every step off the board lands on a bit that is no cell.

use crate::grid::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Octagon,
    Square,
}

impl Shape {
    /// `None` outside the board.
    #[inline]
    pub const fn of(cell: Cell) -> Option<Shape> {
        if cell.row().abs_diff(4) + cell.column().abs_diff(4) > 4 {
            None
        } else if (cell.row() + cell.column()).is_multiple_of(2) {
            Some(Shape::Octagon)
        } else {
            Some(Shape::Square)
        }
    }
}

pub(super) const OCTAGONS: u64 = 0x1f * (1 | 1 << 11 | 1 << 22 | 1 << 33 | 1 << 44);
pub(super) const ALL: u64 = OCTAGONS | (0xf * (1 << 6 | 1 << 17 | 1 << 28 | 1 << 39));

/// A direction, as the distance between the bits of neighbours.
#[derive(Clone, Copy)]
pub(super) struct Way(i32);

impl Way {
    /// The four along rows and columns, then the four diagonals.
    pub const ALL: [Way; 8] =
        [Way(5), Way(-5), Way(6), Way(-6), Way(1), Way(-1), Way(11), Way(-11)];

    /// A word for each way. Spelt out, so that every shift is by a constant.
    #[inline(always)]
    pub fn each(word: impl Fn(Way) -> u64) -> [u64; 8] {
        let [a, b, c, d, e, f, g, h] = Way::ALL;
        [word(a), word(b), word(c), word(d), word(e), word(f), word(g), word(h)]
    }

    /// The way from one cell to another, if they are different cells of one line.
    #[inline]
    pub fn between(from: Cell, to: Cell) -> Option<Way> {
        let down = i32::from(to.row()) - i32::from(from.row());
        let right = i32::from(to.column()) - i32::from(from.column());
        let is_line = (down == 0) | (right == 0) | (down.abs() == right.abs());
        (is_line & (from != to)).then_some(Way(5 * down.signum() + 6 * right.signum()))
    }

    #[inline]
    pub fn reverse(self) -> Way {
        Way(-self.0)
    }

    /// Those of the pieces that may step this way: squares have no diagonal neighbours.
    #[inline]
    pub fn steppers(self, pieces: u64) -> u64 {
        if matches!(self.0.abs(), 5 | 6) { pieces } else { pieces & OCTAGONS }
    }

    /// The bits above the board outnumber the longest step, so nothing rotates back onto it.
    #[inline]
    pub fn step(self, cells: u64) -> u64 {
        cells.rotate_left(self.0 as u32)
    }

    /// Every cell that the pieces see this way: the empty ones, and the first that is not.
    #[inline]
    pub fn sight(self, mut pieces: u64, mut empty: u64) -> u64 {
        for reach in [1, 2, 4] {
            pieces |= empty & Way(reach * self.0).step(pieces);
            empty &= Way(reach * self.0).step(empty);
        }
        self.step(pieces)
    }
}

/// No bit for a cell outside the board.
#[inline]
pub(super) const fn bit(cell: Cell) -> u64 {
    const BITS: [[u64; 9]; 9] = {
        let (mut bits, mut place) = ([[0; 9]; 9], 0);
        while place < 81 {
            let (row, column) = (place / 9, place % 9);
            if Shape::of(Cell::wrapping(row as u8, column as u8)).is_some() {
                bits[row][column] = 1 << (5 * row + 6 * column - 20);
            }
            place += 1;
        }
        bits
    };
    let (row, column) = (cell.row() as usize, cell.column() as usize);
    if row < 9 && column < 9 { BITS[row][column] } else { 0 }
}

/// The cell of the lowest bit, which must be one.
#[inline]
pub(super) fn cell(bits: u64) -> Cell {
    const CELLS: [Cell; 64] = {
        let (mut cells, mut place) = ([Cell::wrapping(0, 0); 64], 0);
        while place < 81 {
            let cell = Cell::wrapping(place / 9, place % 9);
            if bit(cell) != 0 {
                cells[bit(cell).trailing_zeros() as usize] = cell;
            }
            place += 1;
        }
        cells
    };
    CELLS[bits.trailing_zeros() as usize % 64]
}
