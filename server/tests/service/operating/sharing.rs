//! Several nodes are one arena.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::sleep;

use super::{Events, Gate, KEYS, NO_GAMES};
use crate::authors::{LOOPBACK, PIN};
use crate::mock::{self, Mock};
use crate::site::{Database, Site, list, text};

on_postgres! {
    a_visitor_may_use_any_server_while_a_worker_plays,
    limits_count_on_all_servers_together,
    an_agents_games_at_once_count_on_all_nodes_together,
    the_model_servers_slots_count_on_all_nodes_together,
    a_program_is_played_where_its_language_is,
    a_model_is_on_line_if_a_node_that_plays_has_it,
    a_node_with_other_keys_or_settings_is_refused,
}

/// Long enough for every node to have looked at the queue again.
const ANOTHER_LOOK: Duration = Duration::from_millis(1600);

async fn a_visitor_may_use_any_server_while_a_worker_plays(database: Database) {
    let a = Site::start(database, &[LOOPBACK, NO_GAMES, "--languages=none"]).await;
    let (b, worker) = (a.another_server(&[NO_GAMES]), a.worker(&[]));
    assert_eq!(a.placed(3).await, b.placed(3).await);

    let seat = a.sit("random", "first").await;
    let mut watcher = Events::of(&b, &seat.path.replace("/games/", "game:")).await;
    for door in [&a, &b, &a, &b] {
        let game = watcher.until(|game| game["to_move"] == "first").await;
        seat.send(door, text(&game["legal_moves"][0]), list(&game["moves"]).len()).await.ok();
    }

    let mut ladder = Events::of(&b, "ladder:othello").await;
    let hook = Mock::new(mock::webhook).await;
    let agent = a.enter("Roamer", json!({"kind": "webhook", "url": hook.url})).await;
    // At once: the next request may well reach the other server.
    agent.edit(&b, json!({"name": "Rover"})).await.ok();
    assert_eq!(a.get(&agent.path).await.ok()["name"], "Rover");
    agent.pass_check(&b).await;
    let has_met_all = |standing: &Value| standing["name"] == "Rover" && standing["opponents"] == 3;
    ladder.until(|ladder| list(&ladder["standings"]).iter().any(has_met_all)).await;
    assert_eq!(a.placed(4).await, b.placed(4).await);
    worker.until_metric("games{state=\"playing\"", 0).await;
    assert_eq!(worker.metric("games_ended").await, 13.0, "each pair once, and the check");
}

async fn limits_count_on_all_servers_together(database: Database) {
    let a = Site::start(database, &[LOOPBACK, "--games-an-hour=2", "--languages=none"]).await;
    let hook = Mock::new(mock::webhook).await;
    let agent = a.enter("Guessed", json!({"kind": "webhook", "url": hook.url})).await;
    a.sit("random", "first").await;
    let b = a.another_server(&[]);
    // A change to an agent is answered only when the other server has heard all that came before.
    let heard = async |from: &Site| agent.edit(from, json!({})).await.ok();
    a.until_metric("nodes{role=\"server\"", 2).await;
    sleep(ANOTHER_LOOK).await;
    b.sit("random", "first").await;
    heard(&b).await;
    for door in [&a, &b] {
        let message = door.post("/games", json!({"opponent": "random"})).await.refused(429, "busy");
        assert!(message.starts_with("Your address has started too many games."));
    }

    // Five guesses are free, five more may wait their turn, and the rest are turned away.
    let guess = async |door: &Site| {
        door.post(&format!("{}/login", agent.path), json!({"pin": PIN})).await.status
    };
    let mut guesses: futures::stream::FuturesUnordered<_> = (0..40).map(|_| guess(&a)).collect();
    while futures::StreamExt::next(&mut guesses).await != Some(429) {}
    heard(&a).await;
    tokio::select! {
        status = guess(&b) => assert_eq!(status, 429),
        () = sleep(ANOTHER_LOOK) => {}
    }
}

async fn an_agents_games_at_once_count_on_all_nodes_together(database: Database) {
    let site = Site::start(database, &[LOOPBACK, NO_GAMES, "--languages=none"]).await;
    let workers = [(); 2].map(|()| site.worker(&["--games-at-once=3"]));
    site.placed(3).await;
    let (agent, gate) = Gate::webhook(&site, json!({"games_at_once": 4})).await;

    gate.shut();
    for opponent in ["random", "engine-1", "engine-2"] {
        site.post("/pairs", json!({"a": agent.id, "b": opponent})).await.ok();
    }
    gate.until_held(4).await;
    sleep(ANOTHER_LOOK).await;
    assert_eq!((gate.held(), site.metric("games{state=\"waiting\"").await), (4, 2.0));
    for worker in &workers {
        assert!(worker.metric("games_here").await > 0.0, "the games are spread");
    }
    gate.open(false);
    site.until_metric("games{", 0).await;
}

