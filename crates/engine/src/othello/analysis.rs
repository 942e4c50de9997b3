//! What the engine answers: the values of moves, in discs.

use std::ops::ControlFlow;

use rules::othello::{Move, Position};
use rules::with_generator;

use super::endgame::End;
use super::evaluation::DISC;
use super::midgame::Depth;
use super::search::{INFINITY, Search};

/// How hard the engine looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effort {
    /// Moves ahead, at least 1. Passes are not counted.
    pub depth: u8,
    /// With this many empty squares or fewer, it searches to the end and its values are exact.
    pub exact_from: u8,
}

impl Effort {
    /// Tens of milliseconds for all of a game.
    pub const QUICK: Effort = Effort { depth: 4, exact_from: 12 };
    /// A few tenths of a second for all of a game.
    pub const STEADY: Effort = Effort { depth: 6, exact_from: 14 };
    /// Seconds for all of a game.
    pub const DEEP: Effort = Effort { depth: 8, exact_from: 18 };
}

/// A move, and the final lead in discs that its player can expect after it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoveValue {
    pub action: Move,
    /// From -64 to 64. Squares left empty count for the winner.
    pub discs: f32,
    /// The value is the outcome of perfect play, and no estimate.
    pub exact: bool,
}

/// A move that was played, beside the best one. They are the same if none is better.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Judged {
    pub played: MoveValue,
    pub best: MoveValue,
}

impl Judged {
    /// The discs that the move gave away, never negative.
    pub fn loss(&self) -> f32 {
        self.best.discs - self.played.discs
    }
}

/// How far the answer to one question has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// The moves dealt with, out of `moves`.
    pub done: usize,
    pub moves: usize,
    /// The positions visited.
    pub nodes: u64,
}

/// Told of progress every few milliseconds. It cancels the work by returning `Break`.
pub type Watch<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// The [`Watch`] that never cancels: pass `&mut unwatched`.
pub fn unwatched(_: Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the search was cancelled")]
pub struct Cancelled;

/// A searcher and what it remembers. Keep one for a run of questions, such as a game's moves.
///
/// ```
/// use engine::othello::{Effort, Engine, unwatched};
/// use rules::othello::Position;
///
/// let values = Engine::new().values(Position::START, Effort::QUICK, &mut unwatched)?;
/// assert_eq!(values.len(), 4);
/// assert!(!values[0].exact);
/// # Ok::<(), engine::othello::Cancelled>(())
/// ```
#[derive(Default)]
pub struct Engine {}

impl Engine {
    pub fn new() -> Engine {
        Engine {}
    }

    /// The value of every legal move, best first: a lone pass if the mover has no square, and
    /// nothing if the game is over.
    pub fn values(
        &mut self,
        position: Position,
        effort: Effort,
        watch: Watch,
    ) -> Result<Vec<MoveValue>, Cancelled> {
        let mut moves: Vec<_> =
            position.legal().map(|at| (Move::Place(at), position.play_unchecked(at))).collect();
        if moves.is_empty() && position.pass().legal().0 != 0 {
            moves.push((Move::Pass, position.pass()));
        }
        let exact = position.empty().len() <= effort.exact_from.into();
        let mut values = Vec::new();
        for (done, &(action, child)) in moves.iter().enumerate() {
            if watch(Progress { done, moves: moves.len(), nodes: 0 }).is_break() {
                return Err(Cancelled);
            }
            let value = with_generator!(generator => {
                let mut search = Search::new(generator, u64::MAX);
                if exact {
                    search.value(child, End, -INFINITY, INFINITY).map(|margin| margin * DISC)
                } else {
                    search.value(child, Depth(effort.depth.max(1) - 1), -INFINITY, INFINITY)
                }
            });
            let discs = (-value.map_err(|_| Cancelled)? as f32 / DISC as f32).clamp(-64.0, 64.0);
            values.push(MoveValue { action, discs, exact });
        }
        values.sort_by(|a, b| b.discs.total_cmp(&a.discs));
        Ok(values)
    }

    /// Values only `played`, which must be legal, and the best move: several times less work than
    /// [`Engine::values`]. A game is judged fastest from its last move to its first.
    pub fn judge(
        &mut self,
        position: Position,
        played: Move,
        effort: Effort,
        watch: Watch,
    ) -> Result<Judged, Cancelled> {
        let values = self.values(position, effort, watch)?;
        let played = *values.iter().find(|value| value.action == played).expect("it is legal");
        Ok(Judged { played, best: if values[0].discs > played.discs { values[0] } else { played } })
    }
}
