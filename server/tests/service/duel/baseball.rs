use futures::future::join_all;
use rules::baseball::{Baseball, Options};
use rules::{Game, Seed};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Caller, granted, reason, start};
use crate::site::{Database, list, text};

on_both_databases! {
    a_client_that_only_rolls_finishes_a_self_play_match,
    a_repeated_or_stale_act_plays_nothing_twice,
    nobody_but_the_fielder_learns_of_the_pitch_style,
}

async fn a_client_that_only_rolls_finishes_a_self_play_match(database: Database) {
    let site = start(database, &[]).await;
    let agent = Caller::register(&site, "Ace").await;
    let names = json!({"innings": 3, "start_inning": 2, "home_name": "Owls", "away_name": "Larks"});
    let (_, seats) = agent.create(&site, names).await;
    let first = seats[0].state(&site).await;
    assert_eq!(first["teams"], json!({"home": "Owls", "away": "Larks"}));
    assert_eq!(
        (&first["innings"], &first["dice_seed"]),
        (&json!({"total": 3, "start": 2}), &json!(null))
    );

    let mut replies = Vec::new();
    let last = 'game: loop {
        for seat in &seats {
            let state = seat.state(&site).await;
            if state["match_status"] == "ended" {
                break 'game state;
            } else if state["my_turn"] == true {
                let op = if state["situation"]["pending_1b"] == true { "take1b" } else { "roll" };
                replies.push(granted(seat.act(&site, op).await));
            }
        }
    };
    let [home, away] = ["home", "away"].map(|side| last["scores"][side].as_u64().unwrap());
    assert_eq!(last["winner"], if home > away { "home" } else { "away" });
    assert_eq!(replies.last().unwrap()["advanced"], "match");
    assert!(replies.is_sorted_by(|a, b| a["version"].as_u64() < b["version"].as_u64()));
    assert_eq!(replies.last().unwrap()["version"], last["version"]);

    // The seed that was promised at the start gives the very throws that were told.
    let seed = text(&last["dice_seed"]);
    assert_eq!(first["dice_commitment"], hex::encode(Sha256::digest(seed)));
    let seed = Seed(hex::decode(seed).unwrap().try_into().unwrap());
    let mut game = Baseball::start(&Options::new(3, 2).unwrap(), &seed);
    let events = seats[0].call(&site, "state", json!({"since_version": first["version"]})).await;
    assert_eq!(list(&events["events"]).len(), replies.len());
    for (reply, event) in replies.iter().zip(list(&events["events"])) {
        game.apply(game.to_move().unwrap(), text(&reply["op"]).parse().unwrap()).unwrap();
        let result = json!(game.view(None).situation.last_play.unwrap().result);
        assert_eq!([&reply["result"], &event["result"]], [&result; 2]);
    }
}

async fn a_repeated_or_stale_act_plays_nothing_twice(database: Database) {
    let mut site = start(database, &[]).await;
    let (_, seats) = Caller::register(&site, "Ace").await.create(&site, json!({})).await;
    let (home, away) = (&seats[0], &seats[1]);
    let version = away.state(&site).await["version"].as_u64().unwrap();
    let timeless = |mut reply: Value| (reply["server_time"].take(), reply).1;

    let arm = json!({"op": "item", "item_id": "bat", "request_id": "one"});
    let replies = join_all((0..20).map(|_| away.call(&site, "act", arm.clone()))).await;
    let first = timeless(granted(replies[0].clone()));
    assert!(replies.into_iter().all(|reply| timeless(reply) == first));
    assert_eq!(
        (&first["item_type"], &first["items"]["stock"]["bat"]),
        (&json!("passive"), &json!(19))
    );

    let roll = json!({"op": "roll", "expect_version": version + 1});
    let replies = join_all((0..20).map(|_| away.call(&site, "act", roll.clone()))).await;
    let (played, stale): (Vec<_>, Vec<_>) = replies.iter().partition(|reply| reply["ok"] == true);
    assert_eq!(played.len(), 1);
    assert!(
        stale
            .iter()
            .all(|reply| reason(reply) == "version_conflict" && reply["version"] == version + 2)
    );

    site.crash_and_restart();
    assert_eq!(timeless(away.call(&site, "act", arm.clone()).await), first);
    assert_eq!(reason(&home.call(&site, "act", arm).await), "illegal_op/not_your_turn");
    assert_eq!(away.state(&site).await["version"], version + 2);
}

