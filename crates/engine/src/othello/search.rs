//! Alpha-beta, written once for the middle game and the endgame, and for every generator path.

use arrayvec::ArrayVec;
use rules::othello::{Generator, Position, Square};

/// Beyond every value that a search returns.
pub const INFINITY: i32 = 1 << 20;

/// The search used up its nodes before it had an answer.
#[derive(Clone, Copy, Debug)]
pub struct OutOfNodes;

/// How far a search looks, and how it values and orders what it finds.
pub trait Horizon: Copy {
    /// The horizon as seen one move later. A pass brings it no nearer.
    fn nearer(self) -> Self;

    /// The value of a position in which the search stops; `None` if it goes on.
    fn leaf(self, generator: impl Generator, position: Position) -> Option<i32>;

    /// The value of a game that the mover finishes `margin` discs ahead.
    fn finished(margin: i32) -> i32;

    /// Whether ranking a position's moves saves more than it costs.
    fn ranks_moves(self, position: Position) -> bool;

    /// Moves are tried in rising order of the rank of the position that they lead to.
    fn rank(self, search: &mut Search<impl Generator>, child: Position) -> Result<i32, OutOfNodes>;
}

pub struct Search<G> {
    pub generator: G,
    nodes_left: u64,
}

impl<G: Generator> Search<G> {
    pub fn new(generator: G, nodes: u64) -> Self {
        Search { generator, nodes_left: nodes }
    }

    /// Brings the best of `moves` to the front and returns its value. Each comes with a bonus that
    /// is added to its value, and among equals the first wins. They must be legal, and at least one.
    pub fn promote_best(
        &mut self,
        position: Position,
        moves: &mut [(Square, i32)],
        horizon: impl Horizon,
    ) -> Result<i32, OutOfNodes> {
        let mut best = -INFINITY;
        for index in 0..moves.len() {
            let (square, bonus) = moves[index];
            let child = position.play_unchecked(square);
            let value = self.after_move(child, horizon, best - bonus, INFINITY, index > 0)? + bonus;
            if value > best {
                best = value;
                moves[..=index].rotate_right(1);
            }
        }
        Ok(best)
    }

    /// The position's value to its mover if that lies between `alpha` and `beta`, else a bound.
    #[inline(always)]
    pub fn value(
        &mut self,
        position: Position,
        horizon: impl Horizon,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, OutOfNodes> {
        self.nodes_left = self.nodes_left.checked_sub(1).ok_or(OutOfNodes)?;
        if let Some(value) = horizon.leaf(self.generator, position) {
            return Ok(value);
        }
        self.descend(position, horizon, alpha, beta)
    }

    fn descend(
        &mut self,
        position: Position,
        horizon: impl Horizon,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, OutOfNodes> {
        self.generator.enter(
            #[inline(always)]
            move || self.try_moves(position, horizon, alpha, beta),
        )
    }

    #[inline(always)]
    fn try_moves<H: Horizon>(
        &mut self,
        position: Position,
        horizon: H,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, OutOfNodes> {
        let generator = self.generator;
        let legal = generator.legal(position);
        if legal.0 == 0 {
            if generator.legal(position.pass()).0 == 0 {
                return Ok(H::finished(final_margin(position)));
            }
            return Ok(-self.descend(position.pass(), horizon, -beta, -alpha)?);
        }

        let mut best = -INFINITY;
        if legal.len() == 1 || !horizon.ranks_moves(position) {
            for square in legal {
                let child = generator.play_unchecked(position, square);
                best = best.max(self.after_move(child, horizon, alpha.max(best), beta, false)?);
                if best >= beta {
                    break;
                }
            }
            return Ok(best);
        }

        let mut children = ArrayVec::<_, 64>::new();
        for square in legal {
            let child = generator.play_unchecked(position, square);
            children.push((horizon.rank(self, child)?, child));
        }
        // A cut-off usually comes early, so picking the best each time beats sorting.
        while best < beta
            && let Some(next) = (0..children.len()).min_by_key(|&index| children[index].0)
        {
            let (_, child) = children.swap_remove(next);
            let doubted = best > -INFINITY;
            best = best.max(self.after_move(child, horizon, alpha.max(best), beta, doubted)?);
        }
        Ok(best)
    }

    /// The value of a move to the side that made it. A `doubted` move is first only tested
    /// against `alpha`, which is cheaper than valuing it.
    #[inline(always)]
    fn after_move(
        &mut self,
        child: Position,
        horizon: impl Horizon,
        alpha: i32,
        beta: i32,
        doubted: bool,
    ) -> Result<i32, OutOfNodes> {
        if doubted {
            let bound = -self.value(child, horizon.nearer(), -alpha - 1, -alpha)?;
            if bound <= alpha || bound >= beta {
                return Ok(bound);
            }
        }
        Ok(-self.value(child, horizon.nearer(), -beta, -alpha)?)
    }
}

/// The mover's margin in a finished game, with the empty squares counted for the winner.
#[inline(always)]
fn final_margin(position: Position) -> i32 {
    let lead = position.mover.count_ones() as i32 - position.opponent.count_ones() as i32;
    lead + lead.signum() * position.empty().len() as i32
}
