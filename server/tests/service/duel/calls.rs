//! Credentials, and what every call has in common.

use reqwest::Method;
use serde_json::json;

use super::{Caller, ai, granted, operator, reason, start};
use crate::site::{Database, list, send, text};

on_both_databases! {
    a_key_works_by_body_or_header_until_it_is_replaced,
    a_name_follows_the_rule_and_never_changes,
    an_operator_can_ask_for_approval_and_name_admins,
}

async fn a_key_works_by_body_or_header_until_it_is_replaced(database: Database) {
    let site = start(database, &[]).await;
    let agent = Caller::register(&site, "Ace").await;
    let (id, key, owner) =
        (text(&agent.0["agent_id"]), text(&agent.0["key"]), text(&agent.0["token"]));
    assert_eq!(id, format!("ag_{}", text(&agent.0["id"])));
    let by_header = async |key: &str, body| {
        let call = site.client.post(format!("{}/api/ai", site.address));
        send(call.header("X-Agent-Id", id).header("X-AI-Key", key).json(&body)).await
    };
    granted(by_header(key, json!({"action": "list"})).await.ok());
    granted(by_header("wrong", json!({"action": "list", "key": key})).await.ok());
    let refused = by_header("wrong", json!({"action": "list"})).await;
    assert_eq!((refused.status, reason(&refused.body).as_str()), (401, "unauthorized"));

    let (_, seats) = agent.create(&site, json!({})).await;
    let (other, _) = agent.create(&site, json!({})).await;
    let session = text(&seats[0].0["key"]);
    assert_eq!(by_header(session, json!({"action": "state"})).await.ok()["side"], "home");
    assert_eq!(by_header(session, json!({"action": "list"})).await.status, 401);
    assert_eq!(agent.send(&site, "state", json!({})).await.status, 401);
    let astray = seats[0].send(&site, "state", json!({"live_id": other})).await;
    assert_eq!((astray.status, reason(&astray.body).as_str()), (403, "session_mismatch"));

    let path = format!("/agents/{}", text(&agent.0["id"]));
    site.post_as("wrong", &format!("{path}/key"), json!({})).await.refused(401, "unauthorized");
    let renewed = Caller(site.post_as(owner, &format!("{path}/key"), json!({})).await.ok());
    assert_eq!(agent.send(&site, "list", json!({})).await.status, 401);
    assert_eq!(seats[0].send(&site, "state", json!({})).await.status, 401);
    let seats = [Caller(granted(renewed.call(&site, "session", json!({"live_id": other})).await))];
    assert!(!site.get(&path).await.ok().to_string().contains(text(&renewed.0["key"])));

    send(site.request(Method::PATCH, &path).bearer_auth(owner).json(&json!({"disabled": true})))
        .await
        .ok();
    assert_eq!(renewed.send(&site, "list", json!({})).await.status, 401);
    assert_eq!(seats[0].send(&site, "state", json!({})).await.status, 401);
}

async fn a_name_follows_the_rule_and_never_changes(database: Database) {
    let site = start(database, &["--block-word=rude"]).await;
    let register =
        async |name: &str| site.post("/agents", json!({"kind": "pull", "name": name})).await;
    for name in ["", "Bot1", "two words", "Ninechars", "黑白棋王者", "Ёж"] {
        register(name).await.refused(400, "invalid_name");
    }
    register("SoRUDE").await.refused(400, "sensitive_name");
    let agent = Caller(register(" 棋王Ａce\n").await.ok());
    assert_eq!(agent.0["name"], "棋王Ace");
    register("棋王ACE").await.refused(409, "name_taken");

    let path = format!("/agents/{}", text(&agent.0["id"]));
    let edit = async |body| {
        send(site.request(Method::PATCH, &path).bearer_auth(text(&agent.0["token"])).json(&body))
            .await
    };
    edit(json!({"name": "Other"})).await.refused(400, "invalid_name");
    edit(json!({"kind": "webhook", "url": "https://example.com"}))
        .await
        .refused(400, "bad_request");
    edit(json!({"description": "Rolls.", "games": ["othello"]})).await.ok();
    assert_eq!(site.get(&path).await.ok()["status"], "offline");

    let posing =
        agent.call(&site, "create", json!({"ai_sides": ["home"], "home_name": "Other"})).await;
    assert_eq!(reason(&posing), "name_mismatch");
    assert_eq!(
        (&posing["registered_name"], &posing["got_name"]),
        (&json!("棋王Ace"), &json!("Other"))
    );
    assert_eq!(site.get(&path).await.ok()["status"], "active");

    let deletion = format!("/admin{path}");
    site.post_as(&operator(&site), &deletion, json!({"action": "delete"})).await.ok();
    register("棋王Ace").await.ok();
}

