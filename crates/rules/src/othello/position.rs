use super::{Square, Squares};

/// The discs as the side to move sees them, without colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub mover: u64,
    pub opponent: u64,
}

/// Each line's shift, and the squares in which a disc can be outflanked along it.
const LINES: [(u32, u64); 4] = [(1, INNER), (8, u64::MAX), (7, INNER), (9, INNER)];
const INNER: u64 = 0x7e7e_7e7e_7e7e_7e7e;

impl Position {
    pub const START: Position =
        Position { mover: 0x0000_0008_1000_0000, opponent: 0x0000_0010_0800_0000 };

    pub fn legal(self) -> Squares {
        let mut ends = 0;
        for (shift, inner) in LINES {
            let (up, down) = runs(self.mover, self.opponent & inner, shift);
            ends |= up << shift | down >> shift;
        }
        Squares(ends & !(self.mover | self.opponent))
    }

    /// The discs that a move on the empty `square` would flip.
    pub fn flips(self, square: Square) -> Squares {
        let mut flips = 0;
        for (shift, inner) in LINES {
            let (up, down) = runs(square.bit(), self.opponent & inner, shift);
            flips |= if up << shift & self.mover == 0 { 0 } else { up };
            flips |= if down >> shift & self.mover == 0 { 0 } else { down };
        }
        Squares(flips)
    }

    /// The position after a move that the caller knows to be legal.
    pub fn play_unchecked(self, square: Square) -> Position {
        let flips = self.flips(square).0;
        Position { mover: self.opponent ^ flips, opponent: self.mover | flips | square.bit() }
    }

    pub const fn pass(self) -> Position {
        Position { mover: self.opponent, opponent: self.mover }
    }
}

/// The unbroken runs of `through` that start next to `from`, in both directions of a line.
fn runs(from: u64, through: u64, shift: u32) -> (u64, u64) {
    let (mut up, mut down) = (0, 0);
    for _ in 0..6 {
        up |= (from | up) << shift & through;
        down |= (from | down) >> shift & through;
    }
    (up, down)
}
