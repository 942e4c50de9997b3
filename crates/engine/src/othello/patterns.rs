//! What the evaluation looks at: groups of squares, each with a weight for every way to fill it.
//!
//! A group's filling is a number in base three, with digits 1 for the mover, 0 for empty and -1 for
//! the opponent. That is linear in the discs, so the numbers of all groups at once are a sum of
//! sixteen vectors: one for each row of each side.

use rules::othello::{Position, Squares};

/// Each shape counts wherever turning or mirroring the board puts it. Squares are numbered from a1.
const SHAPES: [(&[u8], usize); 11] = [
    (&[0, 1, 2, 8, 9, 10, 16, 17, 18], 4),
    (&[0, 1, 2, 3, 4, 8, 9, 10, 11, 12], 8),
    (&[0, 1, 2, 3, 4, 5, 6, 7, 9, 14], 4),
    (&[8, 9, 10, 11, 12, 13, 14, 15], 4),
    (&[16, 17, 18, 19, 20, 21, 22, 23], 4),
    (&[24, 25, 26, 27, 28, 29, 30, 31], 4),
    (&[0, 9, 18, 27, 36, 45, 54, 63], 2),
    (&[1, 10, 19, 28, 37, 46, 55], 4),
    (&[2, 11, 20, 29, 38, 47], 4),
    (&[3, 12, 21, 30, 39], 4),
    (&[4, 13, 22, 31], 4),
];
const GROUPS: usize = 46;
/// The groups, rounded up to whole vectors.
const LANES: usize = 48;

/// Besides the groups: each side's number of moves, and the number of empty squares.
pub const FEATURES: usize = GROUPS + 3;
/// The entries for each of those three.
const COUNTS: usize = 130;

/// The weights change through the game in this many steps.
pub const STAGES: usize = 12;

/// The entry of each group's empty filling, and the entries that all shapes take.
const MIDDLES: ([usize; GROUPS], usize) = {
    let (mut middles, mut start, mut group, mut shape) = ([0; GROUPS], 0, 0, 0);
    while shape < SHAPES.len() {
        let (size, end) = (3usize.pow(SHAPES[shape].0.len() as u32), group + SHAPES[shape].1);
        while group < end {
            middles[group] = start + size / 2;
            group += 1;
        }
        (start, shape) = (start + size, shape + 1);
    }
    (middles, start)
};

/// The length of one stage's table.
pub const ENTRIES: usize = MIDDLES.1 + 3 * COUNTS;

#[inline(always)]
pub fn stage(position: Position) -> usize {
    (position.empty().len().saturating_sub(1) / 5).min(STAGES - 1)
}

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Fillings([i16; LANES]);

/// Finds a position's entries.
pub struct Patterns {
    /// What the mover's discs in one row add to each group's number.
    rows: Box<[[Fillings; 256]; 8]>,
}

impl Default for Patterns {
    fn default() -> Patterns {
        let mut rows = vec![[Fillings([0; LANES]); 256]; 8];
        for (group, squares) in SHAPES.iter().flat_map(|(shape, _)| groups(shape)).enumerate() {
            for (digit, square) in (0..).zip(squares) {
                for discs in (0..256).filter(|discs| discs >> (square % 8) & 1 == 1) {
                    rows[square / 8][discs].0[group] += 3i16.pow(digit);
                }
            }
        }
        Patterns { rows: rows.try_into().ok().expect("there are eight rows") }
    }
}

impl Patterns {
    /// Calls `visit` with each of the [`FEATURES`] entries, all below [`ENTRIES`]. `moves` are the
    /// mover's legal squares and the opponent's.
    #[inline(always)]
    pub fn entries(&self, position: Position, moves: [Squares; 2], mut visit: impl FnMut(usize)) {
        let (own, other) = (position.mover.to_le_bytes(), position.opponent.to_le_bytes());
        let mut numbers = [0i16; LANES];
        for (row, table) in self.rows.iter().enumerate() {
            let (own, other) = (&table[usize::from(own[row])], &table[usize::from(other[row])]);
            for (lane, number) in numbers.iter_mut().enumerate() {
                *number = number.wrapping_add(own.0[lane]).wrapping_sub(other.0[lane]);
            }
        }
        // From memory a number is one load. Left alone, the compiler picks each out of its vector.
        let numbers = std::hint::black_box(&numbers);
        for (middle, &number) in MIDDLES.0.iter().zip(numbers) {
            visit(middle.wrapping_add_signed(number.into()));
        }
        // Who is due to move last changes what a move in hand is worth.
        let empties = position.empty().len();
        visit(MIDDLES.1 + 2 * moves[0].len() + empties % 2);
        visit(MIDDLES.1 + COUNTS + 2 * moves[1].len() + empties % 2);
        visit(MIDDLES.1 + 2 * COUNTS + empties);
    }
}

/// For each entry, the number of its weight, and how many weights a stage has. Fillings that are
/// mirror images share one.
pub fn weight_numbers() -> (Vec<u32>, usize) {
    let (mut numbers, mut count) = (Vec::with_capacity(ENTRIES), 0);
    for (shape, _) in SHAPES {
        let [itself, others @ ..] = images(shape);
        let mirror = others.iter().find(|image| **image != itself && set(image) == set(&itself));
        // The mirrored number of every filling, built up digit by digit.
        let mut twins = vec![0];
        for square in mirror.unwrap_or(&itself) {
            let worth = 3usize.pow(itself.iter().take_while(|at| *at != square).count() as u32);
            twins = (0..3).flat_map(|digit| twins.iter().map(move |n| n + digit * worth)).collect();
        }
        let start = numbers.len();
        for (filling, twin) in twins.into_iter().enumerate() {
            numbers.push(if twin < filling { numbers[start + twin] } else { count });
            count += u32::from(twin >= filling);
        }
    }
    numbers.extend((count..).take(3 * COUNTS));
    (numbers, count as usize + 3 * COUNTS)
}

fn groups(shape: &[u8]) -> Vec<Vec<usize>> {
    let mut groups = images(shape).to_vec();
    groups.sort_by_key(|group| set(group));
    groups.dedup_by_key(|group| set(group));
    groups
}

fn images(shape: &[u8]) -> [Vec<usize>; 8] {
    let image = |square: u8, way: usize| Squares(1 << square).images()[way].0.trailing_zeros();
    std::array::from_fn(|way| shape.iter().map(|&square| image(square, way) as usize).collect())
}

fn set(squares: &[usize]) -> u64 {
    squares.iter().map(|square| 1 << square).sum()
}

#[test]
fn each_shape_lies_on_the_board_as_often_as_it_says() {
    assert!(SHAPES.iter().all(|&(shape, count)| groups(shape).len() == count));
    assert_eq!(SHAPES.iter().map(|(_, count)| count).sum::<usize>(), GROUPS);
}
