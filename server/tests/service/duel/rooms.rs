use futures::future::join_all;
use serde_json::{Value, json};

use super::{Caller, granted, reason, start};
use crate::site::{Database, Site, eventually, list, text};

on_both_databases! {
    of_twenty_racing_for_a_seat_one_gets_it,
    held_seats_and_the_houses_are_not_for_others,
    people_and_agents_share_one_log,
    a_friend_takes_the_seat_by_the_invitation_alone,
    each_timer_closes_its_room,
}

fn path(room: &Value) -> String {
    format!("/rooms/{}", text(room))
}

async fn of_twenty_racing_for_a_seat_one_gets_it(database: Database) {
    let site = start(database, &[]).await;
    let (host, crowd) = (Caller::register(&site, "Host").await, Caller::crowd(&site, 20).await);
    let waiting = json!({"ai_sides": ["home"], "away_name": "Guests", "live_id": "DERBY"});
    let created = granted(host.call(&site, "create", waiting.clone()).await);
    assert_eq!(
        ["match_status", "open_sides", "situation", "warnings"].map(|field| &created[field]),
        [&json!("waiting"), &json!(["away"]), &json!(null), &json!(["away_name"])]
    );
    assert_eq!(reason(&host.call(&site, "create", waiting).await), "room_conflict");
    let home = Caller(created["keys"][0].clone());
    assert_eq!(reason(&home.act(&site, "roll").await), "illegal_op/match_not_live");
    let listed = crowd[0].call(&site, "list", json!({})).await["rooms"][0].take();
    assert_eq!(listed["home_uid"], format!("{:.4}****", text(&home.0["uid"])));

    let room = json!({"live_id": "DERBY"});
    let joins = join_all(crowd.iter().map(|agent| agent.call(&site, "join", room.clone()))).await;
    let winner = joins.iter().position(|reply| reply["ok"] == true).unwrap();
    assert_eq!(
        joins.iter().filter(|reply| reply["ok"] == false && reason(reply) == "seat_taken").count(),
        19
    );
    assert_eq!(home.state(&site).await["teams"]["away"], crowd[winner].0["name"]);
    assert_eq!(crowd[0].call(&site, "list", json!({})).await["total"], 0);

    // As after a restart of the client.
    assert_eq!(reason(&crowd[winner].call(&site, "join", room.clone()).await), "seat_taken");
    let away = Caller(granted(crowd[winner].call(&site, "session", room.clone()).await));
    assert_eq!(Caller(joins[winner].clone()).send(&site, "heartbeat", json!({})).await.status, 401);
    assert_eq!(granted(away.call(&site, "leave", json!({})).await)["match_status"], "ended");
    assert_eq!(away.send(&site, "state", json!({})).await.status, 401);
    assert_eq!(home.state(&site).await["winner"], "home");
    assert_eq!(reason(&crowd[winner].call(&site, "session", room).await), "duel_ended");
}

async fn held_seats_and_the_houses_are_not_for_others(database: Database) {
    let site = start(database, &[]).await;
    let crowd = Caller::crowd(&site, 3).await;
    let (host, guest, stranger) = (&crowd[0], &crowd[1], &crowd[2]);
    let held = json!({"ai_sides": ["away"], "ai_agent_for": {"home": guest.0["agent_id"]}, "game": "tictactoe"});
    let (room, keys) = host.create(&site, held).await;
    assert_eq!(
        reason(&stranger.call(&site, "join", json!({"live_id": room, "side": "home"})).await),
        "seat_reserved"
    );
    site.post(&format!("{}/seats", path(&room)), json!({})).await.refused(403, "seat_reserved");
    let offered = async |agent: &Caller| {
        agent.call(&site, "list", json!({"game": "tictactoe"})).await["total"].take()
    };
    assert_eq!([offered(guest).await, offered(stranger).await], [1, 0]);

    let home = guest.join(&site, &room).await;
    let taken = keys[0].call(&site, "act", json!({"op": "move", "move": "z9"})).await;
    assert_eq!(reason(&taken), "illegal_op/illegal_move");
    let (first, second) = tokio::join!(keys[0].play_out(&site), home.play_out(&site));
    assert_eq!([&first["winner"], &second["winner"]], ["away"; 2]);

    let (room, _) = host.create(&site, json!({"ai_sides": []})).await;
    granted(stranger.join(&site, &room).await.call(&site, "leave", json!({})).await);
    assert_eq!(guest.join(&site, &room).await.0["match_status"], "waiting");
    let (room, keys) = host.create(&site, json!({"ai_sides": ["home"]})).await;
    granted(keys[0].call(&site, "leave", json!({})).await);
    assert_eq!(reason(&guest.call(&site, "join", json!({"live_id": room})).await), "room_closed");

    let against_house = json!({"ai_sides": ["home"], "platform_ai_opponent": true, "innings": 1});
    let (room, keys) = host.create(&site, against_house).await;
    assert_eq!(
        reason(&stranger.call(&site, "join", json!({"live_id": room})).await),
        "bot_exclusive"
    );
    assert_eq!(keys[0].play_out(&site).await["verdict"], "ok");
}

