//! Whole games of dice baseball: the odds, the secrets, and what holds whatever is played.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rules::baseball::{AWAY, Action, BaseEvent, Baseball, Face, HOME, Options, Play, Style, View};
use rules::{Game, Seed, Side};

fn last_play(game: &Baseball) -> Play {
    game.view(None).situation.last_play.expect("a play has been made")
}

/// Percentages of hits, walks and outs for a side that takes the first of `policy` on offer.
fn odds(mode: bool, style: Style, policy: &[Action]) -> [f64; 3] {
    let mut counts = [0_u32; 3];
    for byte in 0..=u8::MAX {
        for variant in 0..3 {
            let mut seed = Seed([byte; 32]);
            seed.0[0] = variant;
            let mut game = Baseball::start(&Options::default(), &seed);
            while let Some(side) = game.to_move() {
                // Each is refused where it is not on offer, which changes nothing.
                game.apply(!side, Action::SetPitch(style)).ok();
                game.apply(side, Action::SetMode(mode)).ok();
                assert!(policy.iter().any(|&action| game.apply(side, action).is_ok()));
                match last_play(&game).result {
                    None | Some(Face::Foul | Face::EitherOr) => {}
                    Some(Face::Walk) => counts[1] += 1,
                    Some(Face::Out | Face::DoublePlay) => counts[2] += 1,
                    Some(_) => counts[0] += 1,
                }
            }
        }
    }
    let batters: u32 = counts.iter().sum();
    counts.map(|count| 100.0 * f64::from(count) / f64::from(batters))
}

#[test]
fn batters_meet_the_published_odds() {
    use Action::*;
    for (mode, style, policy, expected) in [
        (false, Style::Bs, &[Roll, TakeSingle][..], [60.0, 0.0, 40.0]),
        (false, Style::Bs, &[Roll, RollSecond], [53.33, 3.33, 43.33]),
        (true, Style::Bs, &[Swing, Roll, TakeSingle], [60.0, 0.0, 40.0]),
        (true, Style::Bs, &[Read], [0.0, 34.38, 65.63]),
        // Four balls before three strikes, with four faces in six a ball.
        (true, Style::Bb, &[Read], [0.0, 68.04, 31.96]),
        (false, Style::Bbb, &[Roll, TakeSingle], [60.0, 0.0, 40.0]),
    ] {
        let measured = odds(mode, style, policy);
        // With 60,000 batters or more, 0.6 points is three standard errors.
        let close = measured.iter().zip(expected).all(|(got, want)| (got - want).abs() < 0.6);
        assert!(close, "{policy:?} against {style}: {measured:?}");
    }
}

/// Stored games are replays of their seed, so a change here would rewrite all of them.
#[test]
fn a_seed_always_gives_the_same_game() {
    let mut game = Baseball::start(&Options::new(1, 1).unwrap(), &Seed([7; 32]));
    let mut throws = Vec::new();
    let mut play = |game: &mut Baseball, side, action: &str| {
        let accepted = game.apply(side, action.parse().unwrap()).is_ok();
        if accepted {
            let play = serde_json::json!(last_play(game));
            let shown = ["face", "bs_face", "die_value"].map(|field| &play[field]);
            throws.extend(shown.iter().filter(|it| !it.is_null()).map(|it| it.to_string()));
        }
        accepted
    };
    while let Some(side) = game.to_move() {
        if side == HOME {
            play(&mut game, side, "set_bs:on");
        }
        let policy = ["item:mist", "roll", "swing", "roll2"];
        assert!(policy.iter().any(|action| play(&mut game, side, action)));
    }
    assert_eq!(
        throws.join(" ").replace('"', ""),
        "1 OUT FOUL FOUL OUT OUT 5 b1 1B b1 1B s0 1B/? 3B"
    );
    assert_eq!(game.scores().0, [0, 1]);
}

/// A game's options and seed, with a log in which both sides act at random until its end.
#[derive(Clone, Debug)]
struct Played {
    options: Options,
    seed: Seed,
    log: Vec<(Side, Action)>,
}

impl Played {
    fn start(&self) -> Baseball {
        Baseball::start(&self.options, &self.seed)
    }

    /// The game before each action, and after the last.
    fn positions(&self) -> Vec<Baseball> {
        let mut game = self.start();
        let mut positions = vec![game.clone()];
        for &(side, action) in &self.log {
            game.apply(side, action).unwrap();
            positions.push(game.clone());
        }
        positions
    }
}

