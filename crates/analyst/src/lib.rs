//! Reviews Othello games. `outflank review` and the arena call this, and so does the review page's Web Worker.

#[cfg(target_arch = "wasm32")]
mod worker;

use engine::othello::{Effort, Engine, MoveValue, unwatched};
use model::{Care, ReviewedMove, ValuedMove};
use rules::othello::{Move, Othello};
use rules::{Game, Illegal};

pub fn effort(care: Care) -> Effort {
    match care {
        Care::Quick => Effort::QUICK,
        Care::Steady => Effort::STEADY,
        Care::Deep => Effort::DEEP,
        Care::Deepest => Effort { depth: 16, exact_from: 24 },
    }
}

/// Judges a game's moves as they are asked for, from the last to the first: what the engine has
/// learnt of the later positions makes the earlier ones quicker and truer.
pub fn review(
    start: Othello,
    moves: &[Move],
    effort: Effort,
) -> Result<impl Iterator<Item = ReviewedMove>, Illegal> {
    review_some(start, moves, effort, |_, _| true)
}

/// Only the moves that are `wanted`, by their ply and the game before them.
pub fn review_some(
    start: Othello,
    moves: &[Move],
    effort: Effort,
    wanted: impl Fn(usize, &Othello) -> bool,
) -> Result<impl Iterator<Item = ReviewedMove>, Illegal> {
    let (games, mut engine) = (replay(start, moves)?, engine_for(effort));
    let turns = games.into_iter().zip(moves).enumerate().rev();
    Ok(turns.filter(move |(ply, (game, _))| wanted(*ply, game)).map(
        move |(ply, (game, &action))| {
            let side = game.to_move().expect("a move was played");
            let judged = engine.judge(game.position(), action, effort, &mut unwatched);
            let judged = judged.expect("nothing cancels it");
            ReviewedMove::new(ply, side, written(judged.played), written(judged.best))
        },
    ))
}

/// Every legal move after `moves`, best first.
pub fn values(moves: &[Move], effort: Effort) -> Result<Vec<ValuedMove>, Illegal> {
    let position = replay(Othello::default(), moves)?[moves.len()].position();
    let values = engine_for(effort).values(position, effort, &mut unwatched);
    Ok(values.expect("nothing cancels it").into_iter().map(written).collect())
}

/// A fresh one, so that an answer does not depend on what was asked before.
fn engine_for(effort: Effort) -> Engine {
    let is_long = effort.depth > Effort::DEEP.depth || effort.exact_from > Effort::DEEP.exact_from;
    if is_long { Engine::with_memory(32 << 10) } else { Engine::new() }
}

/// The start, and the game after each move.
fn replay(mut game: Othello, moves: &[Move]) -> Result<Vec<Othello>, Illegal> {
    let mut games = vec![game];
    for &action in moves {
        game.apply(game.to_move().ok_or(Illegal::GameOver)?, action)?;
        games.push(game);
    }
    Ok(games)
}

fn written(MoveValue { action, discs, exact }: MoveValue) -> ValuedMove {
    ValuedMove { action: action.to_string(), discs, exact }
}
