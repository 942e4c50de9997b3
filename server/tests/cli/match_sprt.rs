//! `outflank match` with `--openings` and `--sprt`.

use model::GameKind;

use crate::r#match::{command, printed, records};

#[test]
fn a_pair_shares_an_opening_only_when_asked() {
    let games = records("random random --games 4 --seed 1 --openings");
    for game in &games {
        assert!(game.opening_plies() > 0);
        assert_eq!(game.options["opening"], serde_json::json!(game.moves[..game.opening_plies()]));
    }
    let options: Vec<_> = games.iter().map(|game| &game.options).collect();
    assert!(options[0] == options[1] && options[1] != options[2] && options[2] == options[3]);
    assert_eq!(records("random random")[0].opening_plies(), 0);
}

#[test]
fn an_outside_player_is_first_asked_after_the_opening() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut command = command("--openings --json --exchanges");
    command.arg(log.path()).args([&crate::match_engines::stand_in("gtp", "gtp"), "random"]);
    assert_eq!(printed(&mut command).matches(r#""verdict":"ok""#).count(), 2);
    let first = std::fs::read_to_string(log).unwrap();
    assert!(first.starts_with(r#"{"game":1,"ply":8,"#), "{first:.100}");
}

#[test]
fn the_test_stops_at_its_verdict_in_every_game() {
    for game in GameKind::ALL {
        let said = printed(&mut command(&format!("random random --game {game} --sprt --seed 1")));
        assert!(said.contains("random is not better than random"), "{game}: {said}");
        assert!(!said.contains("games 10000:") && said.contains("\nElo "), "{said}");
    }
}

#[test]
fn the_verdict_is_the_first_players_at_any_number_of_jobs() {
    let ending = |args: &str| {
        let said = printed(&mut command(&format!("{args} --sprt --seed 1")));
        said[said.find("pairs ").unwrap()..].to_owned()
    };
    let better = ending("engine:2 random --jobs 1");
    assert!(better.ends_with("engine:2 is better than random.\n"), "{better}");
    assert_eq!(better, ending("engine:2 random --jobs 3"));
    assert!(ending("random engine:2").ends_with("not better than engine:2, and looks worse.\n"));

    let capped = ending("engine:2 random --games 5");
    assert!(capped.starts_with("pairs 2,") && capped.contains("cannot tell"), "{capped}");
}

#[test]
fn with_json_the_verdict_goes_to_standard_error() {
    let output = command("engine:2 random --sprt --json --seed 1").output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().lines().all(|line| line.contains("opening")));
    assert!(String::from_utf8(output.stderr).unwrap().contains("is better than random"));
}
