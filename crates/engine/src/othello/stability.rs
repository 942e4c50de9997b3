//! Discs that can never be flipped put a limit on the final lead.

use rules::othello::Position;

const LEFT: u64 = 0x0101_0101_0101_0101;
const RIGHT: u64 = LEFT << 7;
const SIDES: u64 = LEFT | RIGHT;
const TOP_AND_BOTTOM: u64 = 0xff00_0000_0000_00ff;
const RIM: u64 = SIDES | TOP_AND_BOTTOM;

/// The most that the mover can lead by, if the opponent's stable discs keep that below `bar`.
#[inline(always)]
pub fn ceiling(position: Position, bar: i32) -> Option<i32> {
    // Few discs are stable while many squares are empty, so it is seldom worth finding them.
    let spare = 2 * position.opponent.count_ones() as i32 - 64 + bar;
    if spare < 3 * position.empty().len() as i32 + 4 {
        return None;
    }
    Some(64 - 2 * stable(position.opponent, position.empty().0).count_ones() as i32)
        .filter(|&most| most < bar)
}

/// A disc is stable if on each of its four lines it is at the end, or the line is full, or it is
/// next to a stable disc of its own side.
#[inline(always)]
fn stable(discs: u64, empty: u64) -> u64 {
    let safe = [
        SIDES | !along(empty, 1, RIGHT, LEFT),
        TOP_AND_BOTTOM | !along(empty, 8, 0, 0),
        RIM | !along(empty, 7, LEFT, RIGHT),
        RIM | !along(empty, 9, RIGHT, LEFT),
    ];
    let mut stable = 0;
    loop {
        // A shift that wraps lands on a side column, which is safe on that line anyway.
        let held = |line: usize, step: u32| safe[line] | stable << step | stable >> step;
        let more = discs & held(0, 1) & held(1, 8) & held(2, 7) & held(3, 9);
        if more == stable {
            return stable;
        }
        stable = more;
    }
}

/// The lines of `step` through any of `squares`. They end at `last` going up and `first` going down.
#[inline(always)]
fn along(squares: u64, step: u32, last: u64, first: u64) -> u64 {
    let (mut up, mut down, mut may_rise, mut may_fall) = (squares, squares, !last, !first);
    for step in [step, 2 * step, 4 * step] {
        (up, down) = (up | (up & may_rise) << step, down | (down & may_fall) >> step);
        (may_rise, may_fall) = (may_rise & may_rise >> step, may_fall & may_fall << step);
    }
    up | down
}
