use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};
use rules::othello::{Move, Moves, Othello, Position};

use super::root::Candidate;
use super::{DISC, Effort, Engine, unwatched};
use crate::Searched;

/// In the first moves of a game every level errs by this much at least, so that openings vary.
const OPENING_NOISE: i32 = 3 * DISC;
const OPENING_EMPTIES: usize = 52;

struct Level {
    depth: u8,
    /// Each move's value is raised by a random amount up to this.
    noise: i32,
    /// With this many empty squares or fewer, it searches to the end.
    exact_from: u8,
}

const SETTINGS: [Level; Othello::LEVELS.len()] = [
    Level { depth: 1, noise: 160 * DISC, exact_from: 0 },
    Level { depth: 1, noise: 40 * DISC, exact_from: 0 },
    Level { depth: 1, noise: 12 * DISC, exact_from: 4 },
    Level { depth: 2, noise: 6 * DISC, exact_from: 8 },
    Level { depth: 4, noise: 2 * DISC, exact_from: 12 },
    Level { depth: 10, noise: DISC / 4, exact_from: 16 },
];

impl Searched for Othello {
    const LEVELS: &[&str] = &[
        "A beginner that hardly knows a good move from a bad one.",
        "Knows a good square from a bad one, and still makes plenty of mistakes.",
        "Has a fair eye for a position, but never thinks ahead.",
        "Considers your reply and plays the last eight squares perfectly.",
        "Looks four moves ahead and plays the last twelve squares perfectly.",
        "Looks up to ten moves ahead and solves the last sixteen squares.",
    ];

    /// A level outside the range plays as the nearest one.
    fn search(level: u8, view: &Othello, _: Moves, rng: &mut impl Rng) -> Move {
        let level = &SETTINGS[usize::from(level).clamp(1, SETTINGS.len()) - 1];
        level.choose(view.position(), rng)
    }

    fn in_time(time: Duration, view: &Othello, _: Moves, _: &mut impl Rng) -> Move {
        by_the_clock(view.position(), time)
    }
}

fn by_the_clock(position: Position, time: Duration) -> Move {
    let start = Instant::now();
    let mut watch =
        |_| if start.elapsed() < time { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    // About what the time can fill: clearing more would waste it.
    let kilobytes = (32 * time.as_millis()).min(64 << 10) as usize;
    Engine::with_memory(kilobytes).best_so_far(position, &mut watch).unwrap_or(Move::Pass)
}

impl Level {
    fn choose(&self, position: Position, rng: &mut dyn Rng) -> Move {
        let is_opening = position.empty().len() > OPENING_EMPTIES;
        let noise = if is_opening { self.noise.max(OPENING_NOISE) } else { self.noise };
        let mut moves = Candidate::all(position);
        moves.iter_mut().for_each(|candidate| candidate.bonus = rng.random_range(0..=noise));
        moves.shuffle(rng);
        if moves.len() > 1 {
            let effort = Effort { depth: self.depth, exact_from: self.exact_from };
            // A fresh table keeps a move from depending on other games. A small one is quick to clear.
            let mut engine = Engine::with_memory(1 << self.depth.min(9));
            let chosen = engine.search(&mut unwatched).promote_best(position, &mut moves, effort);
            chosen.expect("nothing cancels it");
        }
        moves.first().map_or(Move::Pass, |best| best.action)
    }
}
