use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use model::{GameKind, GameRecord, Side, Status, Verdict};

fn command(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_outflank"));
    command.arg("match").args(args.split(' '));
    command
}

fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn records(args: &str) -> Vec<GameRecord> {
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
