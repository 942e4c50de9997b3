//! Guesses which move to try first. The search is only as fast as these guesses are good.

use arrayvec::ArrayVec;
use rules::othello::{Generator, Position, Square, Squares};

use super::evaluation::DISC;
use super::search::{Cancelled, INFINITY, Search};

pub const CORNERS: u64 = 0x8100_0000_0000_0081;
/// The neighbours of the corners, which tend to give them away.
pub const BY_CORNERS: u64 = 0x42c3_0000_0000_c342;

/// Takes a square out of `moves`: one of the first of `preferred` that has any.
#[inline(always)]
pub fn take<const N: usize>(moves: &mut Squares, preferred: [u64; N]) -> Option<Square> {
    let mut among = moves.0;
    for squares in preferred {
        among = std::hint::select_unpredictable(among & squares != 0, among & squares, among);
    }
    let square = Squares(among).next()?;
    moves.0 ^= square.bit();
    Some(square)
}

/// How much to spend on ranking a move.
#[derive(Clone, Copy)]
pub enum Look {
    /// Only at the replies that it leaves, and at whether it is among these squares.
    Replies { favoured: u64 },
    /// Also at its value by a search this deep. Each reply counts as `reply` against that.
    Ahead { depth: u8, reply: i32 },
}

/// Moves and where they lead, to be taken best first.
#[derive(Default)]
pub struct Ranked {
    /// The rank, and in the low byte the place in `moves`.
    keys: ArrayVec<i32, 64>,
    moves: ArrayVec<(Square, Position), 64>,
}

impl Ranked {
    /// A cut-off usually comes early, so picking the best each time beats sorting.
    #[inline(always)]
    pub fn take(&mut self) -> Option<(Square, Position)> {
        let mut best = self.keys.pop()?;
        for key in &mut self.keys {
            (best, *key) = (best.min(*key), best.max(*key));
        }
        Some(self.moves[best as usize % 256])
    }
}

impl Search<'_> {
    /// A move that leaves few replies has a small tree, and is often the best too. `around` is the
    /// value that the search is testing for.
    #[inline(always)]
    pub(super) fn rank(
        &mut self,
        generator: impl Generator,
        ranked: &mut Ranked,
        (position, moves): (Position, Squares),
        look: Look,
        around: i32,
    ) -> Result<(), Cancelled> {
        for square in moves {
            let child = generator.play_unchecked(position, square);
            self.table.prefetch(child);
            let replies = generator.legal(child).0;
            let freedom = (replies.count_ones() + (replies & CORNERS).count_ones()) as i32;
            let rank = match look {
                _ if moves.len() == 1 => 0,
                Look::Replies { favoured } => {
                    let is = |squares: u64| i32::from(Squares(squares).contains(square));
                    let openings =
                        (Squares(child.opponent).widened().0 & child.empty().0).count_ones();
                    16 * freedom + 4 * openings as i32 - 8 * is(favoured) - 12 * is(CORNERS)
                        + 4 * is(BY_CORNERS)
                }
                Look::Ahead { depth: 0, reply } => {
                    reply * freedom + self.evaluate(generator, child)
                }
                Look::Ahead { depth, reply } => {
                    // Far from the tested value, it is enough to know on which side a move is.
                    let alpha = (-around - 16 * DISC).max(-INFINITY);
                    let beta = (-around + 8 * DISC).min(INFINITY);
                    reply * freedom + self.midgame(generator, child, depth, alpha, beta)?
                }
            };
            ranked.keys.push(rank << 8 | ranked.moves.len() as i32);
            ranked.moves.push((square, child));
        }
        Ok(())
    }
}
