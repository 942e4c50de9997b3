//! What the engine answers: the values of moves, in discs.

use std::sync::Arc;

use rules::othello::{Move, Position};

use super::evaluation::Weights;
use super::root::Candidate;
use super::search::{Cancelled, Search, Watch};
use super::table::Table;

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
    pub const STEADY: Effort = Effort { depth: 8, exact_from: 16 };
    /// Seconds for all of a game.
    pub const DEEP: Effort = Effort { depth: 12, exact_from: 20 };
    /// To the end, however long it takes: seconds with 24 empty squares, and years with 50.
    pub const EXACT: Effort = Effort { depth: 60, exact_from: 64 };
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
pub struct Engine {
    weights: Arc<Weights>,
    table: Table,
}

impl Default for Engine {
    fn default() -> Engine {
        Engine::new()
    }
}

impl Engine {
    /// With 4 MB of memory, which is enough for [`Effort::DEEP`].
    pub fn new() -> Engine {
        Engine::with_memory(4096)
    }

    pub fn with_memory(kilobytes: usize) -> Engine {
        Engine::with_weights(Weights::trained(), kilobytes)
    }

    pub fn with_weights(weights: Arc<Weights>, kilobytes: usize) -> Engine {
        Engine { weights, table: Table::new(kilobytes) }
    }

    pub(super) fn search<'a>(&'a mut self, watch: Watch<'a>) -> Search<'a> {
        Search::new(&self.weights, &mut self.table, watch)
    }

    /// The value of every legal move, best first: a lone pass if the mover has no square, and
    /// nothing if the game is over.
    pub fn values(
        &mut self,
        position: Position,
        effort: Effort,
        watch: Watch,
    ) -> Result<Vec<MoveValue>, Cancelled> {
        let (mut search, mut moves) = (self.search(watch), Candidate::all(position));
        search.progress.moves = moves.len();
        for candidate in &mut moves {
            search.value(position, candidate, effort)?;
            search.progress.done += 1;
        }
        let mut values: Vec<_> = moves.iter().map(Candidate::valued).collect();
        values.sort_by(|a, b| b.discs.total_cmp(&a.discs));
        Ok(values)
    }

    /// One of the best moves; `None` if the game is over.
    pub fn best(
        &mut self,
        position: Position,
        effort: Effort,
        watch: Watch,
    ) -> Result<Option<MoveValue>, Cancelled> {
        let mut moves = Candidate::all(position);
        self.search(watch).promote_best(position, &mut moves, effort)?;
        Ok(moves.first().map(Candidate::valued))
    }

    /// The best move found by the time that `watch` cancels or the game is solved; `None` if the
    /// game is over. A watch that reads a clock gives the engine a time a move.
    pub fn best_so_far(&mut self, position: Position, watch: Watch) -> Option<Move> {
        let mut moves = Candidate::all(position);
        if moves.len() > 1 {
            // Being cancelled is how it is meant to end.
            let _ = self.search(watch).promote_best(position, &mut moves, Effort::EXACT);
        }
        moves.first().map(|best| best.action)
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
        let (mut search, mut moves) = (self.search(watch), Candidate::all(position));
        moves.sort_by_key(|candidate| candidate.action != played);
        search.promote_best(position, &mut moves, effort)?;
        let mut own = *moves.iter().find(|own| own.action == played).expect("the move is legal");
        if moves[0].action != played {
            search.value(position, &mut own, effort)?;
        }
        let (played, best) = (own.valued(), moves[0].valued());
        Ok(Judged { played, best: if best.discs > played.discs { best } else { played } })
    }
}
