//! The referee on passes, early ends and forfeits.

use model::{GameRecord, Status, Verdict};
use referee::{Entry, Refusal, Table, table};
use rules::{BySide, GameKind, Illegal, Seed, Side};

/// Black has no move after these.
const BEFORE_A_PASS: &str = "d3 c3 b3 b2 f5 a3 a1 c1";
const WIPE_OUT: &str = "d3 c3 b3 d2 e1 d6 d7 e3 f4";

fn after(moves: &str) -> Box<dyn Table> {
    let mut table = table(GameKind::Othello, "{}", &Seed::default()).unwrap();
    for square in moves.split_whitespace() {
        table.play(table.to_ask().unwrap(), square).unwrap();
    }
    table
}

fn record(table: &dyn Table) -> GameRecord {
    table.record(BySide::new("black".into(), "white".into()))
}

#[test]
fn a_side_with_no_move_is_passed_for_and_the_pass_is_a_ply() {
    let table = after(BEFORE_A_PASS);
    assert_eq!((table.to_ask(), table.ply()), (Some(Side::Second), 9));
    assert_eq!(table.log_from(8), [Entry { side: Side::First, action: "pass".into() }]);
    assert_eq!(record(&*table).moves[7..], ["c1", "pass"]);
}

#[test]
fn a_game_ends_with_empty_squares_and_no_passes_when_nobody_can_move() {
    let mut table = after(WIPE_OUT);
    let record = record(&*table);
    assert_eq!((record.status, record.verdict), (Status::Finished, Some(Verdict::Ok)));
    assert_eq!((record.winner, record.scores.0), (Some(Side::First), [13, 0]));
    assert_eq!((record.moves.join(" "), record.to_move), (WIPE_OUT.into(), None));
    assert_eq!(
        table.play(Side::Second, "pass"),
        Err(Refusal::Illegal { action: "pass".into(), why: Illegal::GameOver })
    );
}

#[test]
fn a_refused_move_says_why_and_changes_nothing() {
    let mut table = after("f5");
    let before = record(&*table);
    for (side, text, why) in [
        (Side::First, "d6", "d6 is not legal: it is the other side's turn"),
        (Side::Second, "F5", "f5 is not legal: the square is taken"),
        (Side::Second, "a1", "a1 is not legal: it outflanks no disc"),
        (Side::Second, "pass", "pass is not legal: a side that has a move may not pass"),
        (Side::Second, "z9", "\"z9\" is not a move: write a square from a1 to h8, such as d3"),
    ] {
        assert_eq!(table.play(side, text).unwrap_err().to_string(), why);
        assert_eq!((record(&*table), table.seq()), (before.clone(), 1));
    }
}

#[test]
fn a_forfeit_loses_whatever_the_score_and_is_final() {
    let mut table = after("f5");
    table.forfeit(Side::First, Verdict::Crashed, Some("exit code 1".into()));
    table.forfeit(Side::Second, Verdict::Resigned, None);
    assert!(table.play(Side::Second, "d6").is_err());
    assert_eq!(table.legal_moves(Side::Second), [""; 0]);

    let record = record(&*table);
    assert_eq!((record.status, record.verdict), (Status::Finished, Some(Verdict::Crashed)));
    assert_eq!((record.winner, record.scores.0), (Some(Side::Second), [4, 1]));
    assert_eq!(record.message.as_deref(), Some("exit code 1"));
    assert_eq!((record.to_move, record.legal_moves), (None, vec![]));
}

#[test]
fn a_forfeit_after_the_end_changes_nothing() {
    let mut table = after(WIPE_OUT);
    let before = record(&*table);
    table.forfeit(Side::First, Verdict::TimeLimit, None);
    assert_eq!(record(&*table), before);
}