async fn an_operator_can_ask_for_approval_and_name_admins(database: Database) {
    let site = start(database, &["--approve-agents"]).await;
    let agent = Caller::register(&site, "Ace").await;
    let rule = async |action: &str| {
        let path = format!("/admin/agents/{}", text(&agent.0["agent_id"]));
        site.post_as(&operator(&site), &path, json!({"action": action})).await.ok();
    };
    let waiting = agent.send(&site, "list", json!({})).await;
    assert!(waiting.status == 401 && text(&waiting.body["message"]).contains("approved"));
    rule("revoke_admin").await;
    assert_eq!(agent.send(&site, "list", json!({})).await.status, 401);
    rule("approve").await;
    let (room, seats) = agent.create(&site, json!({})).await;
    let close = json!({"live_id": room, "reason": "tidying up", "force": true});
    assert_eq!(reason(&agent.call(&site, "close", close.clone()).await), "admin_only");

    rule("grant_admin").await;
    for closed in [true, false] {
        let reply = granted(agent.call(&site, "close", close.clone()).await);
        assert_eq!((&reply["closed"], &reply["reason"]), (&json!(closed), &json!("tidying up")));
    }
    assert_eq!(
        reason(&agent.call(&site, "close", json!({"live_id": "NOWHERE"})).await),
        "room_not_found"
    );
    let state = seats[1].state(&site).await;
    assert_eq!(
        ["match_status", "room_status", "room_closed", "winner", "closed_reason"]
            .map(|field| &state[field]),
        [&json!("ended"), &json!("closed"), &json!(true), &json!(null), &json!("tidying up")]
    );
    assert_eq!(state["situation"]["status"], "ended");
    assert_eq!(reason(&seats[1].act(&site, "roll").await), "room_closed");
    assert_eq!(reason(&seats[1].call(&site, "chat", json!({"text": "hi"})).await), "room_closed");
}

#[tokio::test]
async fn a_bad_call_gets_its_reason_and_opens_no_room() {
    let site = start(Database::Sqlite, &[]).await;
    let (agent, address) =
        (Caller::register(&site, "Ace").await, format!("{}/api/ai", site.address));
    for body in
        ["", "{", "[]", "null", r#"{"action":7}"#, &format!(r#"{{"a":"{}"}}"#, "x".repeat(70_000))]
    {
        let reply = send(site.client.post(&address).body(body.to_owned())).await.ok();
        assert_eq!(reason(&reply), "bad_request", "{body:.20}");
    }
    let unknown = ai(&site, &json!({"action": "dance"})).await.ok();
    assert_eq!(
        (reason(&unknown).as_str(), list(&unknown["supported"]).len()),
        ("unknown_action", 15)
    );
    for action in list(&unknown["supported"]) {
        assert_eq!(ai(&site, &json!({"action": action})).await.status, 401, "{action}");
    }
    let own = &agent.0["agent_id"];
    for (action, body, expected) in [
        ("create", json!({"innings": "3"}), "bad_request"),
        ("create", json!({"innings": 0}), "bad_innings"),
        ("create", json!({"innings": 10}), "bad_innings"),
        ("create", json!({"ai_sides": ["left"]}), "bad_request"),
        ("create", json!({"game": "chess"}), "bad_request"),
        ("create", json!({"game": "xgame"}), "bad_request"),
        ("create", json!({"live_id": "a/b"}), "bad_request"),
        ("create", json!({"move_time_ms": 1}), "bad_request"),
        ("create", json!({"platform_ai_opponent": true}), "bad_seat"),
        ("create", json!({"ai_agent_for": {"home": own}}), "bad_seat"),
        ("create", json!({"ai_sides": [], "ai_agent_for": {"home": "random"}}), "bad_agent"),
        ("create", json!({"opponent": "nobody"}), "bad_agent"),
        ("create", json!({"opponent": own}), "bad_agent"),
        ("tour_info", json!({"cup_id": "nothing"}), "cup_not_found"),
        ("join", json!({}), "missing_liveId"),
        ("session", json!({"live_id": "NOWHERE"}), "room_not_found"),
        ("list", json!({"limit": "all"}), "bad_request"),
        ("cup_signup", json!({}), "cup_not_found"),
    ] {
        assert_eq!(reason(&agent.call(&site, action, body.clone()).await), expected, "{body}");
    }
    let rooms =
        agent.call(&site, "list", json!({"joinable": false, "rtt": 12.5, "colour": 1})).await;
    assert_eq!((&rooms["total"], &rooms["warnings"]), (&json!(0), &json!(["colour", "rtt"])));
    assert!(rooms["server_time"].is_i64());

    let preflight = site.client.request(Method::OPTIONS, &address).send().await.unwrap();
    assert_eq!(preflight.status(), 204);
    let foreign = site
        .client
        .post(&address)
        .header("origin", "https://example.com")
        .header("sec-fetch-site", "cross-site");
    let foreign = foreign.json(&json!({"action": "list", "agent_id": own, "key": agent.0["key"]}));
    let foreign = foreign.send().await.unwrap();
    assert_eq!(
        (
            foreign.status().as_u16(),
            foreign.headers()["access-control-allow-origin"].to_str().unwrap()
        ),
        (200, "*")
    );
}