async fn the_model_servers_slots_count_on_all_nodes_together(database: Database) {
    let models = Gate::new(mock::model_server).await;
    models.shut();
    let address = format!("--model-server={}", models.mock.url);
    let flags =
        [&address, "--model-slots=1", "--top-level=0", "--games-at-once=1", "--languages=none"];
    let site = Site::start(database, &flags).await;
    let worker = site.worker(&[]);

    // Each node has one game of the model's first pair.
    worker.until_metric("games_here", 1).await;
    site.until_metric("games_here", 1).await;
    models.until_held(1).await;
    sleep(ANOTHER_LOOK).await;
    assert_eq!(models.held(), 1);
    models.open(false);
    site.placed(2).await;
}

async fn a_model_is_on_line_if_a_node_that_plays_has_it(database: Database) {
    let site = Site::start(database, &["--top-level=0", "--languages=none"]).await;
    let models = Mock::new(mock::model_server).await;
    let mut worker = site.worker(&[&format!("--model-server={}", models.url)]);
    site.placed(2).await;
    assert_eq!(site.pair("local-llama", "random").await[0]["verdict"], "ok");
    worker.signal(libc::SIGTERM);
    worker.exit().await;
    site.until("/agents/local-llama", |card| card["status"] == "offline").await;
}

async fn a_program_is_played_where_its_language_is(database: Database) {
    let site = Site::start(database, &["--top-level=0", "--languages=none"]).await;
    let source = "def choose_move(board, legal_moves):\n    return legal_moves[0]\n";
    let draft = json!({"name": "Snake", "kind": "program", "language": "python", "source": source});
    assert_eq!(
        site.post("/agents", draft.clone()).await.refused(400, "bad_request"),
        "This arena runs no programs."
    );

    let (other, mut python) =
        (site.worker(&["--languages=c"]), site.worker(&["--languages=python"]));
    site.until("/languages", |offer| list(&offer["languages"]).len() == 2).await;
    assert!(
        site.post("/drafts/test", draft.clone())
            .await
            .refused(409, "unavailable")
            .contains("workers")
    );
    let agent = site.enter("Snake", draft).await;
    site.placed(2).await;

    // A game outlives its only worker, and nobody else touches it.
    python.signal(libc::SIGSTOP);
    let pair = site.post("/pairs", json!({"a": agent.id, "b": "random"})).await.ok();
    sleep(ANOTHER_LOOK).await;
    assert_eq!(site.get(&super::path_of(&pair["games"][0])).await.ok()["status"], "queued");
    python.crash_and_restart();
    for game in list(&pair["games"]) {
        assert_eq!(site.over(game).await["verdict"], "ok");
    }
    assert_eq!(other.metric("games_ended").await + site.metric("games_ended").await, 0.0);
}

async fn a_node_with_other_keys_or_settings_is_refused(database: Database) {
    let site = Site::start(database, &[LOOPBACK]).await;
    let refusal = |files: &[&str], flags: &[&str]| site.try_node(files, flags).err().unwrap();
    let not_shared = " is not the one that the running nodes have. Copy theirs to it\n";
    assert!(refusal(&[], &["worker"]).ends_with(&format!("secret.key{not_shared}")));
    assert!(refusal(&KEYS[1..], &[]).ends_with(&format!("secret.key{not_shared}")));
    assert!(refusal(&KEYS[..1], &[]).ends_with(&format!("operator.token{not_shared}")));
    assert_eq!(
        refusal(&KEYS, &["worker", "--allow-agent-host=127.0.0.1:9"]),
        "error: --allow-agent-host is \"127.0.0.1:9\" here, but \"127.0.0.1\" on a running server. \
         Give the worker the same settings\n"
    );
    let alone = Site::start_in(super::folder_with(&site, &[]), vec!["worker".into()]);
    assert!(alone.err().unwrap().contains("a worker needs a database that other nodes can share"));

    let forget =
        "DELETE FROM _sqlx_migrations WHERE version = (SELECT MAX(version) FROM _sqlx_migrations)";
    sqlx::query(forget).execute(&mut site.connect().await).await.unwrap();
    assert!(refusal(&KEYS, &[]).contains("nodes of an older release are using the database"));
    assert_eq!(site.metric("nodes{").await, 1.0);
}
