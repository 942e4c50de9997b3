use rules::othello::{Generator, Position};

use super::evaluation::{DISC, evaluate};
use super::search::{Horizon, INFINITY, OutOfNodes, Search};

/// Puts a certain win above every evaluation.
const WON: i32 = 10_000;

/// Looks this many moves ahead and evaluates what it finds there.
#[derive(Clone, Copy)]
pub struct Depth(pub u8);

impl Horizon for Depth {
    #[inline(always)]
    fn nearer(self) -> Depth {
        Depth(self.0 - 1)
    }

    #[inline(always)]
    fn leaf(self, generator: impl Generator, position: Position) -> Option<i32> {
        // A full board or a wiped-out side is a result, which the evaluation would misjudge.
        let is_over = position.mover == 0 || position.empty().0 == 0;
        if self.0 == 0 && !is_over { Some(evaluate(generator, position)) } else { None }
    }

    #[inline(always)]
    fn finished(margin: i32) -> i32 {
        WON * margin.signum() + DISC * margin
    }

    #[inline(always)]
    fn ranks_moves(self, _: Position) -> bool {
        self.0 >= 2
    }

    #[inline(always)]
    fn rank(self, search: &mut Search<impl Generator>, child: Position) -> Result<i32, OutOfNodes> {
        search.value(child, Depth(self.0.saturating_sub(3) / 2), -INFINITY, INFINITY)
    }
}
