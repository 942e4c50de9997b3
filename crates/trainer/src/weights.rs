//! Learns the evaluation from nothing: play, fit, and play again with what was learnt.

use std::sync::Arc;

use engine::othello::{Cancelled, Effort, Engine, Weights};
use indicatif::ProgressIterator;

use crate::fit::Model;
use crate::{Dice, selfplay};

/// Each round's thousandths of the games, depth, empty squares from which it solves, and hindsight.
/// At first only results can be trusted. Later the search is the steadier teacher.
const ROUNDS: [(usize, u8, u8, f32); 11] = [
    (10, 1, 8, 0.95),
    (20, 1, 10, 0.95),
    (30, 1, 10, 0.95),
    (40, 2, 10, 0.95),
    (60, 2, 12, 0.95),
    (80, 3, 12, 0.93),
    (120, 4, 13, 0.9),
    (140, 4, 13, 0.87),
    (160, 4, 14, 0.85),
    (170, 4, 14, 0.8),
    (170, 4, 14, 0.8),
];
/// The rounds that are fitted together. Older ones were judged by a worse evaluation.
const REMEMBERED: usize = 3;
const PASSES: usize = 3;

pub fn learn(games: usize, dice: &mut Dice) -> Result<Vec<u8>, Cancelled> {
    let (mut model, mut rounds) = (Model::new(), Vec::new());
    for (share, depth, exact_from, hindsight) in ROUNDS {
        let mut engine = Engine::with_weights(Arc::new(Weights::read(&model.file())), 256);
        let (games, mut samples) = ((games * share).div_ceil(1000), Vec::new());
        for _ in (0..games).progress() {
            selfplay::play(
                &mut engine,
                Effort { depth, exact_from },
                hindsight,
                dice,
                &mut samples,
            )?;
        }
        let error = model.error(&samples);
        eprintln!("{games} games at depth {depth}: off by {error:.2} discs before learning them");
        rounds.push(samples);
        let recent = &rounds[rounds.len().saturating_sub(REMEMBERED)..];
        model.fit(&mut recent.concat(), PASSES, dice);
    }
    Ok(model.file())
}
