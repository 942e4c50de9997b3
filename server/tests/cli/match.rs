use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use model::{GameKind, GameRecord, Side, Status, Verdict};

use mock::Mock;

#[path = "../../../crates/referee/tests/agents/mock.rs"]
#[expect(dead_code, reason = "the command line has no hub players")]
mod mock;

pub fn command(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_outflank"));
    command.arg("match").args(args.split(' '));
    command
}

pub fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn records(args: &str) -> Vec<GameRecord> {
    let lines = printed(command(args).arg("--json"));
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn sides_alternate_and_every_record_replays() {
    let games = records("random engine:1 --games 4 --seed 1");
    let firsts: Vec<_> = games.iter().map(|game| game.first.as_str()).collect();
    assert_eq!(firsts, ["random", "engine:1", "random", "engine:1"]);
    for game in games {
        let mut table = referee::table(game.game, "{}", &Default::default()).unwrap();
        while let Some(side) = table.to_move() {
            table.play(side, &game.moves[table.ply()]).unwrap();
        }
        assert_eq!(table.record(model::BySide::new(game.first.clone(), game.second.clone())), game);
    }
}

#[test]
fn a_seed_gives_the_same_games_at_any_number_of_jobs() {
    for (players, games) in [("random random", 2100), ("random engine:1", 7)] {
        let play =
            |more| printed(&mut command(&format!("{players} --games {games} --json {more}")));
        let alone = play("--seed 5 --jobs 1");
        assert_eq!(alone.lines().collect::<std::collections::HashSet<_>>().len(), games);
        assert!(alone == play("--seed 5 --jobs 2") && alone == play("--seed 5 --jobs 9"));
        assert!(alone != play("--seed 6 --jobs 1"));
    }
}

#[test]
fn every_game_can_be_played() {
    for game in GameKind::ALL {
        let played = records(&format!("random random --game {game}"));
        assert_eq!(played.len(), 2);
        for record in played {
            assert_eq!(record.game, *game);
            assert_eq!((record.status, record.verdict), (Status::Finished, Some(Verdict::Ok)));
        }
    }
}

#[test]
fn both_games_of_a_pair_have_the_same_traps() {
    let traps = |players| -> Vec<_> {
        let games = records(&format!("{players} --game trap-gomoku --games 4 --seed 1"));
        games.into_iter().map(|game| game.options["traps"].as_array().unwrap().clone()).collect()
    };
    let drawn = traps("offensive defensive");
    assert!(drawn[0] == drawn[1] && drawn[1] != drawn[2] && drawn[2] == drawn[3]);
    assert_eq!(drawn, traps("random random"));

    let refused = command("offensive random").output().unwrap();
    assert!(String::from_utf8_lossy(&refused.stderr).contains("othello has no offensive player"));
}

#[test]
fn the_summary_counts_for_the_first_player() {
    let args = "random random --games 100 --seed 3";
    let games = records(args);
    let won_by = |a_starts: [Side; 2]| {
        games.iter().zip(a_starts.iter().cycle()).filter(|(g, s)| g.winner == Some(**s)).count()
    };
    let (wins, losses) = (won_by(Side::BOTH), won_by([Side::Second, Side::First]));
    let line = format!("games 100: wins {wins}, draws {}, losses {losses}\n", 100 - wins - losses);
    let summary = printed(&mut command(args));
    assert!(summary.contains(&line) && summary.contains("95% interval"), "{summary}");
}

#[test]
fn a_bad_player_is_named() {
    for (args, complaint) in [
        ("random edax", "\"edax\" is not a player"),
        ("engine:0 random", "no engine level \"0\": write engine:1 to"),
        ("engine:99 random", "no engine level \"99\""),
        ("llm:llama3.2 random", "llm:MODEL@BASE_URL"),
        ("http:// random", "not a web address"),
        ("engine random", "no engine level \"\""),
    ] {
        let output = command(args).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && said.contains(complaint), "{said}");
    }
}

