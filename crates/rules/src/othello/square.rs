use std::fmt;
use std::str::FromStr;

use crate::Unreadable;

/// One of the 64 squares, numbered by rows from a1 at the top left.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// Row and column count from 0.
    pub const fn at(row: u8, column: u8) -> Option<Square> {
        if row < 8 && column < 8 { Some(Square(row * 8 + column)) } else { None }
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn row(self) -> u8 {
        self.0 / 8
    }

    pub const fn column(self) -> u8 {
        self.0 % 8
    }

    pub const fn bit(self) -> u64 {
        1 << self.0
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.column()), char::from(b'1' + self.row()))
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Square {
    type Err = Unreadable;

    fn from_str(text: &str) -> Result<Square, Unreadable> {
        match *text.as_bytes() {
            [column, row] => {
                Square::at(row.wrapping_sub(b'1'), column.to_ascii_lowercase().wrapping_sub(b'a'))
            }
            _ => None,
        }
        .ok_or_else(|| Unreadable::new(text, "a square from a1 to h8, such as d3"))
    }
}

/// A set of squares, one bit each. It iterates from a1 to h8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Squares(pub u64);

impl Squares {
    pub const ALL: Squares = Squares(u64::MAX);

    pub const fn contains(self, square: Square) -> bool {
        self.0 & square.bit() != 0
    }

    /// The squares and all their neighbours.
    #[inline(always)]
    pub const fn widened(self) -> Squares {
        const LEFT: u64 = 0x0101_0101_0101_0101;
        let row = self.0 | (self.0 << 1) & !LEFT | (self.0 & !LEFT) >> 1;
        Squares(row | row << 8 | row >> 8)
    }

    /// The set turned and mirrored in all eight ways, itself first.
    pub const fn images(self) -> [Squares; 8] {
        let mut images = [Squares(0); 8];
        let mut step = 0;
        while step < 8 * 64 {
            let (way, index) = (step / 64, step % 64);
            let turned = if way & 4 == 0 { index } else { index % 8 * 8 + index / 8 };
            images[way].0 |= (self.0 >> index & 1) << (turned ^ [0, 7, 56, 63][way % 4]);
            step += 1;
        }
        images
    }
}

impl Iterator for Squares {
    type Item = Square;

    #[inline]
    fn next(&mut self) -> Option<Square> {
        (self.0 != 0).then(|| {
            let square = Square(self.0.trailing_zeros() as u8);
            self.0 &= self.0 - 1;
            square
        })
    }

    /// A loop of a random length is mispredicted nearly every time, so this one skips by eights.
    #[inline]
    fn nth(&mut self, n: usize) -> Option<Square> {
        let mut rests = [0; 8];
        for _ in 0..=n.min(64) / 8 {
            for rest in &mut rests {
                *rest = self.0;
                self.0 &= self.0.wrapping_sub(1);
            }
        }
        self.0 = rests[n % 8];
        self.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.0.count_ones() as usize;
        (count, Some(count))
    }
}

impl ExactSizeIterator for Squares {}
