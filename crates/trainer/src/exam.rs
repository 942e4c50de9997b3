//! One position at each of fifty stages of a game, each from a game of its own.

use engine::House;
use engine::othello::{Cancelled, Effort, Engine, MoveValue, unwatched};
use indicatif::ProgressIterator;
use rules::Game;
use rules::othello::{Move, Othello};

use crate::{Dice, spaced};

/// The discs played before each question.
const STAGES: std::ops::Range<usize> = 4..54;
const EFFORT: Effort = Effort { depth: 16, exact_from: 22 };

pub fn set(dice: &mut Dice) -> Result<String, Cancelled> {
    STAGES.progress().map(|stage| question(stage, dice)).collect()
}

fn question(stage: usize, dice: &mut Dice) -> Result<String, Cancelled> {
    let mut engine = Engine::new();
    loop {
        let (moves, game) = play(stage, dice);
        if !is_telling(&engine.values(game.position(), Effort::STEADY, &mut unwatched)?) {
            continue;
        }
        let values = engine.values(game.position(), EFFORT, &mut unwatched)?;
        if is_telling(&values) {
            let kind = if values[0].exact { "exact" } else { "estimate" };
            let valued =
                values.iter().map(|value| format!(" {} {:+.1}", value.action, value.discs));
            return Ok(format!("{} ; {kind} ;{}\n", spaced(&moves), valued.collect::<String>()));
        }
    }
}

/// Between middling players, whose positions are like those that agents meet.
fn play(stage: usize, dice: &mut Dice) -> (Vec<Move>, Othello) {
    let (mut moves, mut game) = (Vec::new(), Othello::default());
    while let Some(side) = game.to_move().filter(|_| game.position().empty().len() > 60 - stage) {
        let action = House::Level(3).choose::<Othello>(&game, game.actions(side), dice);
        game.apply(side, action).expect("the house plays legally");
        moves.push(action);
    }
    (moves, game)
}

/// The game is still open, one move is clearly best, and a guess costs something.
fn is_telling(values: &[MoveValue]) -> bool {
    let [best, second, _, .., worst] = values else { return false };
    best.discs.abs() <= 16.0 && best.discs - second.discs >= 1.5 && best.discs - worst.discs >= 6.0
}
