use rules::othello::{Generator, Move, Position};
use rules::with_generator;

use super::evaluation::CORNERS;
use super::midgame::Depth;
use super::search::{Horizon, INFINITY, OutOfNodes, Search};

/// The outcome of perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    /// One of the best moves; `None` if the game is over.
    pub best: Option<Move>,
    /// The mover's final lead in discs, with any empty squares counted for the winner.
    pub margin: i32,
}

/// Solves a position, or gives up after visiting `nodes` positions.
pub fn solve(position: Position, nodes: u64) -> Option<Solution> {
    with_generator!(generator => solve_with(Search::new(generator, nodes), position)).ok()
}

fn solve_with(
    mut search: Search<impl Generator>,
    position: Position,
) -> Result<Solution, OutOfNodes> {
    let mut moves: Vec<_> = position.legal().map(|square| (square, 0)).collect();
    if moves.is_empty() {
        let margin = search.value(position, End, -INFINITY, INFINITY)?;
        return Ok(Solution {
            best: (position.pass().legal().0 != 0).then_some(Move::Pass),
            margin,
        });
    }
    search.promote_best(position, &mut moves, Depth(4))?;
    let margin = search.promote_best(position, &mut moves, End)?;
    Ok(Solution { best: Some(Move::Place(moves[0].0)), margin })
}

/// Looks to the end of the game. Its values are final margins, in discs.
#[derive(Clone, Copy)]
pub struct End;

impl Horizon for End {
    #[inline(always)]
    fn nearer(self) -> End {
        End
    }

    /// With one square left, its flips are the whole answer.
    #[inline(always)]
    fn leaf(self, generator: impl Generator, position: Position) -> Option<i32> {
        let mut empty = position.empty();
        let last = empty.next().filter(|_| empty.0 == 0)?;
        let lead = 2 * position.mover.count_ones() as i32 - 63;
        let gained = generator.flips(position, last).len() as i32;
        if gained > 0 {
            return Some(lead + 2 * gained + 1);
        }
        let lost = generator.flips(position.pass(), last).len() as i32;
        (lost > 0).then_some(lead - 2 * lost - 1)
    }

    #[inline(always)]
    fn finished(margin: i32) -> i32 {
        margin
    }

    #[inline(always)]
    fn ranks_moves(self, position: Position) -> bool {
        position.empty().len() > 4
    }

    /// A move that leaves few replies has a small tree, and is often the best too. Far from the
    /// end a wrong guess costs enough to pay for a short search.
    #[inline(always)]
    fn rank(self, search: &mut Search<impl Generator>, child: Position) -> Result<i32, OutOfNodes> {
        let replies = search.generator.legal(child).0;
        let freedom = (replies.count_ones() + (replies & CORNERS).count_ones()) as i32;
        let Some(spare) = child.empty().len().checked_sub(10) else {
            return Ok(2 * freedom - (child.opponent & CORNERS).count_ones() as i32);
        };
        Ok(32 * freedom + search.value(child, Depth(spare as u8 / 3), -INFINITY, INFINITY)?)
    }
}
