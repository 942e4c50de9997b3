//! What is written down is read back.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use rules::othello::records::{
    BadPosition, Claim, Ending, Forfeit, Record, Records, Sheet, problems,
};
use rules::othello::{Move, Othello};
use rules::{BySide, Game, Side};

#[derive(Clone, Debug)]
struct Played {
    names: [String; 2],
    moves: Vec<Move>,
    end: Othello,
    ending: Ending,
}

fn played() -> impl Strategy<Value = Played> {
    let pieces = ["Ann", "é", " ", "\"", "\\", "]", "[", "(;", ";)", "B[a1]", "\"]", "{", "f5"];
    let name = prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..6)
        .prop_map(|pieces| format!("A{}", pieces.concat()).trim().to_owned());
    let length = prop_oneof![1..4usize, 1..70usize, Just(130)];
    let picks = length.prop_flat_map(|length| prop::collection::vec(any::<Index>(), length));
    ([name.clone(), name], picks, 0..3usize).prop_map(|(names, picks, stop)| {
        let (mut end, mut moves, mut picks) = (Othello::default(), Vec::new(), picks.iter());
        while let Some(side) = end.to_move() {
            let legal: Vec<_> = end.actions(side).collect();
            let Some(action) = end.forced().or_else(|| Some(*picks.next()?.get(&legal))) else {
                break;
            };
            end.apply(side, action).unwrap();
            moves.push(action);
        }
        let ending = match (end.to_move(), [Forfeit::Resignation, Forfeit::Timeout].get(stop)) {
            (None, _) => Ending::PlayedOut { winner: end.winner() },
            (Some(loser), Some(&by)) => Ending::Forfeit { winner: !loser, by },
            (Some(_), None) => Ending::Unfinished,
        };
        Played { names, moves, end, ending }
    })
}

fn read_back(games: &[Played], write: fn(&Sheet) -> String) -> Vec<Record> {
    let written = |game: &Played| {
        write(&Sheet {
            event: "A test",
            date: "2026.12.31",
            players: BySide(game.names.each_ref().map(String::as_str)),
            moves: &game.moves,
            discs: game.end.scores(),
            ending: game.ending,
        })
    };
    let text: String = games.iter().map(written).collect();
    let records: Vec<_> = Records::from_text(&text).unwrap().map(Result::unwrap).collect();
    assert_eq!(records.len(), games.len(), "{text}");
    for (record, game) in records.iter().zip(games) {
        assert_eq!((&record.moves, record.wrong_result()), (&game.moves, None), "{text}");
    }
    records
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn transcripts_keep_the_moves(games in prop::collection::vec(played(), 1..5)) {
        read_back(&games, |sheet| sheet.transcript());
    }

    #[test]
    fn pgn_keeps_the_names_and_the_winner(games in prop::collection::vec(played(), 1..5)) {
        for (record, game) in read_back(&games, |sheet| sheet.pgn()).into_iter().zip(games) {
            prop_assert_eq!(record.players.0, game.names.map(Some));
            match game.ending {
                Ending::Forfeit { winner, .. } => {
                    prop_assert_eq!(record.unconfirmed, Some(Claim::Winner(Some(winner))));
                }
                ending => prop_assert_eq!((record.ending, record.unconfirmed), (ending, None)),
            }
        }
    }

    #[test]
    fn ggf_keeps_the_ending_and_what_it_can_of_names(games in prop::collection::vec(played(), 1..5)) {
        for (record, game) in read_back(&games, |sheet| sheet.ggf()).into_iter().zip(games) {
            let kept = |name: String| Some(name.replace(['[', ']', ';', '\\'], " ").trim().to_owned());
            prop_assert_eq!(record.players.0, game.names.map(kept));
            prop_assert_eq!(record.ending, game.ending);
        }
    }

    #[test]
    fn a_position_is_read_however_it_is_laid_out(
        game in played(),
        marks in prop::sample::select(vec!["XO-", "xo.", "*O-", "BW_", "X0."]),
        between_rows in prop::sample::select(vec!["", " ", "/", "\n", "\r\n"]),
        before_side in prop::sample::select(vec![" ", "\t", "", "\",\""]),
        ending in prop::sample::select(vec!["", ";", "; A1:+2; B2:-4;", " % note", "\r"]),
    ) {
        let Some(side) = game.end.to_move() else { return Ok(()) };
        let mark = |cell| marks.as_bytes()["X0.".find(cell).unwrap()] as char;
        let rows = Othello::rows(&game.end).unwrap();
        let rows: Vec<String> = rows.iter().map(|row| row.chars().map(mark).collect()).collect();
        let line = format!("{}{before_side}{}{ending}\n", rows.join(between_rows), mark(side.mark()));
        let text = format!("# Two\n\n{line}{line}");
        let read: Vec<_> = problems(&text).map(|(_, read)| read).collect();
        prop_assert_eq!(read, [Ok(game.end), Ok(game.end)]);
    }
}

