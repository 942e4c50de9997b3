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
    assert_eq!((list(&listed["rooms"]).len(), list(&pair.ok()["games"]).len()), (2, 2));
    for room in list(&listed["rooms"]) {
        let last = agent.join(&site, &room["live_id"]).await.play_out(&site).await;
        assert_eq!(last["side"], room["my_side"]);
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