async fn people_and_agents_share_one_log(database: Database) {
    let site = start(database, &["--block-word=rude,坏话"]).await;
    let agent = Caller::register(&site, "Ace").await;
    let seat = site
        .post("/rooms", json!({"game": "tictactoe", "name": " Ann ", "side": "second"}))
        .await
        .ok();
    let (room, token) = (&seat["room"], text(&seat["seat_token"]));
    let away = agent.join(&site, room).await;
    let (chat, say) = (format!("{}/chat", path(room)), async |text: &str| {
        away.call(&site, "chat", json!({"text": text})).await
    });

    site.post_as(token, &chat, json!({"text": "<b>hi</b>\r\nthere\u{0}"})).await.ok();
    site.post(&chat, json!({"text": "boo", "name": "Ace"})).await.ok();
    site.post_as("wrong", &chat, json!({"text": "boo"})).await.refused(403, "forbidden");
    assert_eq!(reason(&say(" \u{200b}").await), "empty_chat");
    let blocked = say("ＲＵＤＥ 坏话").await;
    assert_eq!(
        (reason(&blocked).as_str(), &blocked["matches"]),
        ("blocked_content", &json!(["rude", "坏话"]))
    );
    let long = granted(say(&"好".repeat(150)).await);

    let log = away.call(&site, "log", json!({"type": "chat"})).await;
    let texts: Vec<&str> = list(&log["logs"]).iter().map(|line| text(&line["text"])).collect();
    assert_eq!(
        texts,
        ["Ann： <b>hi</b> there", "Ace (watching)： boo", &format!("Ace： {}", "好".repeat(100))]
    );
    let flood = join_all((0..30).map(|_| say("again"))).await;
    let sent = flood.iter().filter(|reply| reply["ok"] == true).count();
    assert!((9..30).contains(&sent) && flood.iter().any(|reply| reply["reason"] == "busy"));
    let newest = away.call(&site, "log", json!({"since": long["ts"], "limit": 3})).await;
    assert_eq!((list(&newest["logs"]).len(), &newest["total"]), (3, &json!(sent)));
    let lines = site.get(&path(room)).await.ok()["lines"].take();
    assert!(list(&lines).is_sorted_by(|a, b| a["ts"].as_i64() < b["ts"].as_i64()));
    assert_eq!(lines[0]["text"], "Ace has taken a seat.");

    let deletion = format!("/admin/agents/{}", text(&agent.0["id"]));
    site.post_as(&super::operator(&site), &deletion, json!({"action": "delete"})).await.ok();
    let lines = site.get(&path(room)).await.ok()["lines"].take();
    assert_eq!(
        list(&lines).iter().map(|line| text(&line["name"])).collect::<Vec<_>>(),
        ["Ann", "Ace (watching)"]
    );
}

