//! Othello records in every format, as people and programs write them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rules::othello::records::{BadFile, Claim, Ending, Forfeit, Record, Records, is_wthor};
use rules::othello::{Move, Othello};
use rules::{BySide, Game, Side};

/// Black takes every disc: 13-0.
const WIPE_OUT: &str = "d3 c3 b3 d2 e1 d6 d7 e3 f4";
/// Black has no move after these.
const BEFORE_A_PASS: &str = "d3 c3 b3 b2 f5 a3 a1 c1";
const START: &str =
    "BO[8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *]";

/// Each game's moves, or its error.
fn summary(records: Records) -> Vec<String> {
    let moves = |game: Record| game.moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ");
    records.map(|read| read.map_or_else(|bad| bad.to_string(), moves)).collect()
}

fn read(text: &str) -> Vec<String> {
    summary(Records::from_text(text).unwrap())
}

fn only(text: &str) -> Record {
    let games: Vec<_> = Records::from_text(text).unwrap().map(Result::unwrap).collect();
    <[Record; 1]>::try_from(games).map(|[game]| game).unwrap()
}

fn ggf(properties: &str, moves: &str) -> String {
    let colours = ["B", "W"].into_iter().cycle();
    let moves =
        colours.zip(moves.split_whitespace()).map(|(side, it)| format!("{side}[{it}//0.5]"));
    format!("(;GM[Othello]{properties}{};)", moves.collect::<String>())
}

fn wthor(games: &[(u8, Vec<Move>)]) -> Vec<u8> {
    let mut file = vec![20, 24, 1, 1, games.len() as u8, 0, 0, 0, 0, 0, 0xe8, 7, 8, 0, 22, 0];
    for (score, moves) in games {
        let codes = moves.iter().filter_map(|action| match action {
            Move::Place(square) => Some(10 * (square.row() + 1) + square.column() + 1),
            Move::Pass => None,
        });
        file.extend([1, 0, 44, 1, 7, 0, *score, 0]);
        file.extend(codes.chain(std::iter::repeat(0)).take(60));
    }
    file
}

#[test]
fn a_transcript_reads_the_same_however_it_is_typed() {
    for text in [
        "f5d6c3d3c4",
        "F5d6C3d3C4\r\n\r\n",
        "\u{feff}  f5 d6\tc3\u{a0}d3\u{3000}c4 ",
        "f5, d6; c3，d3、c4.",
        "f5-d6-c3 → d3 – c4",
        "1. f5 d6 2. c3 d3 3. c4",
        "1.f52.d63.c34.d35.c4",
        "1) F5\n2) D6\n3) C3\n4) D3\n5) C4",
        "1. f5 d6\r2. c3 d3\r3. c4\r",
        "1. f5 d6\n\n2. c3 d3\n\n3. c4",
        "1. Black: f5\n1... White: d6\n2 c3 d3 3 c4",
        "f5\nd6\nc3\nd3\nc4",
        "f5d6\n\nc3d3c4",
        "# the tiger\nGame 1:\nf5! d6?! {the usual} c3 d3 c4 *",
        r#"["f5","d6","c3","d3","c4"]"#,
        "[f5 d6 c3 d3 c4]",
        "```text\nf5d6c3d3c4\n```",
        "```f5d6c3d3c4```",
    ] {
        assert_eq!(read(text), ["f5 d6 c3 d3 c4"], "{text:?}");
    }
}

#[test]
fn a_pass_may_be_written_or_not() {
    let (glued, moves) = (BEFORE_A_PASS.replace(' ', ""), format!("{BEFORE_A_PASS} pass"));
    for pass in ["", "pass", "PA", "ps", "--", " Pass ", "\npass\n", " (black passes) "] {
        assert_eq!(read(&format!("{glued}{pass}e3")), [format!("{moves} e3")], "{pass:?}");
        assert_eq!(read(&format!("{glued}{pass}")), [&*moves], "{pass:?}");
    }
    assert_eq!(read(&format!("{WIPE_OUT} pass\npass")), [WIPE_OUT]);
}

