//! The house's batter.
//!
//! Three batters in five get on base, so an out costs more than almost any extra base is worth.
//! The house takes risks only with two outs or for the winning run. It leaves the ball/strike mode
//! off, where no pitch style can hurt it.

use rand::Rng;
use rules::baseball::{Action, Baseball, Item, Situation, Style, View};

use crate::Searched;

impl Searched for Baseball {
    const LEVELS: &[&str] = &["Plays the odds: saves its outs, and gambles only with two down."];

    fn search(_: u8, view: &View, mut actions: Self::Actions, _: &mut impl Rng) -> Action {
        wishes(&view.situation)
            .find(|&wish| actions.clone().any(|action| action == wish))
            .or_else(|| actions.next())
            .expect("the side asked has an action")
    }
}

/// What is worth doing if it is on offer, best first. Failing these, the first offer is right.
fn wishes(situation: &Situation) -> impl Iterator<Item = Action> {
    let Situation { bases, batter, outs, .. } = *situation;
    let on_third = bases.has_runner(3);
    let winner_on_third = on_third && situation.runs_to_win() == Some(1);
    let single_scores_all = on_third && bases.runners().count() == 1;
    let gamble = outs == 2 && !(batter.bat_armed || single_scores_all || winner_on_third);
    [
        // The one style that gives neither a swinger nor a reader an edge.
        (Action::SetPitch(Style::Bs), true),
        (Action::SetMode(false), situation.bs_enabled[situation.batting]),
        (Action::Use(Item::Sac), winner_on_third),
        (Action::Use(Item::Mist), on_third && outs == 2),
        (Action::Use(Item::Bat), !batter.bat_armed && !bases.is_empty()),
        // It costs nothing, and may bring the bat back.
        (Action::Use(Item::Ling), true),
        (Action::RollSecond, gamble),
        (Action::Read, batter.balls == 3 && batter.strikes < 2),
    ]
    .into_iter()
    .filter_map(|(action, wanted)| wanted.then_some(action))
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;
    use rules::baseball::Options;
    use rules::{Game, Seed, Side};

    use super::*;
    use crate::House;

    /// The house's wins in 2,000 games against a player, or against always the first offer.
    fn wins_against(opponent: Option<House>) -> usize {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let won = |&house: &Side| {
            let mut seed = Seed::default();
            rng.fill_bytes(&mut seed.0);
            let mut game = Baseball::start(&Options::default(), &seed);
            while let Some(side) = game.to_move() {
                let mut actions = game.actions(side);
                let action = match if side == house { Some(House::Level(1)) } else { opponent } {
                    Some(player) => {
                        player.choose::<Baseball>(&game.view(Some(side)), actions, &mut rng)
                    }
                    None => actions.next().unwrap(),
                };
                game.apply(side, action).unwrap();
            }
            game.winner() == Some(house)
        };
        Side::BOTH.into_iter().cycle().take(2_000).filter(won).count()
    }

    #[test]
    fn the_house_beats_chance_and_plain_rolling() {
        let wins = [Some(House::Random), None].map(wins_against);
        assert!(wins[0] > 1_750 && wins[1] > 1_280, "{wins:?}");
    }
}
