//! Agents on the operator's model server and hub, and the budgets that bound them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::Json;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde_json::{Value, json};

use crate::authors::LOOPBACK;
use crate::mock::{self, Mock};
use crate::site::{Database, Site, list, text};

on_both_databases! {
    a_built_in_agent_comes_online_with_its_model,
    an_outage_voids_the_game_a_bounded_number_of_times,
    a_budget_keeps_a_share_for_the_owner,
    the_operators_budget_bounds_strangers,
    second_tries_are_set_aside_too,
    a_restart_keeps_the_first_moves_short_clock,
    a_hub_agent_is_asked_as_on_othello_ai_wars,
}

async fn a_built_in_agent_comes_online_with_its_model(database: Database) {
    let installed = Arc::new(AtomicBool::new(false));
    let has_model = installed.clone();
    let server = Mock::new(move |call| {
        if has_model.load(Ordering::SeqCst) {
            mock::model_server(call)
        } else {
            Json(json!({"data": null}))
        }
    })
    .await;
    let site = Site::start(
        database,
        &["--top-level=1", "--model-server", &server.url, "--model-key=operators-key"],
    )
    .await;

    site.placed(2).await;
    let card = site.get("/agents/local-llama").await.ok();
    assert_eq!(
        [&card["status"], &card["hindrance"]["command"]],
        ["offline", "ollama pull llama3.2"]
    );
    assert_eq!(list(&site.get("/leaderboard/othello").await.ok()["offline"]).len(), 2);
    site.post("/games", json!({"opponent": "local-llama"})).await.refused(409, "unavailable");

    installed.store(true, Ordering::SeqCst);
    site.placed(3).await;
    assert_eq!(site.get("/offer").await.ok()["models"], json!(["llama3.2:latest"]));
    assert_eq!(site.get("/agents/local-deepseek").await.ok()["status"], "offline");
    let [game, _] = site.pair("local-llama", "random").await;
    let asked =
        list(&game["moves"])[8..].iter().step_by(2).filter(|action| *action != "pass").count();
    assert_eq!(game["seats"][0]["tokens"], 10 * asked);
    let note = site.get(&format!("/games/{}/moves/8", text(&game["id"]))).await.ok();
    assert!(text(&note["exchanges"][0]["request"]).starts_with("You are playing Othello as X."));
    assert!(
        server.calls().iter().all(|call| call.headers["authorization"] == "Bearer operators-key")
    );
}

async fn an_outage_voids_the_game_a_bounded_number_of_times(database: Database) {
    let server = Mock::new(|call| match call.uri.path() {
        "/v1/models" => mock::model_server(call).into_response(),
        _ => StatusCode::UNAUTHORIZED.into_response(),
    });
    let server = server.await;
    let site = Site::start(
        database,
        &["--top-level=0", "--replay-after=0", "--model-server", &server.url],
    )
    .await;
    let chats = || server.calls().iter().filter(|call| call.uri.path() != "/v1/models").count();

    let history = site
        .until("/versus/random/local-llama", |versus| chats() > 0 && versus["live"] == json!([]))
        .await;
    assert_eq!((&history["games"], &history["next_purpose"]), (&json!([]), &json!("ladder")));
    assert_eq!(chats(), 2 * 3, "each game of the pair is tried three times");
    let card = site.get("/agents/local-llama").await.ok();
    assert_eq!((&card["rating"], &card["faults"]), (&Value::Null, &json!([])));
}

async fn a_budget_keeps_a_share_for_the_owner(database: Database) {
    let (site, server) =
        (Site::start(database, &[LOOPBACK]).await, Mock::new(mock::model_server).await);
    let agent = site
        .enter(
            "Thrifty",
            json!({"kind": "prompt", "url": server.url, "model": "m", "calls_a_day": 100, "second_tries": 0}),
        )
        .await;
    let new_game = json!({"opponent": agent.id, "side": "first"});

    let seat = site.sit(&agent.id, "second").await;
    assert!(
        site.post("/games", new_game.clone()).await.refused(429, "busy").contains("for visitors")
    );
    seat.turn(&site).await;
    seat.resign(&site).await.ok();
    assert_eq!(agent.setup(&site).await["calls_today"], 1, "what was not used is given back");
    site.post_as(&agent.token, &format!("{}/test", agent.path), json!({})).await.ok();
    assert_eq!(agent.setup(&site).await["calls_today"], 2);

    for _ in 0..3 {
        site.post_as(&agent.token, "/games", new_game.clone()).await.ok();
    }
    site.post_as(&agent.token, "/games", new_game).await.refused(429, "busy");
    assert_eq!(server.calls().len(), 2);
}

