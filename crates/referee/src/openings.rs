use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rules::{GameKind, Seed, othello};

use crate::draw_options;

/// As [`draw_options`], and in Othello with one of the engine's near-even openings, so that players
/// without chance in them do not repeat one game.
pub fn draw_opening(kind: GameKind, seed: &Seed) -> String {
    if kind != GameKind::Othello {
        return draw_options(kind, seed);
    }
    let drawn = engine::othello::openings().choose(&mut Xoshiro256PlusPlus::from_seed(seed.0));
    let options = othello::Options::with_opening(drawn.expect("there are openings").clone());
    serde_json::to_string(&options.expect("the game goes on")).expect("options are plain data")
}