async fn nobody_but_the_fielder_learns_of_the_pitch_style(database: Database) {
    let site = start(database, &[]).await;
    let (room, seats) = Caller::register(&site, "Ace").await.create(&site, json!({})).await;
    let (home, away) = (&seats[0], &seats[1]);
    let game = format!("/games/{}", text(&away.state(&site).await["game_id"]));
    let seen = async || {
        let mut state = away.call(&site, "state", json!({"since_version": 0})).await;
        state["server_time"].take();
        let (room, note) = (format!("/rooms/{}", text(&room)), format!("{game}/moves/0"));
        [state, site.get(&game).await.ok(), site.get(&room).await.ok(), site.get(&note).await.body]
    };
    let before = seen().await;
    assert_eq!(home.state(&site).await["allowed_actions"], json!(["set_pitch"]));
    let style = async |seat: &Caller, pitch| {
        seat.call(&site, "act", json!({"op": "set_pitch", "pitch": pitch})).await
    };
    assert_eq!(reason(&style(home, "fast").await), "invalid_pitch");
    assert_eq!(granted(style(home, "sss").await)["pitch"], "sss");
    assert_eq!(seen().await, before);
    assert_eq!(reason(&style(home, "bb").await), "illegal_op/phase_mismatch");
    assert_eq!(reason(&style(away, "bb").await), "illegal_op/phase_mismatch");
}

#[tokio::test]
async fn whatever_is_advertised_works_and_all_else_says_why() {
    let site = start(Database::Sqlite, &[]).await;
    let (_, seats) =
        Caller::register(&site, "Ace").await.create(&site, json!({"innings": 3})).await;
    let act = async |body| seats[1].call(&site, "act", body).await;
    for (body, expected) in [
        (json!({}), "missing_op"),
        (json!({"op": "swing"}), "illegal_op/phase_mismatch"),
        (json!({"op": "duel_half_start"}), "illegal_op/not_half_end"),
        (json!({"op": "item", "item_id": "glove"}), "invalid_item"),
        (json!({"op": "item", "item_id": "steal"}), "condition_failed"),
        (json!({"op": "set_bs"}), "bad_request"),
    ] {
        let refused = act(body).await;
        assert_eq!(
            (reason(&refused).as_str(), &refused["allowed"]),
            (expected, &json!(["roll", "set_bs", "item"]))
        );
    }
    granted(act(json!({"op": "item", "item_id": "bat"})).await);
    assert_eq!(
        reason(&act(json!({"op": "item", "item_id": "bat"})).await),
        "invalid_item/already_used"
    );

    for turn in 0.. {
        let seat = &seats[turn % 2];
        let state = seat.state(&site).await;
        let pick = |offers: &Value| list(offers).iter().cycle().nth(turn * 7 / 3).cloned();
        if state["match_status"] == "ended" {
            return assert_eq!(reason(&seat.act(&site, "roll").await), "illegal_op/match_not_live");
        } else if let Some(op) = pick(&state["allowed_actions"]) {
            let item = pick(&state["usable_items"]);
            let body =
                json!({"op": op, "item_id": item, "bs_enabled": turn % 3 > 0, "pitch": "ss"});
            granted(seat.call(&site, "act", body).await);
        }
    }
}

#[tokio::test]
async fn a_person_plays_the_house_and_the_record_tells_every_throw() {
    let site = start(Database::Sqlite, &[]).await;
    let seat = site.sit_at("baseball", "engine-1", "first").await;
    let game = seat.play_out(&site).await;
    let mut situation = rules::baseball::Situation::new(Options::default());
    assert_eq!(list(&game["moves"]).len(), list(&game["throws"]).len());
    for (action, throw) in list(&game["moves"]).iter().zip(list(&game["throws"])) {
        situation = situation.after(text(action).parse().unwrap(), text(throw)).unwrap();
    }
    assert_eq!(
        (&json!(situation.scores), &json!(situation.winner)),
        (&game["scores"], &game["winner"])
    );
    let rated = |board: &Value| {
        list(&board["standings"]).iter().filter(|row| row["rating"].is_i64()).count() == 2
    };
    site.until("/leaderboard/baseball", rated).await;
}

#[tokio::test]
async fn a_style_sent_with_the_last_out_is_set_before_the_other_side_can_bat() {
    let site = start(Database::Sqlite, &[]).await;
    let (_, seats) = Caller::register(&site, "Ace").await.create(&site, json!({})).await;
    let mut op = json!("roll");
    for turn in 0.. {
        let act = json!({"op": op, "pitch": "bbb", "request_id": turn});
        let reply = granted(seats[1].call(&site, "act", act.clone()).await);
        if reply["advanced"] == "half" {
            let repeat = seats[1].call(&site, "act", act).await;
            assert_eq!([&reply["pitch"], &repeat["pitch"]], ["bbb"; 2]);
            return assert_eq!((&reply["allowed_actions"], &repeat["op"]), (&json!([]), &op));
        }
        op = reply["allowed_actions"][0].clone();
    }
}
