//! Nobody loses on time, and nothing is lost, because the arena was out of reach.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rlimit::Resource;
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tokio::time::sleep;

use super::{Events, Gate};
use crate::authors::LOOPBACK;
use crate::site::{Database, Seat, Site, eventually, list, text};

on_both_databases! {
    an_agent_is_asked_again_if_the_node_stood_still,
    a_person_gets_a_whole_new_clock_after_a_restart,
}

mod shared {
    use super::*;

    on_postgres! {
        everything_reconnects_after_the_database_was_away,
        a_starting_server_extends_no_clock_and_a_dead_one_does,
    }
}

const PATIENCE: &str = "--abandon-after=4";

fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis() as i64
}

/// A person who has moved and is to move again, and their deadline.
async fn on_the_clock(site: &Site) -> (Seat, i64) {
    let seat = site.sit("random", "first").await;
    seat.send(site, "f5", 0).await.ok();
    let deadline = seat.turn(site).await["deadline"].as_i64().unwrap();
    (seat, deadline)
}

async fn past(deadline: i64) {
    sleep(Duration::from_millis((deadline + 100 - now()).max(0) as u64)).await;
}

/// The game is abandoned in the end, but only a whole clock after the arena was back.
async fn abandoned_after(site: &Site, seat: &Seat, back_at: i64) {
    let game = site.until(&seat.path, |game| game["status"] == "finished").await;
    assert_eq!(game["verdict"], "abandoned");
    assert!(game["finished_at"].as_i64().unwrap() >= back_at + 4000, "{game}");
}

async fn an_agent_is_asked_again_if_the_node_stood_still(database: Database) {
    let site = Site::start(database, &[LOOPBACK, "--top-level=0"]).await;
    let (agent, gate) = Gate::webhook(&site, json!({"seconds": 5})).await;
    gate.shut();
    let game = site.challenge(&agent.id).await;
    gate.until_held(1).await;
    site.signal(libc::SIGSTOP);
    sleep(Duration::from_millis(5200)).await;
    site.signal(libc::SIGCONT);
    gate.until_held(2).await;
    gate.open(false);
    site.until(&game, |game| game["to_move"] == "second").await;
}

async fn a_person_gets_a_whole_new_clock_after_a_restart(database: Database) {
    let mut site = Site::start(database, &[PATIENCE, "--lease=4", "--top-level=0"]).await;
    let (seat, deadline) = on_the_clock(&site).await;
    site.crash();
    past(deadline).await;
    let back_at = now();
    site.crash_and_restart();
    abandoned_after(&site, &seat, back_at).await;
}

async fn everything_reconnects_after_the_database_was_away(database: Database) {
    let site = Site::start(
        database,
        &[LOOPBACK, PATIENCE, super::NO_GAMES, "--lease=4", "--top-level=0", "--languages=none"],
    )
    .await;
    let worker = site.worker(&[]);
    let (agent, gate) = Gate::webhook(&site, json!({})).await;
    gate.shut();
    let pair = site.post("/pairs", json!({"a": agent.id, "b": "random"})).await.ok();
    gate.until_held(2).await;
    let mut watcher = Events::of(&site, &format!("game:{}", text(&pair["games"][0]))).await;
    let mut card = Events::of(&site, &format!("agent:othello:{}", agent.id)).await;
    let (seat, deadline) = on_the_clock(&site).await;

    // Only this test's own database goes away.
    let (server, name) = site.database().unwrap().rsplit_once('/').unwrap();
    let mut admin = PgConnection::connect(&format!("{server}/postgres")).await.unwrap();
    let mut say =
        async |text: String| sqlx::query(AssertSqlSafe(text)).execute(&mut admin).await.unwrap();
    let unheard_of = "UPDATE agents SET description = 'Unheard of' WHERE NOT built_in";
    sqlx::query(unheard_of).execute(&mut site.connect().await).await.unwrap();
    say(format!("ALTER DATABASE {name} ALLOW_CONNECTIONS false")).await;
    say(format!(
        "SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE datname = '{name}'"
    ))
    .await;
    gate.open(false);
    for node in [&site, &worker] {
        assert_eq!((node.page("/healthz").await.0, node.page("/readyz").await.0), (200, 503));
        assert!(node.page("/metrics").await.1.contains("\noutflank_database_up 0\n"));
    }
    seat.resign(&site).await.refused(500, "internal");
    past(deadline).await;
    let back_at = now();
    say(format!("ALTER DATABASE {name} ALLOW_CONNECTIONS true")).await;

    assert_eq!(watcher.until(|game| game["status"] == "finished").await["verdict"], "ok");
    card.until(|card| card["description"] == "Unheard of").await;
    abandoned_after(&site, &seat, back_at).await;
    assert_eq!(site.page("/readyz").await.0, 200);
}

async fn a_starting_server_extends_no_clock_and_a_dead_one_does(database: Database) {
    let site =
        Site::start(database, &[PATIENCE, "--lease=4", "--top-level=0", "--languages=none"]).await;
    let in_reach_since = async || -> i64 {
        let latest = sqlx::query_scalar("SELECT MAX(in_reach_since) FROM nodes");
        latest.fetch_one(&mut site.connect().await).await.unwrap()
    };
    // A machine so busy that a server stands still has had an outage, so one quiet try is enough.
    let mut tries = 0..3;
    let mut other = loop {
        tries.next().expect("a start that extends no clock");
        let before = in_reach_since().await;
        let (seat, deadline) = on_the_clock(&site).await;
        let mut other = site.another_server(&[]);
        let moved = |game: &Value| game["deadline"] != deadline;
        if site.until(&seat.path, moved).await["verdict"] == "abandoned"
            && in_reach_since().await == before
        {
            break other;
        }
        other.signal(libc::SIGTERM);
        other.exit().await;
    };

    // Whoever was using that server could not move, although the first was up all along.
    let (seat, deadline) = on_the_clock(&other).await;
    past(deadline - 1500).await;
    other.crash();
    abandoned_after(&site, &seat, deadline).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_full_disk_gives_errors_and_no_damage() {
    let mut site = Site::start(Database::Sqlite, &[LOOPBACK, PATIENCE, "--top-level=0"]).await;
    let (agent, gate) = Gate::webhook(&site, json!({})).await;
    gate.shut();
    let pair = site.post("/pairs", json!({"a": agent.id, "b": "random"})).await.ok();
    gate.until_held(2).await;
    let (seat, deadline) = on_the_clock(&site).await;
    let game = site.get(&seat.path).await.ok();

    let leave_room = |bytes| {
        rlimit::prlimit(site.pid() as i32, Resource::FSIZE, Some((bytes, rlimit::INFINITY)), None)
            .unwrap()
    };
    // Part of the next commit fits, so that it is torn.
    leave_room(
        site.data.path().join("outflank.db-wal").metadata().unwrap().len().min(3 << 20) + 100,
    );
    eventually("the end of the room", async || {
        (site.post("/games", json!({"opponent": "random"})).await.status == 500).then_some(())
    })
    .await;
    leave_room(0);
    gate.open(false);
    seat.send(&site, text(&game["legal_moves"][0]), 2).await.refused(500, "internal");
    past(deadline).await;
    assert_eq!(site.get(&seat.path).await.ok()["moves"], game["moves"]);
    assert_eq!(site.page("/").await.0, 200);
    let back_at = now();
    leave_room(rlimit::INFINITY);

    for game in list(&pair["games"]) {
        assert_eq!(site.over(game).await["verdict"], "ok");
    }
    abandoned_after(&site, &seat, back_at).await;
    site.crash();
    super::copies::sound_contents(&site.data.path().join("outflank.db")).await;
}
