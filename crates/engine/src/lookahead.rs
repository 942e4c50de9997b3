//! One alpha-beta search for any game of alternating turns with nothing hidden.

use std::cmp::Reverse;

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};
use rules::{Game, Side};

use crate::{House, HousePlayer, Searched};

/// Far above any estimate. Each ply that is left of the depth adds to it, so that a quick win is
/// preferred whatever the noise.
const WIN: i32 = 1 << 28;
const SOONER: i32 = 1 << 20;

/// What the search needs to know of a game beyond its rules.
pub trait Estimated: Game<View = Self> {
    /// One sentence on each of the two levels.
    const DESCRIPTIONS: [&str; 2];
    const LOOKAHEADS: [Lookahead; 2];
    /// Players that weigh one side's prospects above the other's.
    const LEANING: &[HousePlayer] = &[];

    /// How well a side stands in a game that goes on, not counting the other side's prospects.
    fn prospects(&self, side: Side) -> i32;

    /// The actions worth a look: at least one.
    fn candidates(&self, side: Side) -> Self::Actions {
        self.actions(side)
    }
}

/// The work is bounded by these numbers and no clock, so a seed gives the same game anywhere.
#[derive(Clone, Copy)]
pub struct Lookahead {
    /// In plies, at least 1.
    pub depth: u8,
    /// Only so many of a position's actions, the best at first sight, are followed further.
    pub width: usize,
    /// Each action's value is raised by a random amount up to this.
    pub noise: i32,
}

impl<G: Estimated> Searched for G {
    const LEVELS: &[&str] = &G::DESCRIPTIONS;
    const STYLES: &[HousePlayer] = G::LEANING;

    /// A level outside the range plays as the nearest one.
    fn search(level: u8, game: &G, _: G::Actions, rng: &mut impl Rng) -> G::Action {
        let lookahead = G::LOOKAHEADS[usize::from(level > 1)];
        Search { lookahead, own_weight: 1, other_weight: 1 }.choose(game, rng)
    }

    fn in_style(style: House, game: &G, _: G::Actions, rng: &mut impl Rng) -> G::Action {
        let (own_weight, other_weight) = if style == House::Offensive { (16, 1) } else { (1, 16) };
        let lookahead = Lookahead { depth: 1, width: usize::MAX, noise: 16 };
        Search { lookahead, own_weight, other_weight }.choose(game, rng)
    }
}

/// Unequal weights make sense only at depth 1, where all values are from one side's view.
struct Search {
    lookahead: Lookahead,
    own_weight: i32,
    other_weight: i32,
}

impl Search {
    fn choose<G: Estimated>(&self, game: &G, rng: &mut dyn Rng) -> G::Action {
        let Lookahead { depth, noise, .. } = self.lookahead;
        let side = game.to_move().expect("the side asked has an action");
        let mut actions: Vec<_> = game.candidates(side).collect();
        // The first of equally good actions is played.
        actions.shuffle(rng);
        let (mut best, mut best_value) = (actions[0], -2 * WIN);
        for action in self.shortlist(game, side, actions.into_iter()) {
            let bonus = rng.random_range(0..=noise);
            let next = after(game, side, action);
            let value = bonus + self.value(&next, side, depth - 1, best_value - bonus, 2 * WIN);
            if value > best_value {
                (best, best_value) = (action, value);
            }
        }
        best
    }

    /// The value for the side that has just moved, exact only between `floor` and `ceiling`.
    fn value<G: Estimated>(
        &self,
        game: &G,
        moved: Side,
        depth: u8,
        floor: i32,
        mut ceiling: i32,
    ) -> i32 {
        let Some(side) = game.to_move() else {
            let win = WIN + SOONER * i32::from(depth);
            return game.winner().map_or(0, |winner| if winner == moved { win } else { -win });
        };
        if depth == 0 {
            return self.own_weight * game.prospects(moved)
                - self.other_weight * game.prospects(side);
        }
        let is_refuted_by = |action| {
            let reply = self.value(&after(game, side, action), side, depth - 1, -ceiling, -floor);
            ceiling = ceiling.min(-reply);
            ceiling <= floor
        };
        let mut actions = game.candidates(side);
        // On the last ply, sorting would cost as much as searching.
        let _ = match depth {
            1 => actions.any(is_refuted_by),
            _ => self.shortlist(game, side, actions).any(is_refuted_by),
        };
        ceiling
    }

    fn shortlist<G: Estimated>(
        &self,
        game: &G,
        side: Side,
        actions: impl Iterator<Item = G::Action>,
    ) -> impl Iterator<Item = G::Action> {
        let at_first_sight =
            |action| (self.value(&after(game, side, action), side, 0, 0, 0), action);
        let mut valued: Vec<_> = actions.map(at_first_sight).collect();
        valued.sort_by_key(|&(value, _)| Reverse(value));
        valued.into_iter().take(self.lookahead.width).map(|(_, action)| action)
    }
}

#[inline]
fn after<G: Game>(game: &G, side: Side, action: G::Action) -> G {
    let mut next = game.clone();
    next.apply(side, action).expect("a candidate is legal");
    next
}
