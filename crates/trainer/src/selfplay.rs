//! Games of the engine against itself, and what they show each position to be worth.

use engine::by_chance;
use engine::othello::{Cancelled, Effort, Engine, unwatched};
use rand::RngExt;
use rules::othello::{Move, Position};

use crate::Dice;

/// The most random moves that open a game.
const RANDOM_OPENING: usize = 14;
/// A game's chance of a random move at each turn is one of these. A search and a weak agent both
/// reach positions that good play never would.
const BLUNDER_RATES: [f64; 4] = [0.02, 0.05, 0.1, 0.3];

/// A position and the final lead that its mover should expect.
#[derive(Clone, Copy)]
pub struct Sample {
    pub position: Position,
    pub discs: f32,
}

/// `hindsight` is the share of a later surprise that counts for the position before it.
pub fn play(
    engine: &mut Engine,
    effort: Effort,
    hindsight: f32,
    dice: &mut Dice,
    samples: &mut Vec<Sample>,
) -> Result<(), Cancelled> {
    let opening = dice.random_range(2..=RANDOM_OPENING);
    let blunder_rate = by_chance(BLUNDER_RATES.into_iter(), dice);
    let (mut position, mut turns) = (Position::START, Vec::new());
    while let Some(best) = engine.best(position, effort, &mut unwatched)? {
        let is_random = turns.len() < opening || dice.random_bool(blunder_rate);
        let action = match best.action {
            Move::Place(_) if is_random => Move::Place(by_chance(position.legal(), dice)),
            action => action,
        };
        turns.push((position, best, action));
        position = position.after_unchecked(action);
    }
    // Temporal differences: the solved end of the game is carried back through it.
    let (mut later, mut later_guess) = (0.0, 0.0);
    for (position, best, action) in turns.into_iter().rev() {
        // What a random move gives away is no surprise, and must not count against the position.
        let expected = if action == best.action { best.discs } else { -later_guess };
        let surprise = if best.exact { 0.0 } else { -later - expected };
        (later, later_guess) = (best.discs + hindsight * surprise, best.discs);
        samples.push(Sample { position, discs: later.clamp(-64.0, 64.0) });
    }
    Ok(())
}