#[test]
fn an_impossible_position_names_its_fault() {
    let board = format!("{0}OX------XO{0}", "-".repeat(27));
    let square = |name: &str| name.parse().unwrap();
    for (line, fault) in [
        (board.clone(), BadPosition::NoSide),
        (format!("{} X", &board[1..]), BadPosition::Size(63)),
        (format!("{board}- X"), BadPosition::Size(65)),
        (format!("{board} Z"), BadPosition::Side("Z".into())),
        (format!("-?{} X", &board[2..]), BadPosition::Mark(square("b1"), '?')),
        (format!("X{} X", &board[1..]), BadPosition::CutOff(square("a1"))),
        (board.replace("XO", "X-") + " X", BadPosition::EmptyCentre(square("e5"))),
    ] {
        assert_eq!(problems(&line).collect::<Vec<_>>(), [(1, Err(fault))], "{line}");
    }
}

#[test]
fn a_damaged_json_record_does_not_hide_the_next() {
    let good = r#"{"game":"othello","first":"a","second":"b","moves":["f5"],"winner":"first","verdict":"resigned"}"#;
    let text = format!("{}\n{}\n{good}\n", &good[..30], good.replace("othello", "xgame"));
    let read: Vec<_> = Records::from_text(&text).unwrap().collect();
    let faults: Vec<_> =
        read[..2].iter().map(|read| read.as_ref().unwrap_err().to_string()).collect();
    assert!(faults[0].starts_with("game 1, line 1: it is no game record"), "{faults:?}");
    assert_eq!(faults[1], "game 2, line 2: it is a game other than Othello");
    assert_eq!(read[2].as_ref().unwrap().ending.winner(), Some(Side::First));
}

#[test]
fn json_records_that_break_off_inside_each_other_are_read_once() {
    let good = r#"{"game":"othello","first":"\u001f a","second":"b\u0000","moves":["f5"]}"#;
    for (broken, sound) in [(1, 1), (1, 3), (200_000, 1), (200_000, 3)] {
        let text = "{\"a\":[\n".repeat(broken) + &format!("{good}\n").repeat(sound);
        let read: Vec<_> = Records::from_text(&text).unwrap().collect();
        let names: Vec<_> = read.iter().flatten().map(|game| game.players.0.clone()).collect();
        assert_eq!(names, vec![[Some("a".into()), Some("b".into())]; sound]);
        assert!(read[0].is_err() && read.len() <= sound + 2);
    }
}

#[test]
fn any_number_of_empty_spreadsheet_rows_may_stand_in_a_board() {
    let rows = Othello::rows(&Othello::default()).unwrap();
    let text = format!("{}\n{}{} X", rows[0], ",\n".repeat(500_000), rows[1..].join("\n"));
    assert_eq!(problems(&text).collect::<Vec<_>>(), [(1, Ok(Othello::default()))]);
}