#[test]
fn a_closed_pipe_ends_the_match_quietly() {
    let mut endless = command("random random --games 1000000000 --json");
    let mut child = endless.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

/// An agent from `examples/`, stopped when dropped.
struct Example {
    process: Child,
    url: String,
}

impl Example {
    fn start(interpreter: &str, file: &str) -> Example {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples").join(file);
        let started = Command::new(interpreter).arg(path).arg("0").stdout(Stdio::piped()).spawn();
        let mut example = Example { process: started.expect(interpreter), url: String::new() };
        let line = BufReader::new(example.process.stdout.take().unwrap()).lines().next();
        example.url = line.unwrap().unwrap().strip_prefix("Listening on ").unwrap().into();
        example
    }
}

impl Drop for Example {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

#[test]
fn the_example_agents_play_every_game() {
    let (python, node) =
        (Example::start("python3", "webhook.py"), Example::start("node", "webhook.mjs"));
    for game in GameKind::ALL {
        let played =
            records(&format!("{} {} --game {game} --games 4 --jobs 3", python.url, node.url));
        let firsts: Vec<_> = played.iter().map(|record| &record.first).collect();
        assert_eq!(firsts, [&python.url, &node.url, &python.url, &node.url]);
        assert!(played.iter().all(|record| record.verdict == Some(Verdict::Ok)), "{played:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_model_meets_a_webhook_each_with_its_own_settings() {
    let (model, hook) = (Mock::new(mock::model_server).await, Mock::new(mock::webhook).await);
    let proxy = Mock::new(|_| "").await;
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("prompt.txt"), "\u{feff}One of\r\n{turns_list}\r\n").unwrap();
    let hook_url = hook.url.replace("://", "://me:hush@");
    let summary = printed(
        command(&format!("llm:m@1@{} {hook_url} --games 1 --prompt prompt.txt", model.url))
            .args(["--numbering", "standard,ai_wars", "--exchanges", "log"])
            .envs([
                ("OUTFLANK_LLM_KEY", "sk-1"),
                ("http_proxy", &proxy.url),
                ("no_proxy", ""),
                ("NO_PROXY", ""),
            ])
            .current_dir(&folder),
    );
    let (asked, hooked) = (model.calls(), hook.calls());
    assert!(summary.contains(&format!("calls {0}, tokens {0}0\n", asked.len())), "{summary}");
    assert!(!summary.contains("hush") && proxy.calls().is_empty());
    assert_eq!(asked[0].json()["model"], "m@1");
    assert_eq!(asked[0].json()["messages"][0]["content"], "One of\n[\"d3\",\"c4\",\"f5\",\"e6\"]");
    assert_eq!(asked[0].headers["authorization"], "Bearer sk-1");
    assert_eq!(hooked[0].headers["authorization"], "Basic bWU6aHVzaA==");
    assert_eq!(hooked[0].json()["moves"][0], "d6");
    let log = std::fs::read_to_string(folder.path().join("log")).unwrap();
    assert_eq!(log.lines().count(), asked.len() + hooked.len());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_seed_holds_with_outside_players_too() {
    let undecided = Mock::new(|call| axum::Json(call.json()["turns_list"].clone())).await;
    let play =
        |jobs| records(&format!("{} random --games 3 --seed 2 --jobs {jobs}", undecided.url));
    let games = play(1);
    assert!(games == play(3) && games[0].moves != games[2].moves);
}

#[tokio::test(flavor = "multi_thread")]
async fn faults_are_counted_with_their_first_message() {
    let stubborn = Mock::new(|_| "a1").await;
    let summary =
        printed(&mut command(&format!("random {} --games 3 --second-tries 0", stubborn.url)));
    assert!(summary.contains("wins 3, draws 0, losses 0"), "{summary}");
    assert!(summary.contains("illegal_move 3, first in game 1: a1 is not legal"), "{summary}");
    assert_eq!(stubborn.calls().len(), 3);
}
