//! Principal-variation search to a depth, with Multi-ProbCut.

use rules::othello::{Generator, Position, Squares};

use super::evaluation::{DISC, final_lead};
use super::ordering::{BY_CORNERS, CORNERS, Look, Ranked, take};
use super::search::{Cancelled, INFINITY, Search};

impl Search<'_> {
    /// The position's value to its mover if that lies between `alpha` and `beta`, else a bound.
    #[inline(always)]
    pub(super) fn midgame(
        &mut self,
        generator: impl Generator,
        position: Position,
        depth: u8,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Cancelled> {
        match depth {
            0 => Ok(self.evaluate(generator, position)),
            1 => Ok(self.glance(generator, position, alpha, beta)),
            _ => generator.apart(
                #[inline(always)]
                move || self.deep(generator, position, depth, alpha, beta),
            ),
        }
    }

    #[inline(always)]
    pub(super) fn evaluate(&mut self, generator: impl Generator, position: Position) -> i32 {
        self.count();
        let weights = self.weights;
        generator.apart(
            #[inline(always)]
            move || weights.evaluate(generator, position),
        )
    }

    /// One move deep, where ranking the moves would cost as much as trying them.
    #[inline(always)]
    fn glance(
        &mut self,
        generator: impl Generator,
        position: Position,
        alpha: i32,
        beta: i32,
    ) -> i32 {
        generator.apart(
            #[inline(always)]
            move || {
                let (mut position, mut sign, mut enough) = (position, 1, beta);
                let mut moves = generator.legal(position);
                if moves.0 == 0 {
                    (position, sign, enough) = (position.pass(), -1, -alpha);
                    moves = generator.legal(position);
                }
                let mut best = if moves.0 == 0 { DISC * final_lead(position) } else { -INFINITY };
                while let Some(square) = take(&mut moves, [CORNERS, !BY_CORNERS]) {
                    let child = generator.play_unchecked(position, square);
                    best = best.max(-self.evaluate(generator, child));
                    if best >= enough {
                        break;
                    }
                }
                sign * best
            },
        )
    }

    #[inline(always)]
    fn deep(
        &mut self,
        generator: impl Generator,
        position: Position,
        depth: u8,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Cancelled> {
        self.visit()?;
        let mut moves = generator.legal(position);
        if moves.0 == 0 {
            if generator.legal(position.pass()).0 == 0 {
                return Ok(DISC * final_lead(position));
            }
            return Ok(-self.midgame(generator, position.pass(), depth, -beta, -alpha)?);
        }
        let entry = self.table.get(position);
        if let Some(value) = entry.and_then(|entry| entry.settles(depth, alpha, beta)) {
            return Ok(value);
        }
        let mut first = entry.and_then(|entry| entry.best);
        if beta == alpha + 1 && depth >= 3 {
            // Odd and even depths disagree, as the last side to move looks better than it is.
            let short = (depth - 2) / 4 * 2 + depth % 2;
            let doubt = doubt(position, depth, short);
            if let Some(is_above) = self.foresee(generator, position, short, alpha, doubt)? {
                return Ok(if is_above { beta } else { alpha });
            }
        }

        let look = match depth {
            2 => Look::Replies { favoured: 0 },
            _ => Look::Ahead { depth: depth.saturating_sub(7) / 3, reply: 8 },
        };
        let (mut ranked, mut best) = (Ranked::default(), None);
        let mut floor = alpha;
        while floor < beta {
            // The remembered move often cuts off before the others need a rank.
            let (square, child) = if let Some(square) = first.take() {
                moves.0 ^= square.bit();
                (square, generator.play_unchecked(position, square))
            } else {
                let rest = (position, std::mem::replace(&mut moves, Squares(0)));
                self.rank(generator, &mut ranked, rest, look, floor)?;
                let Some(next) = ranked.take() else { break };
                next
            };
            // A later move is first only tested against the best, which is cheaper than valuing it.
            let ceiling = if best.is_some() && depth > 2 { floor + 1 } else { beta };
            let mut value = -self.midgame(generator, child, depth - 1, -ceiling, -floor)?;
            if (ceiling..beta).contains(&value) {
                value = -self.midgame(generator, child, depth - 1, -beta, -floor)?;
            }
            if best.is_none_or(|(best, _)| value > best) {
                (best, floor) = (Some((value, square)), floor.max(value));
            }
        }
        let best = best.expect("there is a move");
        self.table.put(position, depth, [alpha, beta], best);
        Ok(best.0)
    }

    /// Whether the value is above `bar`, if a search of `depth` puts it further off than `doubt`.
    #[inline(always)]
    pub(super) fn foresee(
        &mut self,
        generator: impl Generator,
        position: Position,
        depth: u8,
        bar: i32,
        doubt: i32,
    ) -> Result<Option<bool>, Cancelled> {
        let guess = self.evaluate(generator, position);
        let is_above = guess > bar;
        let far = if is_above { bar + doubt } else { bar - doubt };
        if far.abs() >= 63 * DISC || (guess - bar).abs() < doubt / 4 {
            return Ok(None);
        }
        let value = if depth == 0 {
            guess
        } else {
            self.midgame(generator, position, depth, far, far + 1)?
        };
        Ok(((value > far) == is_above).then_some(is_above))
    }
}

/// How far a search of `depth` may well end up from one of `short`: a little over the
/// standard deviation, which grows from two discs in the opening to five near the end.
#[inline(always)]
fn doubt(position: Position, depth: u8, short: u8) -> i32 {
    let discs = 64 - position.empty().len() as i32;
    (20 + discs) * (20 + i32::from(depth) - 2 * i32::from(short)) * 30 / 1024
}