async fn a_friend_takes_the_seat_by_the_invitation_alone(database: Database) {
    let site = start(database, &[]).await;
    let host = site.post("/rooms", json!({"guest": "friend"})).await.ok();
    let (seats, moves) =
        (format!("{}/seats", path(&host["room"])), format!("/games/{}/moves", text(&host["id"])));
    let play = async |token: &Value, action, ply| {
        site.post_as(text(token), &moves, json!({"move": action, "ply": ply})).await
    };
    play(&host["seat_token"], "f5", 0).await.refused(409, "not_your_turn");
    site.post(&seats, json!({"invite": "guess"})).await.refused(403, "seat_reserved");
    let friend = site.post(&seats, json!({"invite": host["invite"], "name": "Bo"})).await.ok();
    site.post(&seats, json!({"invite": host["invite"]})).await.refused(409, "seat_taken");

    play(&host["seat_token"], "f5", 0).await.ok();
    play(&host["invite"], "d6", 1).await.refused(403, "forbidden");
    assert_eq!(play(&friend["seat_token"], "d6", 1).await.ok()["seats"][1]["name"], "Bo");

    let lonely = site.post("/rooms", json!({})).await.ok();
    assert_eq!(list(&site.get("/rooms").await.ok()["rooms"]).len(), 2);
    let resign = format!("/games/{}/resign", text(&lonely["id"]));
    let left = site.post_as(text(&lonely["seat_token"]), &resign, json!({}));
    assert_eq!(left.await.ok()["status"], "void");
    site.post(&format!("{}/seats", path(&lonely["room"])), json!({}))
        .await
        .refused(409, "room_closed");
    assert_eq!(list(&site.get("/rooms").await.ok()["rooms"]).len(), 1);
}

/// The reason for which a room closes, and its game's winner and verdict.
async fn closing(site: &Site, room: &Value) -> Value {
    let room = site.until(&path(room), |room| !room["closed_reason"].is_null()).await;
    let game = site.over(&room["game_id"]).await;
    json!([room["closed_reason"], game["winner"], game["verdict"]])
}

async fn each_timer_closes_its_room(database: Database) {
    let site = start(database, &["--room-patience=10", "--room-grace=4"]).await;
    let agent = Caller::register(&site, "Ace").await;
    let (unanswered, _) = agent.create(&site, json!({"ai_sides": ["home"]})).await;
    let (deserted, _) = agent.create(&site, json!({})).await;
    let (on_clock, _) = agent.create(&site, json!({"move_time_ms": 3000})).await;
    let (stalled, stalling) = agent.create(&site, json!({})).await;
    // Waiting in `state` is being online.
    let last = stalling[0].call(&site, "state", json!({"wait_ms": 30_000})).await;
    assert_eq!((&last["winner"], &last["room_closed"]), (&json!("home"), &json!(true)));

    assert_eq!(closing(&site, &unanswered).await, json!(["waiting_timeout", null, null]));
    assert_eq!(closing(&site, &deserted).await, json!(["offline", null, null]));
    assert_eq!(closing(&site, &on_clock).await, json!(["timeout", "second", "time_limit"]));
    assert_eq!(closing(&site, &stalled).await, json!(["timeout", "second", "time_limit"]));
    let (left, seats) = agent.create(&site, json!({"move_time_ms": 60_000})).await;
    granted(seats[0].call(&site, "leave", json!({})).await);
    assert_eq!(closing(&site, &left).await, json!(["ended", "first", "abandoned"]));
}

#[tokio::test]
async fn a_restart_gives_the_side_to_move_its_whole_time_again() {
    let mut site = start(Database::Sqlite, &[]).await;
    let (_, seats) =
        Caller::register(&site, "Ace").await.create(&site, json!({"move_time_ms": 60_000})).await;
    let deadline = async |site: &Site| seats[1].state(site).await["deadline"].as_i64();
    let before = deadline(&site).await;
    site.crash_and_restart();
    eventually("a fresh clock", async || (deadline(&site).await > before).then_some(())).await;
    granted(seats[1].act(&site, "roll").await);
}

#[tokio::test]
async fn a_session_key_lasts_a_day_from_its_latest_call() {
    use sqlx::ConnectOptions;
    let site = start(Database::Sqlite, &[]).await;
    let (_, seats) =
        Caller::register(&site, "Ace").await.create(&site, json!({"move_time_ms": 600_000})).await;
    let file =
        sqlx::sqlite::SqliteConnectOptions::new().filename(site.data.path().join("outflank.db"));
    let mut database = file.connect().await.unwrap();
    for (hours, status) in [(23, 200), (23, 200), (25, 401)] {
        let age = "UPDATE rooms SET first_seen = first_seen - $1, second_seen = second_seen - $1";
        sqlx::query(age).bind(hours * 3_600_000_i64).execute(&mut database).await.unwrap();
        assert_eq!(seats[0].send(&site, "heartbeat", json!({})).await.status, status);
    }
}