#[test]
fn a_fault_names_the_game_the_line_and_the_move() {
    for (text, fault) in [
        ("f5d6a1", "line 1: move 3: a1 is not legal for black: it outflanks no disc"),
        ("f5\r\nd6\r\nf5\r\nd3", "line 3: move 3: f5 is not legal for black: the square is taken"),
        ("1. f5 d6\r2. c4 c4\r3. c3", "line 2: move 4: c4 is not legal for white: the square is"),
        ("f5 d6\nc3 d3\nc4 f9\nc5 b3", "line 3: move 6: \"f9\" is not a move"),
        ("f5 pass", "line 1: move 2: pass is not legal for white: a side that has a move may not"),
        ("f5z9c3d3", "line 1: move 2: \"z9\" is not a move"),
        ("f5 d66", "line 1: move 2: \"d66\" is not a move"),
        ("f5d6c", "line 1: move 3: \"c\" is not a move"),
        ("Paris", "line 1: move 1: \"Paris\" is not a move"),
        ("f5 {hm", "line 1: a comment or variation is never closed"),
        (&format!("{WIPE_OUT} a1"), "line 1: move 10: a1 is not legal: the game is over"),
        (&format!("{BEFORE_A_PASS} pass pass"), "line 1: move 9: pass is not legal for white"),
    ] {
        let games = read(text);
        assert!(games.len() == 1 && games[0].starts_with(&format!("game 1, {fault}")), "{games:?}");
    }
}

#[test]
fn games_are_told_apart_with_or_without_blank_lines() {
    for text in [
        "f5d6c3\nf5f6e6\nd3c3c4",
        "f5\nd6\nc3\n\nf5\nf6\ne6\n\nd3\nc3\nc4",
        "1. f5 d6\n2. c3\n1. f5 f6\n2. e6\n1. d3 c3\n2. c4",
        "1. f5d6c3\n2. f5f6e6\n3. d3c3c4",
        "f5 d6\nc3\nf5 f6\ne6\n\nd3 c3\nc4",
    ] {
        assert_eq!(read(text), ["f5 d6 c3", "f5 f6 e6", "d3 c3 c4"], "{text:?}");
    }
    assert_eq!(read("f5d6\n\nc4"), ["f5 d6", "c4"]);
    assert_eq!(read("f5d6\nc4"), ["f5 d6 c4"]);
    assert_eq!(read("f5f6\nf5d6\nc4"), ["f5 f6", "f5 d6", "c4"]);
}

#[test]
fn the_games_around_bad_ones_are_still_read() {
    let games = read("f5d6c3\nf5a1\nf5h8\nno game\nf5f6\na1a2\nf5");
    let starts = ["f5 d6 c3", "game 2,", "game 3,", "game 4,", "f5 f6", "game 6, line 6", "f5"];
    assert_eq!(games.len(), starts.len(), "{games:?}");
    assert!(games.iter().zip(starts).all(|(game, start)| game.starts_with(start)), "{games:?}");
}

#[test]
fn a_result_may_count_the_empty_squares_or_not() {
    let wrong = |result: &str| {
        let after_the_moves = only(&format!("{WIPE_OUT}\n{result}")).wrong_result();
        assert_eq!(
            only(&format!("[Result \"{result}\"] {WIPE_OUT}")).wrong_result(),
            after_the_moves
        );
        after_the_moves.map(|claim| claim.to_string())
    };
    assert_eq!(["64-0", "13-0", "13 – 0", "1-0", "*"].map(wrong), [const { None }; 5]);
    assert_eq!(
        ["0-64", "14-0", "0-1", "1/2-1/2"].map(|result| wrong(result).unwrap()),
        ["0-64", "14-0", "a win for white", "a draw"]
    );
    assert!(Claim::Scores(BySide::new(32, 32)).agrees_with(BySide::new(31, 31)));
    assert!(Claim::Black(20).agrees_with(BySide::new(20, 41)));
    assert!(!Claim::Black(23).agrees_with(BySide::new(20, 41)));
    assert!(only(&format!("[Result \"64-0\"] {WIPE_OUT} 0-1")).wrong_result().is_some());
}

#[test]
fn an_unfinished_games_result_is_kept_but_not_judged() {
    let game = only("[Result \"12-52\"]\n1. f5 d6");
    assert_eq!((game.ending, game.wrong_result()), (Ending::Unfinished, None));
    assert_eq!(game.unconfirmed, Some(Claim::Scores(BySide::new(12, 52))));
}

#[test]
fn pgn_has_names_comments_and_variations() {
    let game = only(
        "% exported\n[Event \"Open [A]\"][White “Zoë”]\n[Black \"A \\\"B\\\" C\" ]\n\n\
         1. f5 {a comment\n[%clk 0:05] over lines} d6 $1 (1... f6 {:)} (1... f4)) ; c5\n2. c3 *",
    );
    assert_eq!(game.players.0, [Some("A \"B\" C".into()), Some("Zoë".into())]);
    assert_eq!(game.moves.len(), 3);
}

#[test]
fn a_bad_pgn_game_ends_at_the_next_tags() {
    let text = "[Event \"a\"]\nf5 {oops\n[Event \"b\"]\n\n[Event \"c\"]\n[FEN \"8/8\"]\nf5\n\
                [Event \"d\"]\n[Result \"won\"]\nf5\n[Event \"e\"]\nf5 d6";
    assert_eq!(
        read(text),
        [
            "game 1, line 2: a comment or variation is never closed",
            "",
            "game 3, line 6: a position set up by a FEN tag is not supported",
            "game 4, line 9: the Result tag is not like 33-31, 1-0 or *",
            "f5 d6",
        ]
    );
}

