//! Positions that the engine has worked out beforehand. `crates/trainer` writes the files.

use std::sync::LazyLock;

use rules::Game;
use rules::othello::{Move, Othello};

use super::MoveValue;

/// Near-even openings of eight moves, without passes. No two reach the same position, even turned
/// or mirrored. Their order is random, and changes with the weights: store an opening's moves,
/// never its index.
pub fn openings() -> &'static [Vec<Move>] {
    static OPENINGS: LazyLock<Vec<Vec<Move>>> =
        LazyLock::new(|| include_str!("../../data/openings.txt").lines().map(moves).collect());
    &OPENINGS
}

/// A position in which the choice matters, and what each choice is worth.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    /// From the usual start, with any passes.
    pub moves: Vec<Move>,
    /// Every legal move, best first. There are at least four.
    pub values: Vec<MoveValue>,
}

impl Question {
    /// The position that is asked about.
    pub fn game(&self) -> Othello {
        let mut game = Othello::default();
        for &action in &self.moves {
            let side = game.to_move().expect("the game goes on");
            game.apply(side, action).expect("the moves are legal");
        }
        game
    }

    /// Reads `f5 d6 … ; exact ; a1 +4 b2 -2 …`, with `estimate` for values that are not exact.
    fn read(line: &str) -> Option<Question> {
        let [played, kind, valued] = line.split(';').collect::<Vec<_>>().try_into().ok()?;
        let (words, exact) =
            (valued.split_whitespace().collect::<Vec<_>>(), kind.trim() == "exact");
        let value = |[action, discs]: &[&str; 2]| {
            Some(MoveValue { action: action.parse().ok()?, discs: discs.parse().ok()?, exact })
        };
        let values = words.as_chunks().0.iter().map(value).collect::<Option<_>>()?;
        Some(Question { moves: moves(played), values })
    }
}

/// Fifty questions, from the opening to the endgame.
pub fn exam() -> &'static [Question] {
    static EXAM: LazyLock<Vec<Question>> = LazyLock::new(|| {
        let lines = include_str!("../../data/exam.txt").lines();
        lines.map(|line| Question::read(line).expect("the trainer wrote it")).collect()
    });
    &EXAM
}

fn moves(text: &str) -> Vec<Move> {
    text.split_whitespace().map(|word| word.parse().expect("the trainer wrote it")).collect()
}
