//! Source code, from the form to the ladder.

use serde_json::{Value, json};

use crate::authors::Owned;
use crate::site::{Database, Site, eventually, list, text};

on_both_databases! {
    a_starter_is_compiled_checked_and_ranked,
    a_compiler_error_is_the_owners_and_the_old_version_plays_on,
    limits_are_fixed_when_a_game_is_created,
}

const FIRST_LEGAL: &str = "def choose_move(board, legal_moves):\n    return legal_moves[0]\n";

fn python(source: &str) -> Value {
    json!({"kind": "program", "language": "python", "source": source})
}

async fn check_ends(site: &Site, agent: &Owned, state: &str) -> Value {
    site.until(&agent.path, |card| card["check"]["state"] == state).await
}

async fn a_starter_is_compiled_checked_and_ranked(database: Database) {
    let site = Site::start(database, &["--top-level=1"]).await;
    assert_eq!(list(&site.get("/languages").await.ok()["languages"]).len(), 6);
    let starter = site
        .request(reqwest::Method::GET, "/starters/python")
        .send()
        .await
        .unwrap()
        .text()
        .await
        .unwrap();
    let agent = site
        .enter("Starter", python(&format!("\u{feff}# 黑白棋\r\n{}", starter.replace('\n', "\r\n"))))
        .await;

    let standings = site.placed(3).await;
    let standing = standings.iter().find(|standing| standing["agent"] == *agent.id).unwrap();
    assert!(
        standing["kind"] == "program" && standing["mean_kb"].as_u64() > Some(1000),
        "{standing}"
    );
    assert_eq!(
        standing["tally"],
        site.get(&agent.path).await.ok()["against_agents"],
        "the check is no part of its record"
    );

    let [game, _] = site.pair(&agent.id, "random").await;
    assert_eq!(game["limits"], json!({"time_ms": 2000, "memory_mb": 256, "output_kb": 64}));
    let note = format!("/games/{}/moves/8", text(&game["id"]));
    let (own, public) = (site.get_as(&agent.token, &note).await.ok(), site.get(&note).await.ok());
    assert!(text(&own["exchanges"][0]["stderr"]).starts_with("I am X and hold "));
    assert!(
        public["exchanges"].is_null()
            && public["memory_kb"].is_number()
            && public["ms"].is_number()
    );
}

async fn a_compiler_error_is_the_owners_and_the_old_version_plays_on(database: Database) {
    let site = Site::start(database, &["--top-level=0"]).await;
    let agent = site.enter("Typo", python(FIRST_LEGAL)).await;
    site.placed(2).await;

    let broken =
        json!({"language": "c", "source": "int main(void) {\n  return my_secret_idea;\n}\n"});
    let tried = site.post_as(&agent.token, &format!("{}/test", agent.path), broken.clone()).await;
    assert_eq!(tried.body["field"], "source");
    agent.edit(&site, broken).await.ok();
    let card = check_ends(&site, &agent, "compile_error").await;
    assert!(
        card["status"] == "active"
            && card["version"] == 1
            && !card.to_string().contains("my_secret_idea")
    );
    let errors = text(&agent.setup(&site).await["compiler_errors"]).to_owned();
    assert!(errors.contains(":2:") && errors.contains("my_secret_idea"), "{errors}");
    assert_eq!(errors, tried.body["message"]);

    assert_eq!(
        agent.edit(&site, json!({"from_version": 1})).await.ok()["settings"]["source"],
        FIRST_LEGAL
    );
    site.until(&agent.path, |card| card["version"] == 3).await;
    let builds = std::fs::read_dir(site.data.path().join("builds")).unwrap();
    assert_eq!(builds.count(), 1, "the same source is compiled once");
}

async fn limits_are_fixed_when_a_game_is_created(database: Database) {
    let mut site = Site::start(database, &["--top-level=0", "--move-time-ms=1500"]).await;
    let agent = site.enter("Echo", python("def choose_move(board, legal_moves, request):\n    print(request['time_limit_ms'])\n    return legal_moves[0]\n")).await;
    site.placed(2).await;
    let seat = site.sit(&agent.id, "first").await;
    site.flags.retain(|flag| !flag.starts_with("--move-time-ms"));
    site.crash_and_restart();

    seat.send(&site, "f5", 0).await.ok();
    assert_eq!(seat.turn(&site).await["limits"]["time_ms"], 1500);
    assert_eq!(
        site.get_as(&agent.token, &format!("{}/moves/1", seat.path)).await.ok()["exchanges"][0]["stderr"],
        "1500\n"
    );
    assert_eq!(site.pair(&agent.id, "random").await[0]["limits"]["time_ms"], 2000);
}