#[test]
fn a_damaged_tag_spoils_only_its_own_game() {
    let game = |black| format!("[Event \"a\"]\n[Black {black}\n[White \"b\"]\n1. f5 d6\n\n");
    assert_eq!(
        read(&(game("\"a") + &game("\"a\"]"))),
        ["game 1, line 2: a tag is not like [Name \"value\"]", "f5 d6"]
    );
}

#[test]
fn ggf_results_are_margins_or_forfeits() {
    let end = |result: &str, moves| {
        let game = only(&ggf(&format!("RE[{result}]{START}"), moves));
        (game.ending, game.wrong_result())
    };
    let won = Ending::PlayedOut { winner: Some(Side::First) };
    let forfeit = |winner, by| (Ending::Forfeit { winner, by }, None);
    assert_eq!(end("+64.000", WIPE_OUT), (won, None));
    assert_eq!(end("13", WIPE_OUT), (won, None));
    assert_eq!(end("-2.00", WIPE_OUT), (won, Some(Claim::Margin(-2))));
    assert_eq!(end("-2.00:t", WIPE_OUT), forfeit(Side::Second, Forfeit::Timeout));
    assert_eq!(end("+64.00:r", "f5"), forfeit(Side::First, Forfeit::Resignation));
    assert_eq!(end("?", "f5"), (Ending::Unfinished, None));
    assert_eq!(only(&ggf("RE[+62.50]KM[1.50]", WIPE_OUT)).wrong_result(), None);
}

#[test]
fn ggf_may_set_up_a_position() {
    let game = only(&format!("(;BO[8 O*{} *]\n B[PA] W[C1/1.0/2] ;)", "-".repeat(62)));
    assert_eq!(game.moves, [Move::Pass, "c1".parse().unwrap()]);
    assert_eq!((game.start.scores().0, game.end.scores().0), ([1, 1], [0, 3]));
}

#[test]
fn a_bad_ggf_record_ends_at_the_next() {
    let good = ggf("", "f5 d6");
    for (bad, fault) in [
        ("(;B[f5]B[d6];)", "move 2: d6 is not legal for black: it is the other side's turn"),
        ("(;B[f5]W[j9//1];)", "move 2: \"j9\" is not a move"),
        ("(;B[f5]W[d", "the record breaks off"),
        ("GM[Othello]B[f5];)", "the record does not open"),
        ("(;GM[Amazons];)", "GM names a game other"),
        ("(;TY[8a];)", "anti-Othello"),
        ("(;BO[10 ---- *];)", "BO is not 8"),
        ("(;RE[B+2];)", "RE is not"),
    ] {
        let games = read(&format!("1 {good}\n2 {bad}\n{good}"));
        assert_eq!([&games[0], &games[2]], ["f5 d6"; 2]);
        assert!(games[1].starts_with(&format!("game 2, line 2: {fault}")), "{games:?}");
    }
}

#[test]
fn wthor_damage_is_named() {
    let moves = only(WIPE_OUT).moves;
    let file = wthor(&[(64, moves.clone()), (0, moves)]);
    let games: Vec<_> = Records::from_wthor(&file).unwrap().map(Result::unwrap).collect();
    assert_eq!(games[0].players.0, [Some("#300".into()), Some("#7".into())]);
    assert_eq!([games[0].wrong_result(), games[1].wrong_result()], [None, Some(Claim::Black(0))]);

    for length in [16 + 68, file.len() - 1] {
        let games = summary(Records::from_wthor(&file[..length]).unwrap());
        assert_eq!(games, [WIPE_OUT, "game 2: the file is cut short here"]);
    }
    let changed = |at: usize, byte| {
        let mut file = file.clone();
        file[at] = byte;
        Records::from_wthor(&file).map(summary)
    };
    let games = changed(16 + 8 + 1, 99).unwrap();
    assert!(games[0].starts_with("game 1: move 2: \"99\" is not a move") && games[1] == WIPE_OUT);
    assert_eq!(changed(12, 10), Err(BadFile::BoardSize(10)));
    assert_eq!(changed(13, 1), Err(BadFile::NotGames));
    assert_eq!(Records::from_wthor(&file[..9]).err(), Some(BadFile::NoHeader));
}

