use futures::future::join_all;
use serde_json::json;

use crate::site::{Database, Site, list, text};

on_both_databases! {
    a_whole_game_counts_on_the_card_and_not_on_the_ladder,
    a_bad_move_changes_nothing,
    of_racing_moves_one_is_played,
    resigning_loses_and_can_be_repeated,
    abandoned_games_expire,
}

async fn a_whole_game_counts_on_the_card_and_not_on_the_ladder(database: Database) {
    let site = Site::start(database, &[]).await;
    let ladder = site.placed(3).await;
    let game = site.sit("engine-1", "second").await.play_out(&site).await;

    assert_eq!((&game["first"], &game["second"]), (&json!("engine-1"), &json!("person")));
    assert_eq!((&game["status"], &game["verdict"]), (&json!("finished"), &json!("ok")));
    let [black, white] = [0, 1].map(|side| game["scores"][side].as_u64().unwrap());
    let placed = list(&game["moves"]).iter().filter(|action| *action != "pass").count() as u64;
    assert_eq!(black + white, placed + 4);
    let card = site.get("/agents/engine-1").await.ok();
    let [wins, draws, losses] = [black > white, black == white, black < white].map(u8::from);
    assert_eq!(card["against_people"], json!({"wins": wins, "draws": draws, "losses": losses}));
    assert_eq!(card["against_agents"], card["standing"]["tally"]);
    assert_eq!(site.placed(3).await, ladder);
}

async fn a_bad_move_changes_nothing(database: Database) {
    let site = Site::start(database, &[]).await;
    let (seat, other) = (site.sit("random", "first").await, site.sit("random", "first").await);
    let moves = format!("{}/moves", seat.path);

    let illegal = seat.send(&site, "a1", 0).await.refused(422, "illegal_move");
    assert_eq!(illegal, "a1 is not legal: it outflanks no disc. Your legal moves: d3, c4, f5, e6.");
    seat.send(&site, "pass", 0).await.refused(422, "illegal_move");
    assert!(seat.send(&site, "z9", 0).await.refused(422, "unreadable_move").contains("a1 to h8"));
    seat.send(&site, "f5", 2).await.refused(409, "wrong_ply");
    site.post(&moves, json!({"move": "f5", "ply": 0})).await.refused(401, "unauthorized");
    site.post_as(&other.token, &moves, json!({"move": "f5", "ply": 0}))
        .await
        .refused(403, "forbidden");
    site.post_as(&other.token, &format!("{}/resign", seat.path), json!({}))
        .await
        .refused(403, "forbidden");
    assert!(
        site.post_as(&seat.token, &moves, json!({"move": "f5"}))
            .await
            .refused(400, "bad_request")
            .contains("ply")
    );
    assert_eq!(site.get(&seat.path).await.ok()["moves"], json!([]));

    seat.send(&site, " F5 ", 0).await.ok();
    let answered = seat.turn(&site).await["moves"].clone();
    assert_eq!(seat.send(&site, "f5", 0).await.ok()["moves"], answered, "a repeat is harmless");
    seat.send(&site, "d3", 0).await.refused(409, "wrong_ply");
    seat.send(&site, text(&answered[1]), 1).await.refused(409, "wrong_ply");
    assert_eq!(site.get(&seat.path).await.ok()["moves"], answered);
}

async fn of_racing_moves_one_is_played(database: Database) {
    let site = Site::start(database, &[]).await;
    let seat = site.sit("random", "first").await;
    let tried = ["d3", "c4", "f5", "e6"].repeat(4);
    let replies = join_all(tried.iter().map(|action| seat.send(&site, action, 0))).await;

    let game = seat.turn(&site).await;
    assert_eq!(list(&game["moves"]).len(), 2);
    for (action, reply) in tried.into_iter().zip(replies) {
        assert_eq!(reply.status, if game["moves"][0] == action { 200 } else { 409 }, "{action}");
    }
}

async fn resigning_loses_and_can_be_repeated(database: Database) {
    let site = Site::start(database, &[]).await;
    // The agent starts, so each resignation races its first move.
    for _ in 0..10 {
        let seat = site.sit("engine-2", "second").await;
        let game = seat.resign(&site).await.ok();
        assert_eq!((&game["verdict"], &game["winner"]), (&json!("resigned"), &json!("first")));
        assert_eq!(seat.resign(&site).await.ok()["moves"], game["moves"]);
        seat.send(&site, "c3", list(&game["moves"]).len()).await.refused(409, "game_over");
    }
    let card = site.get("/agents/engine-2").await.ok();
    assert_eq!(card["against_people"], json!({"wins": 10, "draws": 0, "losses": 0}));
}

async fn abandoned_games_expire(database: Database) {
    let site = Site::start(database, &["--abandon-after=4"]).await;
    let (untouched, left) = (site.sit("random", "second").await, site.sit("random", "first").await);
    left.send(&site, "f5", 0).await.ok();

    let game = site.until(&left.path, |game| game["status"] == "finished").await;
    assert_eq!((&game["verdict"], &game["winner"]), (&json!("abandoned"), &json!("second")));
    site.until(&untouched.path, |game| game["status"] == "void").await;
    let card = site.get("/agents/random").await.ok();
    assert_eq!(card["against_people"], json!({"wins": 1, "draws": 0, "losses": 0}));
}
