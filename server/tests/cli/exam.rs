use std::process::Command;

use serde_json::Value;

use crate::r#match::printed;
use crate::match_engines::stand_in;

fn exam(player: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_outflank"));
    command.args(["exam", player, "--top-level=2", "--seed=1", "--jobs=2"]);
    command
}

#[test]
fn a_player_is_placed_among_the_house() {
    let table = printed(&mut exam("engine:4"));
    let names: Vec<_> = table.lines().filter_map(|line| line.split_once(')')).collect();
    let names: Vec<_> = names.iter().map(|(_, name)| name.trim()).collect();
    assert_eq!(names, ["", "> engine:4", "engine:2", "engine:1", "random"], "{table}");
}

#[test]
fn json_holds_every_answer_and_an_illegal_one_is_marked() {
    let report = printed(exam(&stand_in("nboard", "nboard c3")).arg("--json"));
    let report: Value = serde_json::from_str(&report).unwrap();
    let answers = report["answers"].as_array().unwrap();
    let (legal, illegal): (Vec<_>, Vec<_>) =
        answers.iter().partition(|answer| answer["move"] == "c3");
    assert!(!legal.is_empty() && !illegal.is_empty() && report["questions"] == answers.len());
    assert!(illegal.iter().all(|answer| answer["error"].as_str().unwrap().contains("not legal")));
    assert_eq!(report["habits"][0]["name"], "Gives no legal move");
    let share = report["score"]["legal"].as_f64().unwrap();
    assert_eq!((share * answers.len() as f64).round() as usize, legal.len());
}
