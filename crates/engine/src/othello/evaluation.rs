//! A guess at who is winning, from what a club player looks at. The weights are set by hand.

use rules::othello::{Generator, Position};

/// The unit of an evaluation: roughly one disc of the final margin.
pub const DISC: i32 = 16;

pub const CORNERS: u64 = 0x8100_0000_0000_0081;
const TOP_AND_BOTTOM: u64 = 0xff00_0000_0000_00ff;
const LEFT: u64 = 0x0101_0101_0101_0101;
const RIGHT: u64 = 0x8080_8080_8080_8080;
const RIM: u64 = TOP_AND_BOTTOM | LEFT | RIGHT;

/// What a number of legal moves is worth. The first few matter most: without them a side must
/// play whatever is left.
const MOBILITY: [i32; 21] = [
    0, 50, 88, 118, 143, 164, 182, 198, 213, 227, 240, 252, 263, 273, 282, 290, 297, 303, 308, 312,
    315,
];
const CORNER: i32 = 110;
/// A disc on the rim that can never be flipped, corners included.
const ANCHORED: i32 = 22;
/// A disc diagonally next to an empty corner, which tends to give that corner away.
const X_SQUARE: i32 = -90;
/// A disc on the rim next to an empty corner.
const C_SQUARE: i32 = -22;
/// A disc next to an empty square, which offers the other side moves later.
const FRONTIER: i32 = -9;

/// The position's worth to the side to move.
#[inline(always)]
pub fn evaluate(generator: impl Generator, position: Position) -> i32 {
    assets(generator, position) - assets(generator, position.pass())
}

#[inline(always)]
fn assets(generator: impl Generator, position: Position) -> i32 {
    let (discs, empty) = (position.mover, position.empty().0);
    let count = |squares: u64| (discs & squares).count_ones() as i32;
    let by_open_corner = around(empty & CORNERS);
    MOBILITY[generator.legal(position).len().min(MOBILITY.len() - 1)]
        + CORNER * count(CORNERS)
        + ANCHORED * count(anchored(discs))
        + X_SQUARE * count(by_open_corner & !RIM)
        + C_SQUARE * count(by_open_corner & RIM)
        + FRONTIER * count(around(empty))
}

/// The squares and all their neighbours.
#[inline(always)]
fn around(squares: u64) -> u64 {
    let row = squares | beside(squares);
    row | row << 8 | row >> 8
}

#[inline(always)]
fn beside(squares: u64) -> u64 {
    (squares & !RIGHT) << 1 | (squares & !LEFT) >> 1
}

/// Those of one side's discs that an unbroken line of them joins to a corner along the rim.
#[inline(always)]
fn anchored(discs: u64) -> u64 {
    let (mut held, mut before) = (discs & CORNERS, 0);
    while held != before {
        before = held;
        held |= discs & (beside(held) & TOP_AND_BOTTOM | (held << 8 | held >> 8) & (LEFT | RIGHT));
    }
    held
}