#[tokio::test]
async fn each_fault_fails_the_check_with_its_verdict() {
    let site =
        Site::start(Database::Sqlite, &["--top-level=0", "--move-time-ms=300", "--memory-mb=64"])
            .await;
    let key = site.data.path().join("secret.key");
    for (verdict, body) in [
        ("time_limit", "while True: pass".to_owned()),
        ("memory_limit", "return bytearray(b'x') * (200 << 20)".into()),
        ("illegal_move", "return 'a1'".into()),
        ("crashed", format!("open({key:?}).read(); return legal_moves[0]")),
    ] {
        let agent = site
            .enter(verdict, python(&format!("def choose_move(board, legal_moves):\n    {body}\n")))
            .await;
        let card = check_ends(&site, &agent, "failed").await;
        assert_eq!([&card["status"], &card["check"]["verdict"]], ["pending", verdict]);
        site.post("/games", json!({"opponent": agent.id})).await.refused(409, "unavailable");
    }
    for source in [" ".to_owned(), "#".repeat(256 * 1024 + 1)] {
        let refusal = site.post("/drafts/test", python(&source)).await;
        assert!(
            refusal.body["field"] == "source" && text(&refusal.body["message"]).contains("256 KB")
        );
    }
}

#[tokio::test]
async fn a_program_remembers_through_a_game_with_a_person_and_no_longer() {
    let mut site = Site::start(Database::Sqlite, &["--top-level=0"]).await;
    let counting = "asked = 0\ndef choose_move(board, legal_moves):\n    global asked\n    asked += 1\n    print(asked)\n    return legal_moves[0]\n";
    let agent = site.enter("Counter", python(counting)).await;
    site.placed(2).await;
    for _ in 0..2 {
        let seat = site.sit(&agent.id, "second").await;
        let game = seat.turn(&site).await;
        seat.send(&site, text(&game["legal_moves"][0]), 1).await.ok();
        seat.turn(&site).await;
        assert_eq!(
            site.get_as(&agent.token, &format!("{}/moves/2", seat.path)).await.ok()["exchanges"][0]
                ["stderr"],
            "2\n"
        );
    }

    let waiting = descendants(site.pid());
    assert!(!waiting.is_empty());
    site.crash_and_restart();
    let is_gone = |pid: &u32| {
        std::fs::read_to_string(format!("/proc/{pid}/cmdline")).unwrap_or_default().is_empty()
    };
    eventually("the programs to die with the arena", async || {
        waiting.iter().all(is_gone).then_some(())
    })
    .await;
}

fn descendants(pid: u32) -> Vec<u32> {
    let parent_of = |child: u32| {
        let status = std::fs::read_to_string(format!("/proc/{child}/status")).ok()?;
        status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim().parse().ok()
    };
    let all = std::fs::read_dir("/proc")
        .unwrap()
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    all.filter(|&child| {
        std::iter::successors(parent_of(child), |&parent| parent_of(parent))
            .any(|parent| parent == pid)
    })
    .collect()
}

#[tokio::test]
async fn unused_builds_are_dropped_and_made_again() {
    let site = Site::start(Database::Sqlite, &["--top-level=0", "--build-mb=0"]).await;
    let agent = site.enter("Kept", python(FIRST_LEGAL)).await;
    site.placed(2).await;
    for number in 0..4 {
        site.post("/drafts/test", python(&format!("{FIRST_LEGAL}# {number}"))).await.ok();
    }
    let builds = || std::fs::read_dir(site.data.path().join("builds")).unwrap().count();
    eventually("a trim", async || (builds() <= 2).then_some(())).await;
    assert_eq!(
        site.pair(&agent.id, "random").await.map(|game| game["verdict"].clone()),
        ["ok", "ok"]
    );
}
