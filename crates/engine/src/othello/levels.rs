use rand::seq::SliceRandom;
use rand::{Rng, RngExt};
use rules::othello::{Generator, Move, Moves, Othello, Position, Square};
use rules::with_generator;

use super::endgame::End;
use super::evaluation::DISC;
use super::midgame::Depth;
use super::search::{OutOfNodes, Search};
use crate::Searched;

/// The most positions that any level visits for one move.
const NODES: u64 = 6_000_000;

/// In the first moves of a game every level errs by this much at least, so that openings vary.
const OPENING_NOISE: i32 = 3 * DISC;
const OPENING_EMPTIES: usize = 52;

struct Level {
    depth: u8,
    /// Each move's value is raised by a random amount up to this.
    noise: i32,
    /// With this many empty squares or fewer, it searches to the end.
    exact_from: usize,
}

const SETTINGS: [Level; Othello::LEVELS.len()] = [
    Level { depth: 1, noise: 48 * DISC, exact_from: 0 },
    Level { depth: 1, noise: 5 * DISC, exact_from: 0 },
    Level { depth: 2, noise: 4 * DISC, exact_from: 4 },
    Level { depth: 4, noise: 2 * DISC, exact_from: 8 },
    Level { depth: 7, noise: DISC, exact_from: 14 },
    Level { depth: 10, noise: DISC / 4, exact_from: 16 },
];

impl Searched for Othello {
    const LEVELS: &[&str] = &[
        "A beginner that likes corners and makes plenty of mistakes.",
        "Knows a good square from a bad one, but never thinks ahead.",
        "Considers your reply and tries to leave you few moves.",
        "Looks four moves ahead and plays the last eight squares perfectly.",
        "Looks seven moves ahead and plays the last fourteen squares perfectly.",
        "Looks up to ten moves ahead and solves the last sixteen squares.",
    ];

    /// A level outside the range plays as the nearest one.
    fn search(level: u8, view: &Othello, _: Moves, rng: &mut impl Rng) -> Move {
        let level = &SETTINGS[usize::from(level).clamp(1, SETTINGS.len()) - 1];
        level.choose(view.position(), rng)
    }
}

impl Level {
    fn choose(&self, position: Position, rng: &mut dyn Rng) -> Move {
        let is_opening = position.empty().len() > OPENING_EMPTIES;
        let noise = if is_opening { self.noise.max(OPENING_NOISE) } else { self.noise };
        let mut moves: Vec<_> =
            position.legal().map(|square| (square, rng.random_range(0..=noise))).collect();
        moves.shuffle(rng);
        if moves.len() > 1 {
            // Out of nodes, the best move found so far is in front, and is played.
            let _ = with_generator!(generator => self.think(generator, position, &mut moves));
        }
        moves.first().map_or(Move::Pass, |&(square, _)| Move::Place(square))
    }

    /// Searches ever deeper, each time with the best move so far in front.
    fn think(
        &self,
        generator: impl Generator,
        position: Position,
        moves: &mut [(Square, i32)],
    ) -> Result<(), OutOfNodes> {
        let mut search = Search::new(generator, NODES);
        let is_exact = position.empty().len() <= self.exact_from;
        let deepest = if is_exact { self.depth.div_ceil(2) } else { self.depth };
        // Odd and even depths disagree, as the last side to move looks better than it is.
        for depth in (1..=deepest).rev().step_by(2).rev() {
            search.promote_best(position, moves, Depth(depth))?;
        }
        if is_exact {
            moves.iter_mut().for_each(|(_, bonus)| *bonus = 0);
            search.promote_best(position, moves, End)?;
        }
        Ok(())
    }
}
