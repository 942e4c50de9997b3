//! A node that dies, freezes or stops hands its games on.

use serde_json::json;

use super::{Events, Gate, NO_GAMES, postgres_contents};
use crate::authors::LOOPBACK;
use crate::mock;
use crate::site::{Database, Site, eventually, list};

on_postgres! {
    a_frozen_workers_game_is_taken_over_and_the_worker_rejoins,
    a_node_without_the_lease_stores_no_move_result_or_void,
    a_stopping_worker_stores_its_move_and_hands_the_game_on,
}

const QUICKLY: [&str; 5] = [LOOPBACK, NO_GAMES, "--lease=4", "--top-level=0", "--languages=none"];

async fn a_frozen_workers_game_is_taken_over_and_the_worker_rejoins(database: Database) {
    let site = Site::start(database, &QUICKLY).await;
    let frozen = site.worker(&[]);
    let (agent, gate) = Gate::webhook(&site, json!({"seconds": 5})).await;
    gate.shut();
    let pair = site.post("/pairs", json!({"a": agent.id, "b": "random"})).await.ok();
    gate.until_held(2).await;
    frozen.signal(libc::SIGSTOP);
    gate.open(true);

    let mut other = site.worker(&[]);
    let games = [site.over(&pair["games"][0]).await, site.over(&pair["games"][1]).await];
    assert!(games.iter().all(|game| game["verdict"] == "ok"));
    other.crash();
    let card = site.get(&agent.path).await.ok();

    frozen.signal(libc::SIGCONT);
    let [game, _] = site.pair(&agent.id, "random").await;
    assert_eq!(game["verdict"], "ok");
    assert!(frozen.log().contains("this node's lease ran out"));
    for game in games {
        assert_eq!(site.over(&game["id"]).await["moves"], game["moves"]);
    }
    let played = |card: &serde_json::Value| -> u64 {
        ["wins", "draws", "losses"]
            .iter()
            .filter_map(|of| card["against_agents"][of].as_u64())
            .sum()
    };
    let now = site.get(&agent.path).await.ok();
    assert_eq!((played(&card), played(&now), &now["faults"]), (4, 6, &json!([])));
}

/// A woken node usually learns of its loss before it writes. Here it never does.
async fn a_node_without_the_lease_stores_no_move_result_or_void(database: Database) {
    let models = Gate::new(mock::model_server).await;
    let address = format!("--model-server={}", models.mock.url);
    let site = Site::start(database, &[&QUICKLY[..], &[&address]].concat()).await;
    let worker = site.worker(&[]);
    site.placed(2).await;
    let (agent, hook) = Gate::webhook(&site, json!({})).await;
    site.placed(3).await;

    let mut database = site.connect().await;
    // A move before a person's, a forfeit, a void, and moves before an agent's.
    for (player, gate, spoiled, games) in [
        (&*agent.id, &hook, false, 1),
        (&agent.id, &hook, true, 1),
        ("local-llama", &models, true, 1),
        (&agent.id, &hook, false, 2),
    ] {
        gate.shut();
        match games {
            1 => drop(site.challenge(player).await),
            _ => drop(site.post("/pairs", json!({"a": player, "b": "random"})).await.ok()),
        }
        gate.until_held(games).await;
        let to_the_server = "UPDATE games SET lease_owner = (SELECT name FROM nodes WHERE serves)
            WHERE lease_owner IS NOT NULL";
        sqlx::query(to_the_server).execute(&mut database).await.unwrap();
        let before = postgres_contents(&mut database).await;
        gate.open(spoiled);
        worker.until_metric("games_here", 0).await;
        let after = postgres_contents(&mut database).await;
        for table in ["games", "moves", "logs", "faults", "rivalries"] {
            assert!(after[table] == before[table], "{player} changed {table}");
        }
    }
}

async fn a_stopping_worker_stores_its_move_and_hands_the_game_on(database: Database) {
    let site = Site::start(
        database,
        &[LOOPBACK, NO_GAMES, "--lease=600", "--top-level=0", "--languages=none"],
    )
    .await;
    let mut stopping = site.worker(&["--stop-within=120"]);
    let (agent, gate) = Gate::webhook(&site, json!({})).await;
    gate.shut();
    let pair = site.post("/pairs", json!({"a": agent.id, "b": "random"})).await.ok();
    gate.until_held(2).await;
    let (id, calls) = (crate::site::text(&pair["games"][0]), gate.mock.calls().len());
    let mut watcher = Events::of(&site, &format!("game:{id}")).await;
    let ply = list(&watcher.next().await.unwrap()["moves"]).len();

    stopping.signal(libc::SIGTERM);
    eventually("unreadiness", async || {
        (stopping.page("/readyz").await == (503, "stopping\n".into())).then_some(())
    })
    .await;
    gate.open(false);
    assert!(stopping.exit().await.success());
    watcher.until(|game| list(&game["moves"]).len() > ply).await;
    assert_eq!(gate.mock.calls().len(), calls, "it began no further move");

    let _next = site.worker(&[]);
    assert_eq!(watcher.until(|game| game["status"] == "finished").await["verdict"], "ok");
}
