use std::collections::HashSet;
use std::path::Path;

use engine::othello::{Solution, solve};
use engine::{House, Searched};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rules::othello::{Move, Othello, Position};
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

fn after(position: Position, action: Move) -> Position {
    match action {
        Move::Place(square) => position.play_unchecked(square),
        Move::Pass => position.pass(),
    }
}

fn minimax(position: Position) -> i32 {
    if let Some(best) = position.legal().map(|at| -minimax(position.play_unchecked(at))).max() {
        return best;
    }
    if position.pass().legal().len() > 0 {
        return -minimax(position.pass());
    }
    match (position.mover.count_ones() as i32, position.opponent.count_ones() as i32) {
        (own, other) if own > other => 64 - 2 * other,
        (own, other) if own < other => 2 * own - 64,
        _ => 0,
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_solver_agrees_with_minimax(seed: u64, empties in 0..=9usize) {
        let game = random_game(seed, empties);
        let Solution { best, margin } = solve(game.position(), u64::MAX).unwrap();
        prop_assert_eq!(margin, minimax(game.position()));
        prop_assert_eq!(best.is_some(), game.to_move().is_some());
        if let Some((best, side)) = best.zip(game.to_move()) {
            prop_assert!(game.actions(side).any(|action| action == best));
            prop_assert_eq!(-minimax(after(game.position(), best)), margin);
        }
    }

    #[test]
    fn upper_levels_lose_no_disc_in_their_endgame(
        seed: u64,
        (level, empties) in prop_oneof![Just((4, 8)), Just((5, 11)), Just((6, 11))],
    ) {
        let game = random_game(seed, empties);
        prop_assume!(game.to_move().is_some());
        let margin = |position| solve(position, u64::MAX).unwrap().margin;
        let next = after(game.position(), choice(level, &game, seed));
        prop_assert_eq!(-margin(next), margin(game.position()));
    }
}

#[test]
fn empty_squares_count_for_the_winner_of_a_wipe_out() {
    let solution = solve(Position { mover: 0b001, opponent: 0b010 }, u64::MAX).unwrap();
    assert_eq!(solution, Solution { best: "c1".parse().ok(), margin: 64 });
}

#[test]
fn the_solver_gives_up_when_its_nodes_are_spent() {
    assert_eq!(solve(Position::START, 100_000), None);
}

#[test]
fn the_solver_and_the_top_level_find_the_published_fforum_answers() {
    let Some(data) = std::env::var_os("OUTFLANK_TEST_DATA") else {
        return eprintln!("skipped: OUTFLANK_TEST_DATA is not set");
    };
    let problems = std::fs::read_to_string(Path::new(&data).join("fforum-1-19.obf")).unwrap();
    assert_eq!(problems.lines().count(), 19);
    for line in problems.lines() {
        let (cells, mover) = (&line.as_bytes()[..64], line.as_bytes()[65]);
        let discs = |mark| (0..64).map(|at| u64::from(cells[at] == mark) << at).sum();
        let other = if mover == b'X' { b'O' } else { b'X' };
        let position = Position { mover: discs(mover), opponent: discs(other) };
        let published: Vec<(Move, i32)> = line
            .split(';')
            .filter_map(|field| field.trim().split_once(':'))
            .map(|(action, margin)| (action.parse().unwrap(), margin.parse().unwrap()))
            .collect();

        let Solution { best, margin } = solve(position, u64::MAX).unwrap();
        assert_eq!(margin, published[0].1, "{line}");
        assert!(published.contains(&(best.unwrap(), margin)), "{line}");
        let played = choice(TOP, &Othello::from_position(position, Side::First), 0);
        assert!(published.contains(&(played, margin)), "{line}");
    }
}

#[test]
fn each_level_wins_most_games_against_the_one_below() {
    for (level, games) in (1..=TOP).zip([200, 100, 100, 50, 18, 3]) {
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
