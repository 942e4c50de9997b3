use std::process::{Command, Output};

use rules::{Game, GameKind, Seed, with_game};

fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_outflank"));
    command.arg("perft").args(args);
    command
}

fn count(args: &[&str]) -> u64 {
    let Output { status, stdout, stderr } = command(args).output().unwrap();
    assert_eq!(String::from_utf8(stderr).unwrap(), "", "no progress bar without a terminal");
    assert!(status.success());
    String::from_utf8(stdout).unwrap().trim_end().parse().unwrap()
}

#[test]
fn it_prints_the_leaves_of_othello() {
    for (depth, leaves) in [("0", 1), ("1", 4), ("5", 1396), ("10", 24_571_284)] {
        assert_eq!(count(&[depth]), leaves);
    }
}

#[test]
fn counting_in_parts_changes_no_games_count() {
    for &kind in GameKind::ALL {
        let whole = with_game!(kind, G => G::start(&Default::default(), &Seed::default()).perft(3));
        assert_eq!(count(&["3", "--game", kind.into()]), whole, "{kind}");
    }
}

#[test]
fn a_depth_that_cannot_be_counted_is_refused() {
    for (depth, cause) in [
        ("17", "the limit for othello is 16"),
        ("1000", "the limit for othello is 16"),
        ("4294967296", "not in 0..=1000"),
        ("-1", "not in 0..=1000"),
        ("deep", "invalid value 'deep'"),
    ] {
        let Output { status, stdout, stderr } = command(&[depth]).output().unwrap();
        let message = String::from_utf8(stderr).unwrap();
        assert!(!status.success() && stdout.is_empty() && message.contains(cause), "{message}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(command(&["3"]).stdout(writer).status().unwrap().success());
}

#[test]
fn the_variables_of_other_commands_are_not_read() {
    let output = command(&["1"]).env("OUTFLANK_GAMES", "chess").output().unwrap();
    assert_eq!(output.stdout, b"4\n");
}
