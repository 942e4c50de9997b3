use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use model::{GameRecord, Side, Status, Verdict};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

const WIPE_OUT: &str = "d3c3b3d2e1d6d7e3f4";

struct Run {
    ok: bool,
    out: String,
    errors: String,
}

impl Run {
    fn records<T: serde::de::DeserializeOwned>(&self) -> Vec<T> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn command(path: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_outflank"));
    command.arg("replay").arg(path);
    command
}

fn run(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { ok: output.status.success(), out: text(output.stdout), errors: text(output.stderr) }
}

fn file(content: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(content.as_ref()).unwrap();
    file
}

fn as_json(content: impl AsRef<[u8]>) -> Run {
    run(command(file(content).path()).arg("--json"))
}

#[test]
fn results_are_printed_from_standard_input_and_a_bad_game_stops_no_other() {
    let input = file(format!("{WIPE_OUT}\nf5d6a1\nF5 D6\n"));
    let run = run(command(Path::new("-")).stdin(input.reopen().unwrap()));
    assert_eq!(
        run.out,
        "game 1: 13-0, black wins\ngame 3: 3-3, unfinished\n\
         3 games: 1 won by black, 0 won by white, 0 drawn, 1 unfinished, 1 bad\n"
    );
    assert_eq!(
        run.errors,
        "error: game 2, line 2: move 3: a1 is not legal for black: it outflanks no disc\n"
    );
    assert!(!run.ok);
}

#[test]
fn json_has_the_passes_and_an_unfinished_game_is_no_error() {
    let run = as_json("[Black \"Ann\"]\n[Result \"20-44\"]\nd3 c3 b3 b2 f5 a3 a1 c1 e3");
    assert!(run.ok && run.errors.is_empty());
    assert_eq!(
        run.records::<Value>(),
        [json!({
            "game": "othello", "number": 1, "first": "Ann", "second": "white",
            "status": "unfinished", "scores": [6, 7], "winner": null, "verdict": null,
            "moves": ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1", "pass", "e3"],
            "message": "the recorded result is 20-44",
        })]
    );
}

#[test]
fn a_wrong_result_is_an_error_but_the_game_is_printed() {
    let run = as_json(format!("{WIPE_OUT} 0-64"));
    let why = "the recorded result is 0-64, but the moves give 13-0";
    assert_eq!((run.ok, &run.errors), (false, &format!("error: game 1: {why}\n")));
    let game = &run.records::<GameRecord>()[0];
    assert_eq!((game.winner, game.message.as_deref()), (Some(Side::First), Some(why)));
}

#[test]
fn a_ggf_forfeit_has_its_verdict_and_a_set_up_board_is_given() {
    let board = format!("BO[8 O*{} O]", "-".repeat(62));
    let run = as_json(format!("(;RE[-64:r]B[f5];)(;RE[+64:t]{board};)"));
    let ends = run.records().into_iter().map(|game: GameRecord| (game.winner, game.verdict));
    assert_eq!(
        ends.collect::<Vec<_>>(),
        [
            (Some(Side::Second), Some(Verdict::Resigned)),
            (Some(Side::First), Some(Verdict::TimeLimit))
        ]
    );
    let start = &run.records::<Value>()[1]["start"];
    assert_eq!((&start["rows"][0], &start["to_move"]), (&json!("0X......"), &json!("second")));
}

#[test]
fn files_saved_on_windows_read_the_same() {
    let plain = format!("[Black \"Zoë\"]\n{WIPE_OUT}\n");
    let marked = format!("\u{feff}{}", plain.replace('\n', "\r\n"));
    let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = as_json(plain).out;
    assert!(expected.contains("Zoë"));
    assert_eq!([as_json(marked).out, as_json(wide).out], [&*expected; 2]);
}

#[test]
fn a_file_with_no_games_to_read_gives_one_clear_line() {
    let huge = file("");
    huge.as_file().set_len((256 << 20) + 1).unwrap();
    for (run, cause) in [
        (as_json(" \n"), "holds no game"),
        (as_json(b"PK\x03\x04\x14\0\0\0"), "unpack it first"),
        (run(&mut command(huge.path())), "over the limit of 256 MiB"),
        (run(&mut command(Path::new("missing.pgn"))), "cannot read missing.pgn"),
    ] {
        assert!(!run.ok && run.out.is_empty());
        assert!(run.errors.lines().count() == 1 && run.errors.contains(cause), "{}", run.errors);
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let input = file(format!("{WIPE_OUT}\n").repeat(20_000));
    let mut command = command(input.path());
    let mut child = command.arg("--json").stdout(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert!(child.wait().unwrap().success());
}

#[test]
fn tournament_games_replay_to_their_recorded_results() {
    let Some(data) = std::env::var_os("OUTFLANK_TEST_DATA").map(PathBuf::from) else {
        return eprintln!("skipped: OUTFLANK_TEST_DATA is not set");
    };
    let games = |name: &str| {
        let run = run(command(&data.join(name)).arg("--json"));
        assert!(run.ok, "{name}: {}", run.errors);
        run.records::<GameRecord>()
    };
    let unfinished = |games: &[GameRecord]| {
        let numbers = (1..).zip(games).filter(|(_, game)| game.status == Status::Unfinished);
        (games.len(), numbers.map(|(number, _)| number).collect::<Vec<u32>>())
    };

    let recent = games("wthor-2024.pgn");
    let count = |wanted: fn(&GameRecord) -> bool| recent.iter().filter(|it| wanted(it)).count();
    assert_eq!(unfinished(&recent), (2833, vec![]));
    assert_eq!(count(|game| game.moves.contains(&"pass".into())), 1808);
    assert_eq!(count(|game| game.scores.0.iter().sum::<u32>() < 64), 157);
    assert_eq!(count(|game| game.scores.0.contains(&0)), 41);
    assert_eq!((recent[2504].scores.0, recent[2504].winner), ([31, 31], None));

    let stopped = vec![38, 94, 119, 311, 348, 476, 499, 763];
    assert_eq!(unfinished(&games("wthor-1985.pgn")), (954, stopped));
    assert_eq!(unfinished(&games("wthor-1977.wtb")), (12, vec![]));
    assert_eq!(games("test.ggf")[0].scores.0, [32, 32]);
}
