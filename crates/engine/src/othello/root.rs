//! The top of the search: ever deeper looks at a position's own moves.

use rules::othello::{Move, Othello, Position};
use rules::{Game, Side, with_generator};

use super::analysis::{Effort, MoveValue};
use super::evaluation::DISC;
use super::search::{Cancelled, Horizon, INFINITY, Search};

/// A legal move and the last that is known of it.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub action: Move,
    child: Position,
    /// Counted on top of its value when the best is chosen, unless the search is to the end.
    pub bonus: i32,
    value: i32,
    exact: bool,
}

impl Candidate {
    pub fn all(position: Position) -> Vec<Candidate> {
        let actions = Othello::from_position(position, Side::First).actions(Side::First);
        actions.map(|action| Candidate::new(position, action)).collect()
    }

    pub fn new(position: Position, action: Move) -> Candidate {
        let child = position.after_unchecked(action);
        Candidate { action, child, bonus: 0, value: 0, exact: false }
    }

    pub fn valued(&self) -> MoveValue {
        MoveValue { action: self.action, discs: self.value as f32 / DISC as f32, exact: self.exact }
    }
}

/// The looks that lead up to an effort. Each leaves in the table what the next should try first.
fn horizons(position: Position, effort: Effort) -> impl Iterator<Item = Horizon> {
    let empties = position.empty().len() as u8;
    let is_exact = empties <= effort.exact_from;
    // Within eight moves of the end, going all the way is the cheaper search.
    let deepest =
        if is_exact { empties.saturating_sub(8) } else { effort.depth.clamp(1, empties.max(1)) };
    let depths = (1..=deepest).rev().step_by(2).rev().map(Horizon::Depth);
    let likely = (is_exact && empties >= 16).then_some(Horizon::Likely);
    depths.chain(likely).chain(is_exact.then_some(Horizon::Exact))
}

impl Search<'_> {
    /// Brings the best of the position's `moves` to the front, with its value. Among equals the
    /// first wins. If it is cancelled, the best so far is in front.
    pub(super) fn promote_best(
        &mut self,
        position: Position,
        moves: &mut [Candidate],
        effort: Effort,
    ) -> Result<(), Cancelled> {
        self.progress.moves = moves.len();
        for horizon in horizons(position, effort) {
            let mut best = None;
            for index in 0..moves.len() {
                self.progress.done = index;
                let candidate = &mut moves[index];
                let bonus = if let Horizon::Depth(_) = horizon { candidate.bonus } else { 0 };
                if self.beats(candidate, horizon, best.map(|best| best - bonus))? {
                    best = Some(candidate.value + bonus);
                    moves[..=index].rotate_right(1);
                }
            }
        }
        Ok(())
    }

    pub(super) fn value(
        &mut self,
        position: Position,
        candidate: &mut Candidate,
        effort: Effort,
    ) -> Result<(), Cancelled> {
        horizons(position, effort)
            .try_for_each(|horizon| self.beats(candidate, horizon, None).map(drop))
    }

    /// Whether the move is worth more than `rival`, if there is one. Only then is it valued.
    fn beats(
        &mut self,
        candidate: &mut Candidate,
        horizon: Horizon,
        rival: Option<i32>,
    ) -> Result<bool, Cancelled> {
        let child = candidate.child;
        let floor = rival.map_or(-INFINITY, |rival| rival.max(-INFINITY));
        let value = if let Horizon::Depth(depth) = horizon {
            let depth = depth - u8::from(candidate.action != Move::Pass);
            let mut search = |beta: i32| with_generator!(generator => self.midgame(generator, child, depth, -beta, -floor));
            if rival.is_some() && depth > 1 && -search(floor + 1)? <= floor {
                return Ok(false);
            }
            -search(INFINITY)?
        } else {
            self.close_in(child, horizon, rival, candidate.value)?
        };
        if value > floor {
            candidate.value = value;
            candidate.exact = horizon == Horizon::Exact || Candidate::all(child).is_empty();
        }
        Ok(value > floor)
    }

    /// The final lead of the side that moved into `child`, or `rival` if it is no greater. It is
    /// found by tests on either side of a guess, each of which brings the bounds closer.
    fn close_in(
        &mut self,
        child: Position,
        horizon: Horizon,
        rival: Option<i32>,
        guess: i32,
    ) -> Result<i32, Cancelled> {
        let (mut lower, mut upper) = (rival.map_or(-64, |rival| rival / DISC), 64);
        let mut lead =
            if rival.is_some() { lower } else { (guess + DISC).div_euclid(2 * DISC) * 2 };
        while lower < upper {
            let bar = if lead == lower { lead + 1 } else { lead - 1 };
            lead = -with_generator!(generator => self.endgame(generator, child, horizon, -bar))?;
            if lead > bar { lower = lead } else { upper = lead }
        }
        Ok(lower * DISC)
    }
}
