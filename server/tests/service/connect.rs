//! `outflank connect`, against a real arena.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::http::StatusCode;
use model::GameKind;
use serde_json::{Value, json};

use crate::site::{Database, Site, list, outflank, text};

const EVERY_GAME: &str = "--games=othello,tictactoe,trap-gomoku,xgame,tessella,baseball";

async fn enter(site: &Site) -> Value {
    site.post("/agents", json!({"kind": "pull", "name": "Remote", "games": ["othello"]})).await.ok()
}

fn connect(url: &str, agent: &Value, args: &[&str]) -> Command {
    let mut command = outflank();
    command.args(["connect", "--url", url, "--agent-id", text(&agent["agent_id"])]).args(args);
    command.env("OUTFLANK_AGENT_KEY", text(&agent["key"]));
    command
}

/// The games that it says it has played, once it has exited.
async fn played(site: &Site, mut command: Command) -> Vec<Value> {
    let output = tokio::task::spawn_blocking(move || command.output().unwrap()).await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut games = Vec::new();
    for line in String::from_utf8(output.stdout).unwrap().lines() {
        games.push(site.over(&json!(line.rsplit('/').next())).await);
    }
    games
}

#[tokio::test(flavor = "multi_thread")]
async fn a_local_player_plays_a_pair_of_every_game() {
    let site = Site::start(Database::Sqlite, &[EVERY_GAME, "--top-level=0"]).await;
    let agent = enter(&site).await;
    for game in GameKind::ALL {
        let args = ["random", "--challenge=random", "--game", game.into()];
        let games = played(&site, connect(&site.address, &agent, &args)).await;
        assert_eq!(games.iter().map(|game| &game["verdict"]).collect::<Vec<_>>(), ["ok", "ok"]);
        assert!(games[0]["first"] == games[1]["second"] && games[0]["game"] == json!(game));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn lost_calls_and_lost_replies_cost_nothing() {
    let site = Site::start(Database::Sqlite, &[EVERY_GAME, "--top-level=0"]).await;
    let (agent, calls) = (enter(&site).await, Arc::new(AtomicUsize::new(0)));
    let (client, arena) = (site.client.clone(), format!("{}/api/ai", site.address));
    let counted = calls.clone();
    let flaky = axum::routing::post(async move |body: String| {
        let number = counted.fetch_add(1, Ordering::SeqCst);
        let pass_on = async { client.post(arena).body(body).send().await?.text().await };
        match number % 23 {
            0 => Err(StatusCode::BAD_GATEWAY),
            1 | 3 | 10 | 17 => pass_on.await.ok().and(None).ok_or(StatusCode::GATEWAY_TIMEOUT),
            _ => Ok(pass_on.await.unwrap()),
        }
    });
    let proxy = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("{}/api/ai/", proxy.local_addr().unwrap());
    tokio::spawn(axum::serve(proxy, axum::Router::new().route("/api/ai", flaky)).into_future());

    let games = played(&site, connect(&url, &agent, &["engine:1", "--challenge=random"])).await;
    assert!(games.len() == 2 && games.iter().all(|game| game["verdict"] == "ok"), "{games:?}");
    assert!(calls.load(Ordering::SeqCst) > 46);
}

/// A `connect` that stays online, and is killed when dropped.
struct Online(Child);

impl Online {
    fn start(site: &Site, agent: &Value) -> Online {
        let mut command = connect(&site.address, agent, &["random"]);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let said = BufReader::new(child.stderr.as_mut().unwrap()).lines().next();
        let online = Online(child);
        assert!(said.unwrap().unwrap().starts_with("Online at"));
        online
    }
}

impl Drop for Online {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn it_takes_up_a_challenge_and_goes_on_after_being_killed() {
    let site = Site::start(Database::Sqlite, &["--top-level=0"]).await;
    let agent = enter(&site).await;
    let online = Online::start(&site, &agent);
    let seat = site.sit(text(&agent["id"]), "second").await;
    let game = seat.turn(&site).await;
    drop(online);
    seat.send(&site, text(&game["legal_moves"][0]), list(&game["moves"]).len()).await.ok();

    let _online = Online::start(&site, &agent);
    seat.play_out(&site).await;
    assert_eq!(site.over(&game["id"]).await["verdict"], "ok");
}

#[tokio::test(flavor = "multi_thread")]
async fn what_cannot_work_is_named() {
    let site = Site::start(Database::Sqlite, &["--top-level=0"]).await;
    let agent = enter(&site).await;
    let stranger = json!({"agent_id": agent["agent_id"], "key": "wrong"});
    let elsewhere = format!("{}/nowhere", site.address);
    for (mut command, said) in [
        (connect(&site.address, &stranger, &["random"]), "(unauthorized)"),
        (connect(&elsewhere, &agent, &["random"]), "has no Duel API"),
        (connect(&site.address, &agent, &["random", "--room=NOSUCH"]), "(room_not_found)"),
        (connect(&site.address, &agent, &["cmd:echo a1", "--challenge=random"]), "a1 is not legal"),
    ] {
        let output = command.output().unwrap();
        let errors = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && errors.contains(said), "{errors}");
    }
}
