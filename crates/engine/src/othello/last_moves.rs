//! The last few squares, where most of a solver's positions are and no table or ranking pays.

use rules::othello::{Generator, Position, Square, Squares};

use super::evaluation::final_lead;
use super::ordering::{BY_CORNERS, CORNERS, take};
use super::search::Search;
use super::stability::ceiling;

/// The most empty squares that are handled here.
pub const FEW: usize = 5;

const QUARTERS: [u64; 4] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];
/// Below every lead.
const NO_MOVE: i32 = -66;

/// The quarters of the board with an odd number of empty squares. Whoever moves into one can hope
/// to have its last move too.
#[inline(always)]
pub fn odd_quarters(position: Position) -> u64 {
    let is_odd = |quarter: u64| u64::from((position.empty().0 & quarter).count_ones() % 2);
    QUARTERS.iter().fold(0, |odd, &quarter| odd | (quarter * is_odd(quarter)))
}

impl Search<'_> {
    /// A bound on the mover's final lead, on the same side of the odd `bar` as the lead itself.
    #[inline(always)]
    pub(super) fn last_moves(
        &mut self,
        generator: impl Generator,
        position: Position,
        bar: i32,
    ) -> i32 {
        let odd = odd_quarters(position);
        match position.empty().len() {
            0 => final_lead(position),
            1 => last_square(position, position.empty().next().expect("one is empty")),
            2 => last_two(generator, position, bar),
            3 => self.few::<3>(generator, position, odd, bar),
            4 => self.few::<4>(generator, position, odd, bar),
            _ => self.few::<FEW>(generator, position, odd, bar),
        }
    }

    /// One copy for each number of empty squares lets the processor predict each one's branches.
    #[inline(always)]
    fn few<const EMPTIES: usize>(
        &mut self,
        generator: impl Generator,
        position: Position,
        odd: u64,
        bar: i32,
    ) -> i32 {
        generator.apart(
            #[inline(always)]
            move || {
                self.count();
                if EMPTIES > 3
                    && let Some(ceiling) = ceiling(position, bar)
                {
                    return ceiling;
                }
                let mut moves = generator.legal(position);
                if moves.0 == 0 {
                    if generator.legal(position.pass()).0 == 0 {
                        return final_lead(position);
                    }
                    return -self.few::<EMPTIES>(generator, position.pass(), odd, -bar);
                }
                let mut best = NO_MOVE;
                while let Some(square) = take(&mut moves, [odd, CORNERS, !BY_CORNERS]) {
                    let child = generator.play_unchecked(position, square);
                    let odd = odd ^ QUARTERS[square.index() >> 4 & 2 | square.index() >> 2 & 1];
                    best = best.max(-match EMPTIES {
                        3 => last_two(generator, child, -bar),
                        4 => self.few::<3>(generator, child, odd, -bar),
                        _ => self.few::<4>(generator, child, odd, -bar),
                    });
                    if best > bar {
                        break;
                    }
                }
                best
            },
        )
    }
}

#[inline(always)]
fn last_two(generator: impl Generator, position: Position, bar: i32) -> i32 {
    let mut empty = position.empty();
    let (Some(one), Some(other)) = (empty.next(), empty.next()) else {
        return final_lead(position);
    };
    let best = best_of_two(generator, position, [one, other], bar);
    if best != NO_MOVE {
        return best;
    }
    let best = best_of_two(generator, position.pass(), [one, other], -bar);
    if best != NO_MOVE { -best } else { final_lead(position) }
}

#[inline(always)]
fn best_of_two(
    generator: impl Generator,
    position: Position,
    [one, other]: [Square; 2],
    bar: i32,
) -> i32 {
    let first = two_in_order(generator, position, one, other);
    if first > bar { first } else { first.max(two_in_order(generator, position, other, one)) }
}

#[inline(always)]
fn two_in_order(generator: impl Generator, position: Position, first: Square, last: Square) -> i32 {
    let Squares(flips) = generator.flips(position, first);
    if flips == 0 {
        return NO_MOVE;
    }
    let opponent = position.mover | flips | first.bit();
    -last_square(Position { mover: position.opponent ^ flips, opponent }, last)
}

/// With one square left only the number of flips matters, and a table has that.
#[inline(always)]
fn last_square(position: Position, square: Square) -> i32 {
    let lead = 2 * position.mover.count_ones() as i32 - 63;
    let gained = last_flips(position.mover, square);
    if gained > 0 {
        return lead + 2 * gained + 1;
    }
    let lost = last_flips(position.opponent, square);
    if lost > 0 { lead - 2 * lost - 1 } else { lead + lead.signum() }
}

/// The discs that a side with `discs` flips on `square`, if all the other squares are taken.
#[inline(always)]
fn last_flips(discs: u64, square: Square) -> i32 {
    const COLUMN: u64 = 0x0101_0101_0101_0101;
    let (row, column) = (square.index() / 8 % 8, square.index() % 8);
    let across = |line: u64| FLIPS[column][((discs & line).wrapping_mul(COLUMN) >> 56) as usize];
    let [falling, rising] = DIAGONALS[square.index() % 64];
    let down = (discs >> column & COLUMN).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let along = usize::from((discs >> (8 * row)) as u8);
    i32::from(FLIPS[column][along])
        + i32::from(FLIPS[row][down as usize])
        + i32::from(across(falling))
        + i32::from(across(rising))
}

/// By the place of the move in a full line, and the mover's discs in that line.
static FLIPS: [[u8; 256]; 8] = {
    let mut flips = [[0; 256]; 8];
    let mut index = 0;
    while index < 8 * 256 {
        let (place, discs) = (index / 256, index % 256);
        let (above, below) = ((discs >> (place + 1)) as u8, (discs << (8 - place)) as u8);
        flips[place][discs] = (above.trailing_zeros() % 8 + below.leading_zeros() % 8) as u8;
        index += 1;
    }
    flips
};

/// The two diagonals through each square.
static DIAGONALS: [[u64; 2]; 64] = {
    let mut diagonals = [[0; 2]; 64];
    let mut index = 0;
    while index < 64 * 64 {
        let (from, to) = (index / 64, index % 64);
        diagonals[from][0] |= ((from / 8 + to % 8 == to / 8 + from % 8) as u64) << to;
        diagonals[from][1] |= ((from / 8 + from % 8 == to / 8 + to % 8) as u64) << to;
        index += 1;
    }
    diagonals
};
