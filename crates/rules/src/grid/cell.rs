use std::fmt;
use std::str::FromStr;

use crate::Unreadable;

/// A place from a1, at the top left, to p16. That is more than any board has, so that a move just
/// off the board is still read as a move, and refused as one.
///
/// ```
/// let cell: rules::grid::Cell = "O15".parse()?;
/// assert_eq!((cell.row(), cell.column(), cell.to_string()), (14, 14, "o15".into()));
/// # Ok::<(), rules::Unreadable>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(pub(super) u8);

impl Cell {
    /// Row and column count from 0.
    pub const fn at(row: u8, column: u8) -> Option<Cell> {
        if row < 16 && column < 16 { Some(Cell::wrapping(row, column)) } else { None }
    }

    #[inline]
    pub(crate) const fn wrapping(row: u8, column: u8) -> Cell {
        Cell(row << 4 | column & 15)
    }

    #[inline]
    pub const fn row(self) -> u8 {
        self.0 / 16
    }

    #[inline]
    pub const fn column(self) -> u8 {
        self.0 % 16
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.column()), self.row() + 1)
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Cell {
    type Err = Unreadable;

    fn from_str(text: &str) -> Result<Cell, Unreadable> {
        let at = |row, letter: u8| Cell::at(row, letter.to_ascii_lowercase().wrapping_sub(b'a'));
        match *text.as_bytes() {
            [letter, digit @ b'1'..=b'9'] => at(digit - b'1', letter),
            [letter, b'1', digit @ b'0'..=b'9'] => at(9 + digit - b'0', letter),
            _ => None,
        }
        .ok_or_else(|| {
            Unreadable::new(text, "a cell of the board, column letter then row number, such as b2")
        })
    }
}
