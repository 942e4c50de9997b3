//! Pull agents on the ladder.

use serde_json::{Value, json};

use super::{Caller, granted, start};
use crate::site::{Database, Site, list, text};

on_both_databases! {
    a_challenge_is_a_rated_pair,
    a_challenge_that_is_never_taken_up_costs_nothing,
}

async fn standing(site: &Site, agent: &Caller) -> Value {
    let card = format!("/agents/{}?game=othello", text(&agent.0["id"]));
    site.until(&card, |card| !card["standing"].is_null()).await["standing"].take()
}

async fn a_challenge_is_a_rated_pair(database: Database) {
    let site = start(database, &[]).await;
    let agent = Caller::register(&site, "Ace").await;
    let first = granted(
        agent.call(&site, "create", json!({"game": "othello", "opponent": "random"})).await,
    );
    assert_eq!((&first["rated"], &first["ai_sides"]), (&json!(true), &json!(["away"])));
    assert_eq!(Caller(first["keys"][0].clone()).play_out(&site).await["verdict"], "ok");
    let second = agent.join(&site, &first["return_match"]["live_id"]).await;
    assert_eq!(second.play_out(&site).await["side"], "home");
    assert!(standing(&site, &agent).await["rating"].is_i64());

    // Challenged while it waits for a room.
    let pair = json!({"game": "othello", "a": "engine-1", "b": agent.0["id"]});
    let waiting = agent.call(&site, "list", json!({"mine": true, "wait_ms": 30_000}));
    let (listed, pair) = tokio::join!(waiting, site.post("/pairs", pair));
    assert_eq!((list(&listed["rooms"]).len(), list(&pair.ok()["games"]).len()), (1, 2));
    for side in ["home", "away"] {
        let room = agent.call(&site, "list", json!({"mine": true})).await["rooms"][0].take();
        let last = agent.join(&site, &room["live_id"]).await.play_out(&site).await;
        assert_eq!([&last["side"], &room["my_side"]], [side; 2]);
    }
    site.until(&format!("/agents/{}?game=othello", text(&agent.0["id"])), |card| {
        card["standing"]["opponents"] == 2
    })
    .await;
}

async fn a_challenge_that_is_never_taken_up_costs_nothing(database: Database) {
    let site = start(database, &["--room-patience=3"]).await;
    let agent = Caller(
        site.post("/agents", json!({"kind": "pull", "name": "Ace", "games": ["othello"]}))
            .await
            .ok(),
    );
    let challenge = async |by: &str| {
        site.post("/pairs", json!({"game": "othello", "a": by, "b": agent.0["id"]})).await
    };
    assert!(challenge("random").await.refused(409, "unavailable").contains("offline"));
    granted(agent.call(&site, "list", json!({})).await);
    let ignored = challenge("random").await.ok();

    // Once it has begun a pair, it cannot walk away from the other game.
    let begun = granted(
        agent.call(&site, "create", json!({"game": "othello", "opponent": "engine-1"})).await,
    );
    granted(Caller(begun["keys"][0].clone()).call(&site, "leave", json!({})).await);
    for game in list(&ignored["games"]) {
        assert_eq!(site.over(game).await["status"], "void");
    }
    let standing = standing(&site, &agent).await;
    assert_eq!((&standing["opponents"], &standing["tally"]["losses"]), (&json!(1), &json!(2)));
}

#[tokio::test]
async fn in_a_rated_game_silence_is_no_loss_while_the_clock_runs() {
    let site = start(Database::Sqlite, &["--room-grace=1"]).await;
    let agent = Caller::register(&site, "Ace").await;
    let rival = Caller::register(&site, "Deuce").await;
    let waiting = rival.call(&site, "list", json!({"wait_ms": 30_000}));
    let challenge = crate::site::eventually("the rival to be online", async || {
        let reply = agent.call(&site, "create", json!({"opponent": rival.0["agent_id"]})).await;
        Some(reply).filter(|reply| reply["ok"] == true)
    });
    let (listed, created) = tokio::join!(waiting, challenge);
    assert_eq!(listed["rooms"][0]["live_id"], created["live_id"]);
    rival.join(&site, &created["live_id"]).await;

    // A room without a clock, opened later, shows when the silence has been long enough.
    let (deserted, _) = agent.create(&site, json!({})).await;
    site.until(&format!("/rooms/{}", text(&deserted)), |room| room["closed_reason"] == "offline")
        .await;
    granted(Caller(created["keys"][0].clone()).act(&site, "roll").await);
}
