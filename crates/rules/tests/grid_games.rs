//! TicTacToe, Trap Gomoku and XGame: worked examples, and the bitboards against plain loops.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rules::grid::{Cell, Cells};
use rules::tictactoe::TicTacToe;
use rules::trap_gomoku::{Options, TrapGomoku};
use rules::xgame::XGame;
use rules::{BySide, Game, Seed, Side};

fn start<G: Game>(options: &str) -> G {
    G::start(&serde_json::from_str(options).unwrap(), &Seed::default())
}

fn play<G: Game>(game: &mut G, moves: &str) {
    for action in moves.split_whitespace() {
        game.apply(game.to_move().unwrap(), action.parse().unwrap()).unwrap();
    }
}

fn after<G: Game>(options: &str, moves: &str) -> G {
    let mut game = start(options);
    play(&mut game, moves);
    game
}

fn names(cells: impl IntoIterator<Item = Cell>) -> String {
    cells.into_iter().map(|cell| cell.to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_cell_reads_back_and_nothing_else_is_a_cell() {
    for cell in !Cells::default() {
        assert_eq!(cell.to_string().parse(), Ok(cell));
        assert_eq!(cell.to_string().to_uppercase().parse(), Ok(cell));
    }
    for text in ["", "a", "a0", "a01", "a17", "q1", "1a", "a+1", "1 1", "é1", "a100", "pass"] {
        assert!(text.parse::<Cell>().unwrap_err().to_string().ends_with("such as b2"), "{text}");
    }
}

#[test]
fn a_refused_cell_shows_the_range_and_changes_nothing() {
    fn check<G: Game<Action = Cell> + PartialEq>(off_board: [&str; 2], range: &str) {
        let before: G = after("{}", "b2");
        for (text, cause) in [(off_board[0], "off"), (off_board[1], "off"), ("b2", "taken")] {
            let mut game = before.clone();
            let why = game.apply(Side::Second, text.parse().unwrap()).unwrap_err().to_string();
            assert!(why.contains(cause) && why.ends_with(range) && game == before, "{why}");
        }
    }
    check::<TicTacToe>(["d1", "a4"], "a1 to c3");
    check::<TrapGomoku>(["p1", "a16"], "a1 to o15");
    check::<XGame>(["k1", "a11"], "a1 to j10");
}

#[test]
fn tictactoe_has_255_168_games() {
    fn count(game: TicTacToe, by_score: &mut [u32; 3]) {
        let Some(side) = game.to_move() else {
            let line = game.winning_line().map(|line| line.cells().len());
            assert_eq!(line, game.winner().map(|_| 3));
            let scores = [[1, 0], [0, 1], [0, 0]];
            by_score[scores.iter().position(|&scores| scores == game.scores().0).unwrap()] += 1;
            return;
        };
        for cell in game.actions(side) {
            let mut next = game;
            next.apply(side, cell).unwrap();
            count(next, by_score);
        }
    }
    let mut by_score = [0; 3];
    count(start("{}"), &mut by_score);
    assert_eq!(by_score, [131_184, 77_904, 46_080]);
    assert_eq!(start::<TicTacToe>("{}").perft(9), 255_168);
}

#[test]
fn a_trap_breaks_a_line_and_swallows_a_stone() {
    let mut game: TrapGomoku = after(r#"{"traps":["c1"]}"#, "a1 a9 b1 c9 d1 e9 e1 g9 f1 i9");
    let rows = TrapGomoku::rows(&game).unwrap();
    assert_eq!((&rows[0][..7], game.scores().0), ("XX#XXX.", [3, 1]));
    play(&mut game, "c1");
    assert_eq!((TrapGomoku::rows(&game), game.to_move()), (Some(rows), Some(Side::Second)));
    assert_eq!((game.scores().0, game.winning_line()), ([3, 1], None));
}

#[test]
fn six_in_a_line_win_and_score_five() {
    let game: TrapGomoku = after("{}", "a1 a9 b1 c9 c1 e9 e1 g9 f1 i9 d1");
    assert_eq!((game.to_move(), game.winner()), (None, Some(Side::First)));
    assert_eq!(game.scores().0, [5, 1]);
    assert_eq!(names(game.winning_line().unwrap().cells()), "a1 b1 c1 d1 e1 f1");
}

/// Fills a board whose longest lines are 2, but for the cells that are given to the other side.
fn full_board(swapped: &str) -> TrapGomoku {
    let mut game: TrapGomoku =
        start(r#"{"traps":["o15","n15","m15","l15","k15","j15","i15","h15","g15","f15"]}"#);
    let owner = |cell: Cell| {
        let is_swapped = swapped.split(' ').any(|name| name == cell.to_string());
        Side::BOTH[usize::from(cell.row() + cell.column() / 2 + u8::from(is_swapped)) % 2]
    };
    while let Some(side) = game.to_move() {
        let own = game.actions(side).find(|&c| owner(c) == side && !game.traps().contains(c));
        game.apply(side, own.unwrap_or("o15".parse().unwrap())).unwrap();
    }
    assert_eq!((game.stones(Side::First) | game.stones(Side::Second)).len(), 215);
    game
}

#[test]
fn on_a_full_board_the_longer_line_wins() {
    for (swapped, scores, winner) in [
        ("o1 a1 b1", [3, 4], Some(Side::Second)),
        ("a1 b1 a2 b2", [4, 4], None),
        ("a1 b1 a2 b2 a7 b7", [4, 4], None),
    ] {
        let game = full_board(swapped);
        assert_eq!((game.scores().0, game.winner()), (scores, winner), "{swapped}");
        assert_eq!(game.winning_line().is_some(), winner.is_some());
    }
}

#[test]
fn moves_on_traps_count_towards_the_225_plies() {
    let mut game: TrapGomoku = after(r#"{"traps":["h8"]}"#, &"h8 ".repeat(224));
    assert_eq!(game.scores().0, [0, 0]);
    play(&mut game, "a1");
    assert_eq!((game.to_move(), game.scores().0), (None, [1, 0]));
}

#[test]
fn ten_to_fifteen_traps_are_drawn_anywhere_on_the_board() {
    let (mut counts, mut seen) = ([0; 16], Cells::default());
    for number in 0..=255 {
        let options = TrapGomoku::draw_options(&Seed([number; 32]));
        let written = serde_json::to_string(&options).unwrap();
        assert_eq!(serde_json::from_str::<Options>(&written).unwrap(), options);
        counts[options.traps().len() as usize] += 1;
        seen = seen | options.traps();
    }
    assert!(counts[..10] == [0; 10] && counts[10..].iter().all(|&n| n > 25), "{counts:?}");
    assert_eq!(seen, Cells::square(15));
}

#[test]
fn bad_traps_are_refused() {
    let many: Vec<_> = Cells::square(4).into_iter().map(|cell| cell.to_string()).collect();
    for (options, cause) in [
        (r#"{"traps":["p1"]}"#, r#"from a1 to o15, not "p1""#),
        (r#"{"trap":["a1"]}"#, "unknown field `trap`"),
        (&serde_json::json!({ "traps": many }).to_string(), "up to 15 traps, not 16"),
    ] {
        let why = serde_json::from_str::<Options>(options).unwrap_err().to_string();
        assert!(why.contains(cause), "{why}");
    }
}

#[test]
fn an_x_is_a_centre_and_its_four_diagonal_neighbours() {
    for (moves, centres) in [
        ("a1 b1 c1 a2 b2 c2 a3 b3 c3", "b2"),
        ("a1 a9 c1 b9 e1 c9 b2 d9 d2 e9 a3 f9 c3 g9 e3", "b2 d2"),
        ("a1 c3 c1 a9 b2 b9 a3", ""),
    ] {
        let game: XGame = after("{}", moves);
        assert_eq!(names(game.patterns(Side::First)), centres);
        assert_eq!(game.scores().0, [centres.split_whitespace().count() as u32, 0]);
    }
}

/// Plays the picks, and after each move compares rows, legal moves and scores with a plain array's.
/// `score` is given a test for a side's stones. Returns the finished game and its length.
fn compare<G: Game<Action = Cell, View = G>>(
    mut game: G,
    picks: &[usize],
    score: impl Fn(&dyn Fn(i32, i32) -> bool) -> u32,
) -> (G, usize) {
    let mut rows: Vec<Vec<char>> =
        G::rows(&game).unwrap().iter().map(|row| row.chars().collect()).collect();
    for (ply, (pick, side)) in picks.iter().zip(Side::BOTH.into_iter().cycle()).enumerate() {
        assert_eq!(game.to_move(), Some(side));
        let size = rows.len();
        let legal: Vec<_> = (0..size * size)
            .map(|place| (place / size, place % size))
            .filter(|&(row, column)| ".#".contains(rows[row][column]))
            .collect();
        assert!(game.actions(side).map(|c| (c.row().into(), c.column().into())).eq(legal.clone()));
        let (row, column) = legal[pick % legal.len()];
        game.apply(side, game.actions(side).nth(pick % legal.len()).unwrap()).unwrap();
        if rows[row][column] == '.' {
            rows[row][column] = side.mark();
        }
        assert_eq!(G::rows(&game).unwrap(), rows.iter().map(String::from_iter).collect::<Vec<_>>());
        let at = |row: i32, column: i32| rows.get(row as usize)?.get(column as usize).copied();
        let scores =
            BySide::from_fn(|side| score(&|row, column| at(row, column) == Some(side.mark())));
        assert_eq!(game.scores(), scores);
        if game.to_move().is_none() {
            return (game, ply + 1);
        }
    }
    panic!("the game did not end");
}

fn places() -> impl Iterator<Item = (i32, i32)> {
    (0..225).map(|place| (place / 15, place % 15))
}

fn longest_line(is_own: &dyn Fn(i32, i32) -> bool) -> u32 {
    let lengths =
        places().filter(|&(row, column)| is_own(row, column)).flat_map(|(row, column)| {
            [(0, 1), (1, 0), (1, 1), (1, -1)].map(|(down, right)| {
                (0..5).take_while(|n| is_own(row + n * down, column + n * right)).count() as u32
            })
        });
    lengths.max().unwrap_or(0)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn trap_gomoku_agrees_with_plain_loops(seed: [u8; 32], picks in prop::collection::vec(any::<usize>(), 225)) {
        let game = TrapGomoku::start(&TrapGomoku::draw_options(&Seed(seed)), &Seed::default());
        let (game, _) = compare(game, &picks, longest_line);
        if let Some(line) = game.winning_line() {
            let winner = game.winner().unwrap();
            prop_assert!(line.cells().all(|cell| game.stone_at(cell) == Some(winner)));
            prop_assert_eq!(line.cells().len().min(5) as u32, game.scores()[winner]);
        }
    }

    #[test]
    fn xgame_agrees_with_plain_loops(picks in prop::collection::vec(any::<usize>(), 100)) {
        let (_, plies) = compare(start::<XGame>("{}"), &picks, |is_own| {
            let parts = [(0, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)];
            places().filter(|(r, c)| parts.iter().all(|(down, right)| is_own(r + down, c + right))).count() as u32
        });
        prop_assert_eq!(plies, 100);
    }

    #[test]
    fn tictactoe_agrees_with_plain_loops(picks: [usize; 9]) {
        compare(start::<TicTacToe>("{}"), &picks, |is_own| (longest_line(is_own) == 3).into());
    }
}