fn played() -> impl Strategy<Value = Played> {
    (1..=9_i64, 0..3_i64, any::<[u8; 32]>(), any::<u64>()).prop_map(
        |(last, more, seed, choices)| {
            let options = Options::new(last, (last - more).max(1)).unwrap();
            let mut played = Played { options, seed: Seed(seed), log: Vec::new() };
            let mut game = played.start();
            let mut choices = ChaCha8Rng::seed_from_u64(choices);
            while game.to_move().is_some() {
                assert!(played.log.len() < 5_000, "the game does not end");
                let offered = |side| game.actions(side).map(move |action| (side, action));
                let offered: Vec<_> = Side::BOTH.into_iter().flat_map(offered).collect();
                let (side, action) = offered[choices.next_u32() as usize % offered.len()];
                game.apply(side, action).unwrap();
                played.log.push((side, action));
            }
            played
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_log_replays_to_an_end_with_a_winner(played in played()) {
        let positions = played.positions();
        let end = positions.last().unwrap();
        let situation = end.view(None).situation;
        prop_assert_eq!(end.to_move(), None);
        prop_assert!(situation.winner.is_some() && situation.winner == end.winner());
        prop_assert!(situation.inning >= played.options.innings());
        prop_assert_eq!(situation.line_score.map(|runs| runs.iter().sum()), end.scores());
        prop_assert!(positions == played.positions());
    }

    #[test]
    fn exactly_the_offered_actions_are_accepted_and_a_refusal_changes_nothing(played in played()) {
        for game in played.positions() {
            for side in Side::BOTH {
                let offered: Vec<_> = game.actions(side).collect();
                for action in Action::all() {
                    let mut tried = game.clone();
                    let accepted = tried.apply(side, action).is_ok();
                    prop_assert_eq!(accepted, offered.contains(&action));
                    prop_assert_eq!(accepted, tried != game);
                }
            }
        }
    }

    #[test]
    fn base_events_lead_from_each_position_to_the_next(played in played()) {
        for (pair, &(side, action)) in played.positions().windows(2).zip(&played.log) {
            if Baseball::is_hidden(action) {
                continue;
            }
            let (before, after) = (pair[0].view(None).situation, pair[1].view(None).situation);
            let [first, second, third] = before.bases.0.map(i32::from);
            let (mut people, mut outs, mut runs) = ([1, first, second, third, 0], before.outs, 0);
            let play = last_play(&pair[1]);
            for event in play.base_events {
                match event {
                    BaseEvent::Advance { from, to } => {
                        people[usize::from(from)] -= 1;
                        people[usize::from(to)] += 1;
                    }
                    BaseEvent::Out { out } => {
                        people[usize::from(out)] -= 1;
                        outs += 1;
                    }
                    BaseEvent::Score { score } => runs += score,
                }
            }
            prop_assert_eq!(after.scores[side] - before.scores[side], runs);
            prop_assert_eq!(people[4], runs as i32);
            prop_assert!(outs <= 3 && after.batter.balls <= 3 && after.batter.strikes <= 2);
            if outs == 3 {
                prop_assert!(play.advanced.is_some());
            } else {
                prop_assert_eq!(&people[1..4], after.bases.0.map(i32::from));
                prop_assert_eq!(outs, after.outs);
            }
        }
    }

    #[test]
    fn picking_a_style_shows_to_nobody_else(played in played()) {
        for (pair, &(side, action)) in played.positions().windows(2).zip(&played.log) {
            if let Action::SetPitch(style) = action {
                prop_assert_eq!(pair[1].view(Some(side)).pitch, Some(style));
                for viewer in [None, Some(!side)] {
                    prop_assert_eq!(pair[0].view(viewer), pair[1].view(viewer));
                }
                for probe in Action::all() {
                    let answer = |game: &Baseball| game.clone().apply(!side, probe);
                    prop_assert_eq!(answer(&pair[0]), answer(&pair[1]));
                }
            }
        }
    }

    /// Sixteen games give at most four kinds of first pitch, so many must look the same.
    #[test]
    fn a_view_tells_the_pitch_but_not_the_style_or_the_seed(seeds in any::<[[u8; 32]; 16]>()) {
        let games = seeds.iter().zip(Style::ALL.iter().cycle()).map(|(&seed, &style)| {
            let mut game = Baseball::start(&Options::default(), &Seed(seed));
            game.apply(HOME, Action::SetPitch(style)).unwrap();
            game.apply(AWAY, Action::SetMode(true)).unwrap();
            game.apply(AWAY, Action::Read).unwrap();
            game
        });
        let games: Vec<_> = games.collect();
        for game in &games {
            let same_pitch = |other: &&Baseball| last_play(other).bs_face == last_play(game).bs_face;
            let twin = games.iter().find(same_pitch).unwrap();
            for viewer in [None, Some(AWAY)] {
                prop_assert_eq!(game.view(viewer), twin.view(viewer));
            }
        }
    }

    #[test]
    fn the_public_throws_retell_every_situation(played in played()) {
        for pair in played.positions().windows(2) {
            let [before, after] = [0, 1].map(|at| pair[at].view(None).situation);
            if before != after {
                let play = last_play(&pair[1]);
                prop_assert!(play.to_string().ends_with(['.', '!']));
                prop_assert_eq!(before.after(play.action, "no face"), None);
                prop_assert_eq!(before.after(play.action, play.throw()), Some(after));
            }
        }
    }

    #[test]
    fn a_view_survives_json(played in played()) {
        for game in played.positions().iter().step_by(5) {
            let view = game.view(Some(HOME));
            let json = serde_json::to_string(&view).unwrap();
            prop_assert_eq!(serde_json::from_str::<View>(&json).unwrap(), view);
        }
    }
}
