//! Tessella: its counts, worked examples, and the bitboards against plain loops.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rules::grid::{Cell, Cells};
use rules::tessella::{Capture, Move, Shape, Tessella};
use rules::{BySide, Game, NoOptions, Seed, Side};

fn start() -> Tessella {
    Tessella::start(&NoOptions {}, &Seed::default())
}

fn position(first: &str, second: &str) -> Tessella {
    let pieces = BySide::new(first, second)
        .map(|names| names.split(' ').map(|name| name.parse().unwrap()).collect());
    Tessella::from_pieces(pieces, Side::First).unwrap()
}

fn captures(game: &Tessella) -> Vec<String> {
    let lines = game.actions(Side::First).filter_map(|action| game.capture(action));
    lines.map(|Capture { support, from, to }| format!("{support} {from} {to}")).collect()
}

#[track_caller]
fn assert_refused(before: Tessella, action: &str, cause: &str) {
    let mut game = before;
    let why = game.apply(Side::First, action.parse().unwrap()).unwrap_err().to_string();
    assert!(why.contains(cause) && game == before, "{why}");
}

#[test]
fn the_board_and_the_counts_of_its_first_moves() {
    let rows =
        "    0    |   0.0   |  0...0  | 0.....0 |.........| X.....X |  X...X  |   X.X   |    X    ";
    assert_eq!(Tessella::rows(&start()).unwrap().join("|"), rows);
    let count =
        |shape| (!Cells::default()).into_iter().filter(|&c| Shape::of(c) == Some(shape)).count();
    assert_eq!([Shape::Octagon, Shape::Square].map(count), [25, 16]);
    assert_eq!([1, 2, 3, 4].map(|depth| start().perft(depth)), [21, 437, 10_136, 232_708]);
}

#[test]
fn only_the_front_piece_of_a_pair_shoots() {
    let mut game = position("e7 e5", "e2");
    assert_eq!(captures(&game), ["e7 e5 e2"]);
    assert_refused(game, "e7-e2", "in the way");
    let action = "E5-E2".parse().unwrap();
    let line = game.capture(action);
    game.apply(Side::First, action).unwrap();
    assert_eq!((game.scores().0, game.last_capture()), ([1, 0], line));
    let owners = ["e7", "e5", "e2"].map(|name| game.piece_at(name.parse().unwrap()));
    assert_eq!(owners, [Some(Side::First), None, Some(Side::First)]);
}

#[test]
fn an_enemy_splits_a_pair_and_a_friend_takes_over_its_shot() {
    assert_eq!(captures(&position("e7 e5", "e2 e6")), [""; 0]);
    assert_refused(position("e7 e5", "e2 e6"), "e5-e2", "behind it");
    assert_eq!(captures(&position("e7 e5 e4", "e2")), ["e5 e4 e2"]);
}

#[test]
fn a_diagonal_of_squares_carries_captures_but_no_steps() {
    let game = position("c6 d5", "f3");
    assert_eq!(captures(&game), ["c6 d5 f3"]);
    assert_refused(game, "d5-e4", "cannot step diagonally");
}

#[test]
fn a_bad_move_is_told_why() {
    for (action, cause) in [
        ("b6-a6", "off the board; write two of the board's cells as from-to"),
        ("p16-e5", "off the board"),
        ("e1-e2", "not start on a piece of yours; write from-to"),
        ("e9-d8", "ends on a piece of yours; write from-to"),
        ("e9-e7", "neighbouring"),
        ("e9-d7", "no row, column or diagonal"),
    ] {
        assert_refused(start(), action, cause);
    }
    for text in ["e5", "e5e2", "e5-", "e5-e2-e1", "4 4 1 4"] {
        assert!(text.parse::<Move>().unwrap_err().to_string().ends_with("such as e5-e2"));
    }
}

#[test]
fn a_side_without_a_move_loses() {
    let mut game = position("d2 f2 e3", "e1");
    game.apply(Side::First, "e3-e2".parse().unwrap()).unwrap();
    assert_eq!((game.to_move(), game.winner(), game.scores().0), (None, Some(Side::First), [0, 0]));
}

#[test]
fn after_200_plies_equal_captures_draw() {
    let mut game = start();
    for action in ["e9-e8", "e1-e2", "e8-e9", "e2-e1"].repeat(50) {
        game.apply(game.to_move().unwrap(), action.parse().unwrap()).unwrap();
    }
    assert_eq!((game.to_move(), game.winner()), (None, None));
}

/// Each legal move with its support, if it captures.
fn plain_moves(game: &Tessella, side: Side) -> HashSet<(Move, Option<Cell>)> {
    let mut moves = HashSet::new();
    for from in Cells::square(9).into_iter().filter(|&cell| game.piece_at(cell) == Some(side)) {
        let ray = |down: i32, right: i32| {
            (1..)
                .map(move |n| {
                    (i32::from(from.row()) + n * down, i32::from(from.column()) + n * right)
                })
                .take_while(|(row, column)| (row - 4).abs() + (column - 4).abs() <= 4)
                .map(|(row, column)| Cell::at(row as u8, column as u8).unwrap())
        };
        let first_piece = |down, right, owner| {
            let cell = ray(down, right).find(|&cell| game.piece_at(cell).is_some());
            cell.filter(|&cell| game.piece_at(cell) == Some(owner))
        };
        for (down, right) in (0..9).filter(|&n| n != 4).map(|n| (n / 3 - 1, n % 3 - 1)) {
            let may_step = (from.row() + from.column()) % 2 == 0 || down == 0 || right == 0;
            let step =
                ray(down, right).next().filter(|&to| may_step && game.piece_at(to).is_none());
            moves.extend(step.map(|to| (Move { from, to }, None)));
            let shot = first_piece(down, right, !side).zip(first_piece(-down, -right, side));
            moves.extend(shot.map(|(to, support)| (Move { from, to }, Some(support))));
        }
    }
    moves
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn the_bitboards_agree_with_plain_loops(picks in prop::collection::vec(any::<usize>(), 200)) {
        let (mut game, mut plies) = (start(), 0);
        while let Some(side) = game.to_move() {
            let plain = plain_moves(&game, side);
            let with_support = |action| (action, game.capture(action).map(|line| line.support));
            prop_assert_eq!(&game.actions(side).map(with_support).collect::<HashSet<_>>(), &plain);
            prop_assert_eq!(game.actions(side).len(), plain.len());
            let action = game.actions(side).nth(picks[plies] % plain.len()).unwrap();
            for other in Cells::square(10).into_iter().map(|to| Move { to, ..action }) {
                let is_legal = plain.iter().any(|&(legal, _)| legal == other);
                prop_assert_eq!({ game }.apply(side, other).is_ok(), is_legal);
            }
            game.apply(side, action).unwrap();
            plies += 1;
            let left = Cells::square(9).into_iter().filter(|&c| game.piece_at(c) == Some(!side));
            prop_assert_eq!(game.scores()[side], 7 - left.count() as u32);
        }
        prop_assert!(game.scores().0.contains(&4) || plies == 200);
    }
}
