//! Every path of the move generator, and perft, against a plain walk over an array.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rules::othello::{Generator, Othello, Portable, Position, Square, Squares};
use rules::{Game, Side};

fn naive_flips(position: Position, square: Square) -> u64 {
    let mut board = [['.'; 10]; 10];
    for (discs, mark) in [(position.mover, 'm'), (position.opponent, 'o')] {
        for at in Squares(discs) {
            board[usize::from(at.row()) + 1][usize::from(at.column()) + 1] = mark;
        }
    }
    let mut flips = 0;
    for (down, right) in [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)] {
        let (mut row, mut column) = (i32::from(square.row()), i32::from(square.column()));
        let mut run = 0;
        loop {
            (row, column) = (row + down, column + right);
            match board[(row + 1) as usize][(column + 1) as usize] {
                'o' => run |= 1 << (8 * row + column),
                'm' => break flips |= run,
                _ => break,
            }
        }
    }
    flips
}

fn naive_moves(position: Position) -> Vec<(Square, Position)> {
    let play = |square: Square| {
        let flips = naive_flips(position, square);
        let (mover, opponent) = (position.opponent & !flips, position.mover | flips | square.bit());
        (flips != 0).then_some((square, Position { mover, opponent }))
    };
    position.empty().filter_map(play).collect()
}

fn naive_perft(position: Position, depth: u32) -> u64 {
    if depth == 0 {
        return 1;
    }
    match naive_moves(position).as_slice() {
        [] if naive_moves(position.pass()).is_empty() => 1,
        [] => naive_perft(position.pass(), depth - 1),
        moves => moves.iter().map(|&(_, next)| naive_perft(next, depth - 1)).sum(),
    }
}

fn check_path(generator: impl Generator, position: Position) {
    for square in position.empty() {
        assert_eq!(generator.flips(position, square).0, naive_flips(position, square), "{square}");
    }
    let play = |square| (square, generator.play_unchecked(position, square));
    assert_eq!(generator.legal(position).map(play).collect::<Vec<_>>(), naive_moves(position));
}

fn check_every_path(position: Position) {
    check_path(Portable, position);
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = rules::othello::Avx2::detect() {
        check_path(avx2, position);
    }
}

/// Sets from half the board down to a few squares.
fn squares() -> impl Strategy<Value = u64> {
    prop::collection::vec(any::<u64>(), 1..=4)
        .prop_map(|words| words.into_iter().fold(u64::MAX, |all, word| all & word))
}

/// Mostly unreachable ones: few discs of the mover's make the long runs and passes that play lacks.
fn positions() -> impl Strategy<Value = Position> {
    (squares(), squares(), any::<bool>()).prop_map(|(empty, own, swap)| {
        let position = Position { mover: own & !empty, opponent: !own & !empty };
        if swap { position.pass() } else { position }
    })
}

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn every_path_agrees_with_a_walk_over_an_array(position in positions()) {
        check_every_path(position);
    }

    #[test]
    fn skipping_moves_is_the_same_as_stepping_over_them(position in positions(), n in 0..20usize) {
        let mut moves = Othello::from_position(position, Side::First).actions(Side::First);
        let all: Vec<_> = moves.clone().collect();
        prop_assert_eq!(moves.nth(n), all.get(n).copied());
        prop_assert_eq!(moves.collect::<Vec<_>>(), all.get(n + 1..).unwrap_or_default());
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn perft_agrees_with_a_naive_count(position in positions(), depth in 0..=4u32) {
        let game = Othello::from_position(position, Side::First);
        prop_assert_eq!(game.perft(depth), naive_perft(position, depth));
    }
}

#[test]
fn every_path_flips_the_longest_runs_from_every_square() {
    const RIM: u64 = 0xff81_8181_8181_81ff;
    for hole in Squares::ALL {
        check_every_path(Position { mover: RIM & !hole.bit(), opponent: !RIM & !hole.bit() });
        check_every_path(Position { mover: 0, opponent: !hole.bit() });
    }
}

#[test]
fn perft_from_the_start_agrees_with_a_naive_count() {
    for depth in 0..=7 {
        assert_eq!(Othello::default().perft(depth), naive_perft(Position::START, depth));
    }
}

#[test]
fn perft_matches_the_published_counts() {
    let Some(data) = std::env::var_os("OUTFLANK_TEST_DATA") else {
        return eprintln!("skipped: OUTFLANK_TEST_DATA is not set");
    };
    let table = std::fs::read_to_string(Path::new(&data).join("perft.txt")).unwrap();
    let mut rows = table.lines().filter(|line| !line.starts_with('#'));
    // Passes and early ends begin at depth 9; beyond 11 a count takes seconds.
    for depth in 1..=11 {
        let row = rows.next().unwrap();
        assert!(row.starts_with(&format!("{depth} {} ", Othello::default().perft(depth))), "{row}");
    }
}
