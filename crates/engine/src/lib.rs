//! The house opponents. They see only what any player sees: a view and the legal actions.

mod baseball;
pub mod othello;

use rand::{Rng, RngExt};
use rules::Game;

/// A player that the arena itself provides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum House {
    Random,
    /// Counts from 1, the weakest, to the game's [`Searched::LEVELS`].
    Level(u8),
}

impl House {
    /// Picks one of `actions`, which must not be empty. A level may compute for a while, so call
    /// it off the async threads.
    #[inline]
    pub fn choose<G: Searched>(
        self,
        view: &G::View,
        mut actions: G::Actions,
        rng: &mut impl Rng,
    ) -> G::Action {
        match self {
            House::Random => {
                let index = rng.random_range(0..actions.len() as u32);
                actions.nth(index as usize).expect("the index is below the count")
            }
            House::Level(level) => G::search(level, view, actions, rng),
        }
    }
}

/// A game that the house can play by more than chance.
pub trait Searched: Game {
    /// One sentence on each level, weakest first.
    const LEVELS: &[&str];

    fn search(
        level: u8,
        view: &Self::View,
        actions: Self::Actions,
        rng: &mut impl Rng,
    ) -> Self::Action;
}
