//! WebAssembly's vectors have two lanes and shift both alike, so they cannot hold a line each.
//! They hold a side each instead.

use std::arch::wasm32::*;

use super::{OUTFLANKABLE, STEPS};
use crate::othello::{Position, Squares};

#[inline(always)]
pub fn legal_for_both(position: Position) -> [Squares; 2] {
    let movers = u64x2(position.mover, position.opponent);
    let opponents = u64x2(position.opponent, position.mover);
    let mut ends = u64x2_splat(0);
    for (step, outflankable) in STEPS.into_iter().zip(OUTFLANKABLE) {
        let through = v128_and(opponents, u64x2_splat(outflankable));
        ends = v128_or(ends, beyond_runs(movers, through, step as u32, |v, by| u64x2_shl(v, by)));
        ends = v128_or(ends, beyond_runs(movers, through, step as u32, |v, by| u64x2_shr(v, by)));
    }
    let legal = v128_andnot(ends, v128_or(movers, opponents));
    [Squares(u64x2_extract_lane::<0>(legal)), Squares(u64x2_extract_lane::<1>(legal))]
}

/// The squares just past the runs that lead away from a mover's disc in one direction.
#[inline(always)]
fn beyond_runs(movers: v128, through: v128, step: u32, shift: impl Fn(v128, u32) -> v128) -> v128 {
    let pairs = v128_and(through, shift(through, step));
    let mut runs = v128_and(through, shift(movers, step));
    for (over, step) in [(through, step), (pairs, 2 * step), (pairs, 2 * step)] {
        runs = v128_or(runs, v128_and(over, shift(runs, step)));
    }
    shift(runs, step)
}