/// A game of random moves, played out or stopped after at least ten.
fn game() -> impl Strategy<Value = (Vec<Move>, Othello)> {
    prop::collection::vec(any::<usize>(), 10..130).prop_map(|choices| {
        let (mut game, mut moves, mut choices) = (Othello::default(), vec![], choices.into_iter());
        while let Some(side) = game.to_move() {
            let mut actions = game.actions(side);
            let chosen = || choices.next().and_then(|choice| actions.nth(choice % actions.len()));
            let Some(action) = game.forced().or_else(chosen) else { break };
            game.apply(side, action).unwrap();
            moves.push(action);
        }
        (moves, game)
    })
}

fn written(moves: &[Move], passes: bool) -> Vec<String> {
    moves.iter().filter(|&&action| passes || action != Move::Pass).map(Move::to_string).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn games_read_back_from_every_format(
        games in prop::collection::vec(game(), 1..5),
        passes: bool,
        width in 1..30_usize,
        space in prop::sample::select(&["", " ", ", "][..]),
        newline in prop::sample::select(&["\n", "\r\n", "\r"][..]),
    ) {
        let file = |write: &dyn Fn(&[Move], &Othello) -> String, between: &str| {
            let games: Vec<_> = games.iter().map(|(moves, end)| write(moves, end)).collect();
            games.join(between).replace('\n', newline)
        };
        let wrapped = |moves: &[Move], numbered: bool| {
            let moves = written(moves, passes);
            let lines = moves.chunks(width).zip(1..).map(|(line, number)| {
                let number = if numbered { format!("{number}. ") } else { String::new() };
                number + &line.join(space)
            });
            lines.collect::<Vec<_>>().join("\n")
        };
        let pgn = |moves: &[Move], end: &Othello| {
            let [black, white] = end.scores().0;
            format!("[Result \"{black}-{white}\"]\n{}", wrapped(moves, true).to_uppercase())
        };
        let texts = [
            file(&|moves, _| written(moves, passes).join(space), "\n"),
            file(&|moves, _| wrapped(moves, false), "\n\n"),
            file(&|moves, _| wrapped(moves, true), "\n"),
            file(&pgn, "\n\n"),
            file(&|moves, _| ggf(START, &written(moves, true).join(" ")), "\n"),
        ];
        let scored = games.iter().map(|(moves, end)| (end.scores().0[0] as u8, moves.clone()));
        let binary = wthor(&scored.collect::<Vec<_>>());
        prop_assert!(is_wthor(&binary) && !texts.iter().any(|text| is_wthor(text.as_bytes())));

        let files = texts.iter().map(|text| Records::from_text(text));
        for (format, records) in files.chain([Records::from_wthor(&binary)]).enumerate() {
            let read: Vec<_> = records.unwrap().collect::<Result<_, _>>().unwrap();
            prop_assert!(read.iter().all(|game| game.wrong_result().is_none()));
            let read: Vec<_> = read.into_iter().map(|game| (game.moves, game.end)).collect();
            prop_assert_eq!(&read, &games, "format {}", format);
        }
    }

    #[test]
    fn one_bad_move_spoils_only_its_game(games in [game(), game(), game()], at in 1..9_usize) {
        let mut lines = games.each_ref().map(|(moves, _)| written(moves, false));
        lines[1][at] = "d4".into();
        let read = read(&lines.map(|line| line.concat()).join("\n"));
        prop_assert_eq!(read.len(), 3);
        let [first, _, last] = games.map(|(moves, _)| written(&moves, true).join(" "));
        prop_assert_eq!((&read[0], &read[2]), (&first, &last));
        let named = format!("game 2, line 2: move {}: d4 ", at + 1);
        prop_assert!(read[1].starts_with(&named));
    }

    #[test]
    fn any_input_is_read_to_its_end_and_only_legal_games_come_out(
        pieces in prop::collection::vec(prop::sample::select(&[
            "f5", "d6", "c3", "pa", "-", "1", "0", ".", " ", "\n", "\r", "é", "½", "{", "}", "(",
            ")", ";", "(;", ";)", "B[", "W[", "RE[", "BO[8", "[", "]", "[Event ", "[Result \"",
            "\"", "“", "\"]", ":r", "/",
        ][..]), 0..60),
        bytes in prop::collection::vec(0..90_u8, 0..200),
    ) {
        let (text, binary) = (pieces.concat(), [wthor(&[]), bytes].concat());
        for mut records in [Records::from_text(&text).unwrap(), Records::from_wthor(&binary).unwrap()] {
            for record in records.by_ref().take(100).flatten() {
                let mut game = record.start;
                for action in record.moves {
                    prop_assert!(game.apply(game.to_move().unwrap(), action).is_ok());
                }
                prop_assert_eq!(game, record.end);
            }
            prop_assert!(records.next().is_none());
            prop_assert_eq!(records.progress().0, records.progress().1);
        }
    }
}
