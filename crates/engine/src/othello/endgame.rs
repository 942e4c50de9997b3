//! Searches to the end of the game.
//!
//! Final leads are even, so every search asks only on which side of an odd `bar` the lead is, and
//! answers with a bound in discs that is on that side.

use rules::othello::{Generator, Position, Squares};

use super::evaluation::{DISC, final_lead};
use super::last_moves::{FEW, odd_quarters};
use super::ordering::{Look, Ranked};
use super::search::{Cancelled, Horizon, Search};
use super::stability::ceiling;

/// From this many empty squares, a position is worth shortcuts: looking its moves up in the table,
/// and in a `Likely` search guessing its value.
const LOOKS_UP_FROM: u8 = 11;
/// From this many, its moves are ranked by the evaluation.
const EVALUATES_FROM: u8 = 13;

impl Search<'_> {
    /// A bound on the mover's final lead. `horizon` is `Likely` or `Exact`.
    #[inline(always)]
    pub(super) fn endgame(
        &mut self,
        generator: impl Generator,
        position: Position,
        horizon: Horizon,
        bar: i32,
    ) -> Result<i32, Cancelled> {
        if position.empty().len() <= FEW {
            return Ok(self.last_moves(generator, position, bar));
        }
        generator.apart(
            #[inline(always)]
            move || self.many_moves(generator, position, horizon, bar),
        )
    }

    #[inline(always)]
    fn many_moves(
        &mut self,
        generator: impl Generator,
        position: Position,
        horizon: Horizon,
        bar: i32,
    ) -> Result<i32, Cancelled> {
        self.visit()?;
        if let Some(ceiling) = ceiling(position, bar) {
            return Ok(ceiling);
        }
        let mut moves = generator.legal(position);
        if moves.0 == 0 {
            if generator.legal(position.pass()).0 == 0 {
                return Ok(final_lead(position));
            }
            return Ok(-self.endgame(generator, position.pass(), horizon, -bar)?);
        }
        let empties = position.empty().len() as u8;
        let horizon = if empties < LOOKS_UP_FROM { Horizon::Exact } else { horizon };
        let draft = horizon.draft();
        let entry = self.table.get(position);
        if let Some(value) = entry.and_then(|entry| entry.settles(draft, bar * DISC, bar * DISC)) {
            return Ok(value / DISC);
        }
        let mut first = entry.and_then(|entry| entry.best);

        if empties >= LOOKS_UP_FROM {
            // Any move that is already known to be good enough saves the search.
            for square in moves {
                self.table.prefetch(generator.play_unchecked(position, square));
            }
            for square in moves {
                let entry = self.table.get(generator.play_unchecked(position, square));
                let known = entry.and_then(|entry| entry.settles(draft, -bar * DISC, -bar * DISC));
                if let Some(value) = known.filter(|value| -value > bar * DISC) {
                    return Ok(-value / DISC);
                }
            }
        }
        if horizon == Horizon::Likely {
            let depth = empties.saturating_sub(8) / 6 * 2 + empties % 2;
            let doubt = 9 * DISC - 2 * i32::from(depth);
            if let Some(is_above) = self.foresee(generator, position, depth, bar * DISC, doubt)? {
                return Ok(if is_above { bar + 1 } else { bar - 1 });
            }
        }

        let look = match empties.checked_sub(EVALUATES_FROM) {
            None => Look::Replies { favoured: odd_quarters(position) },
            Some(spare) => Look::Ahead { depth: spare / 3, reply: 24 },
        };
        let (mut ranked, mut best) = (Ranked::default(), None);
        while best.is_none_or(|(best, _)| best < bar) {
            let (square, child) = if let Some(square) = first.take() {
                moves.0 ^= square.bit();
                (square, generator.play_unchecked(position, square))
            } else {
                let rest = (position, std::mem::replace(&mut moves, Squares(0)));
                self.rank(generator, &mut ranked, rest, look, bar * DISC)?;
                let Some(next) = ranked.take() else { break };
                next
            };
            let lead = -self.endgame(generator, child, horizon, -bar)?;
            if best.is_none_or(|(best, _)| lead > best) {
                best = Some((lead, square));
            }
        }
        let (lead, square) = best.expect("there is a move");
        self.table.put(position, draft, [bar * DISC; 2], (lead * DISC, square));
        Ok(lead)
    }
}
