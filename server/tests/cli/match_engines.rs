//! `outflank match` with engines that speak GTP or NBoard.

use std::process::Command;

use model::{GameRecord, Verdict};

use crate::r#match::{command, printed};

/// The stand-in as a player that is spoken to in `protocol`.
pub fn stand_in(protocol: &str, arguments: &str) -> String {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/othello_engine.py");
    format!("{protocol}:python3 '{script}' {arguments}")
}

fn against_random(engine: &str, args: &str) -> Command {
    let mut command = command(args);
    command.args([engine, "random"]);
    command
}

#[test]
fn both_protocols_play_the_same_games_through_passes() {
    let [gtp, nboard] = ["gtp", "nboard"].map(|protocol| {
        let args = "--games 8 --jobs 2 --seed 1 --json";
        let lines = printed(&mut against_random(&stand_in(protocol, protocol), args));
        let games = lines.lines().map(|line| serde_json::from_str::<GameRecord>(line).unwrap());
        games.map(|game| (game.verdict, game.moves)).collect::<Vec<_>>()
    });
    assert_eq!(gtp, nboard);
    assert!(gtp.iter().all(|game| game.0 == Some(Verdict::Ok)), "{gtp:?}");
    assert!(gtp.iter().any(|game| game.1.contains(&"pass".into())));
}

#[test]
fn an_engines_fault_is_named() {
    for (protocol, arguments, said) in [
        ("gtp", "gtp crash", "crashed 1, first in game 1: The engine stopped. \"out of cheese\""),
        ("gtp", "gtp resign", "resigned 1"),
        ("gtp", "gtp a1", "played a1, which is not legal"),
        ("nboard", "nboard pa", "played pass, which is not legal"),
        ("nboard", "nboard hello", "something that is not a move"),
        ("nboard", "nboard stall", "took more than 2000 ms"),
    ] {
        let args = "--games 1 --move-time-ms 2000";
        let summary = printed(&mut against_random(&stand_in(protocol, arguments), args));
        assert!(summary.contains(said) && summary.contains("losses 1"), "{summary}");
    }
}

#[test]
fn an_engine_plays_only_othello() {
    let refused = against_random("gtp:python3", "--game xgame").output().unwrap();
    assert!(String::from_utf8_lossy(&refused.stderr).contains("can play only othello"));
}
