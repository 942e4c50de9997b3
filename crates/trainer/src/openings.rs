//! Random openings, kept if the engine finds them near even.

use std::collections::HashSet;

use engine::by_chance;
use engine::othello::{Cancelled, Effort, Engine, unwatched};
use indicatif::ProgressBar;
use rules::othello::{Move, Position};

use crate::{Dice, spaced};

const OPENINGS: usize = 3000;
const MOVES: usize = 8;
/// Each look and the lead that it allows. All but the last only save time.
const SIEVES: [(Effort, f32); 3] =
    [(Effort::QUICK, 4.0), (Effort::STEADY, 3.0), (Effort::DEEP, 2.0)];

pub fn find(dice: &mut Dice) -> Result<String, Cancelled> {
    let (mut engine, mut seen, mut lines) = (Engine::new(), HashSet::new(), Vec::new());
    let bar = ProgressBar::new(OPENINGS as u64);
    'openings: while lines.len() < OPENINGS {
        let Some((moves, position)) = draw(dice) else { continue };
        if seen.contains(&position) {
            continue;
        }
        seen.extend(position.images());
        for (effort, lead) in SIEVES {
            let best = engine.best(position, effort, &mut unwatched)?;
            if best.is_none_or(|best| best.discs.abs() > lead) {
                continue 'openings;
            }
        }
        lines.push(spaced(&moves) + "\n");
        bar.inc(1);
    }
    Ok(lines.concat())
}

/// `None` if a side has no move on the way, or at the end.
fn draw(dice: &mut Dice) -> Option<(Vec<Move>, Position)> {
    let (mut moves, mut position) = (Vec::new(), Position::START);
    for _ in 0..MOVES {
        let square = by_chance(position.legal(), dice);
        moves.push(Move::Place(square));
        position = Some(position.play_unchecked(square)).filter(|next| next.legal().0 != 0)?;
    }
    Some((moves, position))
}
