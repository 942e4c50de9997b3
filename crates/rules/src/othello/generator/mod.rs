//! Finds moves and flips along the board's four lines at once, one line in each lane of a vector.
//!
//! The method is written once, here. A path supplies only the arithmetic on lanes.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;
#[cfg(target_feature = "simd128")]
mod simd128;

use std::ops::{BitAnd, BitOr, Not, Shl, Shr};

#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2;
pub use portable::Portable;

use super::{Position, Square, Squares};

/// The step between neighbours along a row, a column and the two diagonals.
const STEPS: [u64; 4] = [1, 8, 7, 9];
/// The squares in which a disc can be outflanked along each line. Leaving out the side columns
/// also stops a shift from wrapping into the next row.
const OUTFLANKABLE: [u64; 4] = [INNER, u64::MAX, INNER, INNER];
const INNER: u64 = 0x7e7e_7e7e_7e7e_7e7e;

/// For each square, the squares beyond it on each line: towards h8, then towards a1.
static RAYS: [[[u64; 4]; 2]; 64] = {
    let mut rays = [[[0; 4]; 2]; 64];
    let mut index = 0;
    while index < 64 * 4 {
        let (from, line) = (index / 4, index % 4);
        let (down, right) = [(0, 1), (1, 0), (1, -1), (1, 1)][line];
        let (mut row, mut column) = (from as u8 / 8, from as u8 % 8);
        while let Some(to) = Square::at(row + down, column.wrapping_add_signed(right)) {
            rays[from][0][line] |= to.bit();
            rays[to.index()][1][line] |= 1 << from;
            (row, column) = (to.row(), to.column());
        }
        index += 1;
    }
    rays
};

/// Four sets of squares. Every operator works lane by lane.
pub trait Lanes:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
    + Shl<Self, Output = Self>
    + Shr<Self, Output = Self>
{
    /// Subtracts one from each lane, wrapping.
    fn decrement(self) -> Self;

    /// The squares that are in any lane.
    fn union(self) -> u64;
}

/// One path of the move generator. Holding a value proves that the processor can run it.
///
/// Get the best one from [`with_generator!`](crate::with_generator).
pub trait Generator: Copy {
    type Lanes: Lanes;

    fn lanes(self, values: [u64; 4]) -> Self::Lanes;

    /// Runs `work` compiled for this path's instructions. Only inlined code gains, so mark the
    /// closure and all that it calls `#[inline(always)]`, and enter again at each recursion.
    fn enter<T>(self, work: impl FnOnce() -> T) -> T;

    /// As [`Generator::enter`], but `work` stays a function of its own.
    fn apart<T>(self, work: impl FnOnce() -> T) -> T;

    #[inline(always)]
    fn legal(self, position: Position) -> Squares {
        let step = self.lanes(STEPS);
        let (up, down) = runs(self, position);
        Squares((up << step | down >> step).union() & position.empty().0)
    }

    /// The mover's legal squares, and those that the opponent would have.
    #[inline(always)]
    fn legal_for_both(self, position: Position) -> [Squares; 2] {
        #[cfg(target_feature = "simd128")]
        return simd128::legal_for_both(position);
        #[cfg(not(target_feature = "simd128"))]
        [self.legal(position), self.legal(position.pass())]
    }

    /// The discs that a move on the empty `square` would flip.
    #[inline(always)]
    fn flips(self, position: Position, square: Square) -> Squares {
        // The runs do not depend on the square, so a loop over moves finds them only once.
        let (up, down) = runs(self, position);
        let [above, below] = RAYS[square.index()];
        let (above, below) = (self.lanes(above), self.lanes(below));

        // A ray flips as far as its first square that is in no run coming the other way.
        let stops = above & !down;
        let flips_above = above & !stops & stops.decrement();
        let mut stops = below & !up;
        stops = stops | stops >> self.lanes(STEPS);
        stops = stops | stops >> self.lanes(const { steps(2) });
        stops = stops | stops >> self.lanes(const { steps(4) });
        Squares((flips_above | below & !stops).union())
    }

    /// The position after a move that the caller knows to be legal.
    #[inline(always)]
    fn play_unchecked(self, position: Position, square: Square) -> Position {
        let flips = self.flips(position, square).0;
        Position {
            mover: position.opponent ^ flips,
            opponent: position.mover | flips | square.bit(),
        }
    }
}

const fn steps(count: u64) -> [u64; 4] {
    [STEPS[0] * count, STEPS[1] * count, STEPS[2] * count, STEPS[3] * count]
}

/// The opponent's unbroken runs that lead away from a mover's disc: towards h8, then towards a1.
#[inline(always)]
fn runs<G: Generator>(generator: G, position: Position) -> (G::Lanes, G::Lanes) {
    let (step, leap) = (generator.lanes(STEPS), generator.lanes(const { steps(2) }));
    let mover = generator.lanes([position.mover; 4]);
    let through = generator.lanes([position.opponent; 4]) & generator.lanes(OUTFLANKABLE);
    let pairs_up = through & through << step;
    let pairs_down = pairs_up >> step;

    // A run is at most six discs: two single steps, then two leaps over a pair.
    let (mut up, mut down) = (through & mover << step, through & mover >> step);
    (up, down) = (up | through & up << step, down | through & down >> step);
    for _ in 0..2 {
        (up, down) = (up | pairs_up & up << leap, down | pairs_down & down >> leap);
    }
    (up, down)
}

/// Evaluates an expression with the fastest [`Generator`] that this processor has.
///
/// ```
/// use rules::othello::{Generator, Position};
///
/// let legal = rules::with_generator!(generator => generator.legal(Position::START));
/// assert_eq!(legal.len(), 4);
/// ```
#[macro_export]
macro_rules! with_generator {
    ($generator:ident => $work:expr) => {
        'chosen: {
            #[cfg(target_arch = "x86_64")]
            if let Some($generator) = $crate::othello::Avx2::detect() {
                break 'chosen $crate::othello::Generator::enter(
                    $generator,
                    #[inline(always)]
                    || $work,
                );
            }
            let $generator = $crate::othello::Portable;
            let result = $work;
            break 'chosen result;
        }
    };
}
