//! The house opponents. They see only what any player sees: a view and the legal actions.

mod baseball;
mod lookahead;
pub mod othello;
mod tally;
mod tessella;
mod tictactoe;
mod trap_gomoku;
mod xgame;

use std::time::Duration;

use rand::{Rng, RngExt};
use rules::{Game, GameKind, with_game};

/// A player that the arena itself provides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum House {
    Random,
    /// Counts from 1, the weakest, to the game's [`Searched::LEVELS`].
    Level(u8),
    /// Only in a game whose [`Searched::STYLES`] has it.
    Offensive,
    /// Only in a game whose [`Searched::STYLES`] has it.
    Defensive,
    /// The engine at full strength, with this many milliseconds a move. No arena fields it, as its
    /// strength depends on the machine.
    Timed(u32),
}

/// A house player as one game offers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HousePlayer {
    pub house: House,
    /// One sentence on how it plays this game.
    pub description: &'static str,
}

/// Everyone that the house fields in a game: Random, any styles, then the levels from the weakest.
///
/// ```
/// let players = engine::house_players(rules::GameKind::TrapGomoku);
/// let ids: Vec<_> = players.iter().map(|player| player.house.id()).collect();
/// assert_eq!(ids, ["random", "offensive", "defensive", "engine-1", "engine-2"]);
/// ```
pub fn house_players(kind: GameKind) -> Vec<HousePlayer> {
    let (styles, levels) = with_game!(kind, G => (G::STYLES, G::LEVELS));
    let random =
        HousePlayer { house: House::Random, description: "Plays any legal move, by chance alone." };
    let levels = (1..)
        .zip(levels)
        .map(|(level, &description)| HousePlayer { house: House::Level(level), description });
    [random].into_iter().chain(styles.iter().copied()).chain(levels).collect()
}

impl House {
    /// Its id as an agent, the same in every game.
    pub fn id(self) -> String {
        match self {
            House::Random => "random".into(),
            House::Level(level) => format!("engine-{level}"),
            House::Offensive => "offensive".into(),
            House::Defensive => "defensive".into(),
            House::Timed(ms) => format!("engine-{ms}ms"),
        }
    }

    /// Picks one of `actions`, which must not be empty. A level may compute for a while, so call
    /// it off the async threads.
    #[inline]
    pub fn choose<G: Searched>(
        self,
        view: &G::View,
        actions: G::Actions,
        rng: &mut impl Rng,
    ) -> G::Action {
        match self {
            House::Random => by_chance(actions, rng),
            House::Level(level) => G::search(level, view, actions, rng),
            House::Offensive | House::Defensive => G::in_style(self, view, actions, rng),
            House::Timed(ms) => G::in_time(Duration::from_millis(ms.into()), view, actions, rng),
        }
    }
}

/// Random's choice, for which no view needs to be made. `actions` must not be empty.
#[inline(always)]
pub fn by_chance<A>(mut actions: impl ExactSizeIterator<Item = A>, rng: &mut impl Rng) -> A {
    let index = rng.random_range(0..actions.len() as u32);
    actions.nth(index as usize).expect("the index is below the count")
}

/// A game that the house can play by more than chance.
pub trait Searched: Game {
    /// One sentence on each level, weakest first.
    const LEVELS: &[&str];
    /// Its players that are neither Random nor a level.
    const STYLES: &[HousePlayer] = &[];

    fn search(
        level: u8,
        view: &Self::View,
        actions: Self::Actions,
        rng: &mut impl Rng,
    ) -> Self::Action;

    /// The best move that `time` allows. A game that has no search by the clock plays its top level.
    fn in_time(
        _time: Duration,
        view: &Self::View,
        actions: Self::Actions,
        rng: &mut impl Rng,
    ) -> Self::Action {
        Self::search(Self::LEVELS.len() as u8, view, actions, rng)
    }

    /// The move of one of [`Searched::STYLES`]. A game without any plays as its weakest level.
    fn in_style(
        _style: House,
        view: &Self::View,
        actions: Self::Actions,
        rng: &mut impl Rng,
    ) -> Self::Action {
        Self::search(1, view, actions, rng)
    }
}