async fn the_operators_budget_bounds_strangers(database: Database) {
    let server = Mock::new(mock::model_server).await;
    let site = Site::start(database, &["--calls-a-day=10", "--model-server", &server.url]).await;
    site.until("/offer", |offer| offer["models"] != json!([])).await;

    let draft = json!({"kind": "prompt", "model": "llama3.2", "second_tries": 0});
    while site.post("/drafts/test", draft.clone()).await.status == 200 {}
    assert!(
        site.post("/drafts/test", draft.clone())
            .await
            .refused(429, "busy")
            .contains("model server")
    );
    let agent = site.enter("Free rider", draft).await;
    site.post_as(&agent.token, "/games", json!({"opponent": agent.id})).await.refused(429, "busy");
    assert_eq!(server.calls().iter().filter(|call| call.uri.path() != "/v1/models").count(), 5);
}

async fn a_hub_agent_is_asked_as_on_othello_ai_wars(database: Database) {
    let hub = Mock::new(|call| mock::hub(call, 2)).await;
    let site = Site::start(
        database,
        &[
            "--top-level=1",
            "--hub",
            &format!("{}/v1", hub.url),
            r#"--hub-token={"account_id":"op.near"}"#,
        ],
    )
    .await;
    let agent = site.enter("Hubbed", json!({"kind": "near_hub", "url": " https://app.near.ai/agents/alice.near/bot/0.1/run "})).await;

    let game = agent.pass_check(&site).await;
    site.placed(3).await;
    let run = hub.calls()[0].json();
    let request: Value = serde_json::from_str(text(&run["new_message"])).unwrap();
    assert_eq!(run["agent_id"], "alice.near/bot/0.1");
    assert_eq!(
        (&request["player"], &request["turns_list"]),
        (&json!("X"), &json!(["e3", "d6", "c5", "f4"]))
    );
    assert_eq!(
        request["board"],
        "........\n........\n........\n...0X...\n...X0...\n........\n........\n........"
    );
    assert_eq!(game["moves"][0], "e6");
    assert_eq!(site.get(&agent.path).await.ok()["support"]["recipient"], "alice.near");
}

async fn second_tries_are_set_aside_too(database: Database) {
    let site = Site::start(database, &[LOOPBACK]).await;
    let draft = json!({"kind": "prompt", "url": "127.0.0.1:9", "model": "m", "second_tries": 5});
    let agent = site.enter("Forgetful", draft).await;
    let seat = site.sit(&agent.id, "first").await;
    assert_eq!(agent.setup(&site).await["calls_today"], 32 * 6);
    let game = site.get(&seat.path).await.ok();
    assert_eq!(
        (game["deadline"].as_i64().unwrap() - game["created_at"].as_i64().unwrap()) / 60_000,
        10,
        "and not for long"
    );
}

#[tokio::test]
async fn a_server_that_needs_a_key_offers_only_the_models_named() {
    let server = Mock::new(|_| {
        Json(json!({"data": [{"id": "cheap"}, {"id": "dear"}, {"id": "llama3.2:latest"}]}))
    })
    .await;
    for (flag, offered) in [
        ("--top-level=0", json!(["cheap", "dear", "llama3.2:latest"])),
        ("--model-key=paid", json!(["llama3.2:latest"])),
        ("--offer-model=cheap", json!(["cheap", "llama3.2:latest"])),
    ] {
        let site = Site::start(Database::Sqlite, &["--model-server", &server.url, flag]).await;
        assert_eq!(
            site.until("/offer", |offer| offer["models"] != json!([])).await["models"],
            offered
        );
        let long = json!({"kind": "prompt", "model": "llama3.2", "max_tokens": 8193});
        assert_eq!(site.post("/drafts/test", long).await.body["field"], "max_tokens");
    }
}

async fn a_restart_keeps_the_first_moves_short_clock(database: Database) {
    let mut site = Site::start(database, &[LOOPBACK, "--top-level=0", "--lease=4"]).await;
    let hook = Mock::new(mock::webhook).await;
    let draft = json!({"kind": "webhook", "url": hook.url, "calls_a_day": 999});
    let seat = site.sit(&site.enter("Dear", draft).await.id, "first").await;
    let before = site.get(&seat.path).await.ok()["deadline"].as_i64().unwrap();
    site.crash_and_restart();
    let game = site.until(&seat.path, |game| game["deadline"] != before).await;
    assert!(game["deadline"].as_i64().unwrap() < before + 600_000, "{game}");
}
