use std::collections::HashSet;
use std::ops::ControlFlow;

use engine::othello::{Cancelled, Effort, Engine, Progress, Weights, unwatched};
use engine::{House, Searched};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rules::othello::{Move, Othello, Portable, Position};
use rules::{BySide, Game, Side};

const TOP: u8 = Othello::LEVELS.len() as u8;

/// Plays from the start until the game ends or only `empties` squares are left.
fn play(houses: BySide<House>, seed: u64, empties: usize) -> Othello {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut game = Othello::default();
    while let Some(side) = game.to_move().filter(|_| game.position().empty().len() > empties) {
        let action = houses[side].choose::<Othello>(&game, game.actions(side), &mut rng);
        game.apply(side, action).unwrap();
    }
    game
}

fn random_game(seed: u64, empties: usize) -> Othello {
    play(BySide([House::Random; 2]), seed, empties)
}

fn choice(level: u8, game: &Othello, seed: u64) -> Move {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    House::Level(level).choose::<Othello>(game, game.actions(game.to_move().unwrap()), &mut rng)
}

fn solve(position: Position) -> Option<(Move, i32)> {
    let best = Engine::with_memory(256).best(position, Effort::EXACT, &mut unwatched).unwrap()?;
    assert!(best.exact);
    Some((best.action, best.discs as i32))
}

/// Plain alpha-beta, with no table, ranking or shortcut to share a fault with the solver.
fn reference(position: Position, mut alpha: i32, beta: i32) -> i32 {
    if position.legal().len() == 0 && position.pass().legal().len() > 0 {
        return -reference(position.pass(), -beta, -alpha);
    }
    if position.legal().len() == 0 {
        return match (position.mover.count_ones() as i32, position.opponent.count_ones() as i32) {
            (own, other) if own > other => 64 - 2 * other,
            (own, other) if own < other => 2 * own - 64,
            _ => 0,
        };
    }
    for square in position.legal() {
        alpha = alpha.max(-reference(position.play_unchecked(square), -beta, -alpha));
        if alpha >= beta {
            break;
        }
    }
    alpha
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn exact_values_are_those_of_a_plain_search(seed: u64, empties in 0..=11usize, kilobytes in 0..64usize) {
        let (game, mut engine) = (random_game(seed, empties), Engine::with_memory(kilobytes));
        let position = game.position();
        // Estimates that are left in the table must not pass for results.
        engine.values(position, Effort { depth: 9, exact_from: 0 }, &mut unwatched).unwrap();
        let values = engine.values(position, Effort::EXACT, &mut unwatched).unwrap();
        prop_assert_eq!(values.len(), game.to_move().map_or(0, |side| game.actions(side).len()));
        for value in &values {
            let lead = -reference(position.after_unchecked(value.action), -65, 65);
            prop_assert_eq!((value.discs, value.exact), (lead as f32, true));
            let judged = engine.judge(position, value.action, Effort::EXACT, &mut unwatched).unwrap();
            prop_assert_eq!((judged.played, judged.best.discs), (*value, values[0].discs));
        }
        prop_assert_eq!(solve(position).map(|best| best.1), values.first().map(|best| best.discs as i32));
    }

    #[test]
    fn a_turned_board_is_worth_the_same_on_every_path(seed: u64, empties in 0..=60usize) {
        let (position, weights) = (random_game(seed, empties).position(), Weights::trained());
        let worth = rules::with_generator!(generator => weights.evaluate(generator, position));
        for image in position.images() {
            prop_assert_eq!(weights.evaluate(Portable, image), worth);
        }
    }

    #[test]
    fn upper_levels_lose_no_disc_in_their_endgame(
        seed: u64,
        (level, empties) in prop_oneof![Just((4, 8)), Just((5, 10)), Just((6, 10))],
    ) {
        let game = random_game(seed, empties);
        prop_assume!(game.to_move().is_some());
        let margin = |position| reference(position, -65, 65);
        let next = game.position().after_unchecked(choice(level, &game, seed));
        prop_assert_eq!(-margin(next), margin(game.position()));
    }
}

#[test]
fn empty_squares_count_for_the_winner_of_a_wipe_out() {
    assert_eq!(
        solve(Position { mover: 0b001, opponent: 0b010 }),
        Some(("c1".parse().unwrap(), 64))
    );
}

/// Sixteen squares are enough for every stage of the solver, the selective one included.
#[test]
fn a_longer_endgame_has_the_result_of_a_plain_search() {
    for seed in 0..3 {
        let position = play(BySide([House::Level(4); 2]), seed, 16).position();
        let (best, lead) = solve(position).unwrap();
        assert_eq!(reference(position, lead - 1, lead + 1), lead);
        assert!(reference(position.after_unchecked(best), -lead, 1 - lead) <= -lead);
    }
}

#[test]
fn the_evaluation_foresees_solved_endgames() {
    let miss = |seed| {
        let position = play(BySide([House::Level(4); 2]), seed, 14).position();
        let guess = Engine::with_memory(16).best(
            position,
            Effort { depth: 2, exact_from: 0 },
            &mut unwatched,
        );
        let lead = solve(position)?.1 as f32;
        Some([guess.unwrap()?.discs - lead, lead].map(f32::abs))
    };
    let misses: Vec<_> = (0..100).filter_map(miss).collect();
    let [off, even] = [0, 1].map(|way| misses.iter().map(|miss| miss[way]).sum::<f32>());
    assert!(off < even / 2.0, "it is off by {off} discs in all, and guessing a draw by {even}");
}

#[test]
fn a_watch_sees_progress_and_cancels() {
    let mut seen = Vec::new();
    let mut watch = |progress: Progress| {
        seen.push(progress.nodes);
        if seen.len() % 5 == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let mut engine = Engine::new();
    assert_eq!(engine.values(Position::START, Effort::EXACT, &mut watch), Err(Cancelled));
    let so_far = engine.best_so_far(Position::START, &mut watch);
    assert!(Position::START.legal().any(|square| so_far == Some(Move::Place(square))));
    assert!(seen.len() == 10 && seen[..5].is_sorted() && seen[4] > 0);
}

#[test]
fn each_level_wins_most_games_against_the_one_below() {
    for (level, games) in (1..=TOP).zip([200, 100, 100, 50, 30, 6]) {
        let below = if level > 1 { House::Level(level - 1) } else { House::Random };
        let is_won = |&seed: &u64| {
            let upper = Side::BOTH[seed as usize % 2];
            let houses =
                BySide::from_fn(|side| if side == upper { House::Level(level) } else { below });
            play(houses, seed, 0).winner() == Some(upper)
        };
        let wins = (0..games).filter(is_won).count() as u64;
        assert!(3 * wins >= 2 * games, "level {level} won {wins} of {games}");
    }
}

#[test]
fn a_seed_fixes_a_game_and_other_seeds_vary_it() {
    for level in 1..=TOP {
        let opening = |seed| play(BySide([House::Level(level); 2]), seed, 55).position();
        assert_eq!(opening(0), opening(0));
        // The four first moves are mirror images, so up to four would be no variety at all.
        let openings: HashSet<_> = (0..10).map(opening).collect();
        assert!(openings.len() >= 8, "level {level} has {} openings", openings.len());
    }
}

#[test]
fn every_level_passes_when_it_must() {
    let game = Othello::from_position(Position { mover: 0b010, opponent: 0b001 }, Side::First);
    for level in 1..=TOP {
        assert_eq!(choice(level, &game, 0), Move::Pass);
    }
}
