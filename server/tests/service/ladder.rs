use futures::future::join_all;
use serde_json::{Value, json};

use crate::site::{Database, Site, list, text};

on_both_databases! {
    built_in_agents_place_themselves,
    a_second_pair_is_a_friendly,
    after_the_wait_a_pair_replaces_the_counted_one,
    pressing_play_again_piles_up_nothing,
    history_comes_fifteen_at_a_time,
    changes_are_pushed,
}

/// Wins, draws and losses of `agent` in `games`.
pub fn recount(agent: &str, games: &[Value]) -> Value {
    let winners = || games.iter().map(|game| game["winner"].as_str().map(|side| text(&game[side])));
    let (wins, draws) = (
        winners().filter(|name| *name == Some(agent)).count(),
        winners().filter(Option::is_none).count(),
    );
    json!({"wins": wins, "draws": draws, "losses": games.len() - wins - draws})
}

async fn built_in_agents_place_themselves(database: Database) {
    let site = Site::start(database, &["--top-level=4"]).await;
    let standings = site.placed(5).await;

    assert!(standings.is_sorted_by_key(|standing| -standing["rating"].as_i64().unwrap()));
    for (standing, rank) in standings.iter().zip(1..) {
        let agent = text(&standing["agent"]);
        let mut games = Vec::new();
        for other in
            standings.iter().map(|other| text(&other["agent"])).filter(|other| *other != agent)
        {
            let pair =
                list(&site.get(&format!("/versus/{agent}/{other}")).await.ok()["games"]).to_vec();
            assert_eq!(
                (pair.len(), &pair[0]["first"]),
                (2, &pair[1]["second"]),
                "sides are swapped"
            );
            games.extend(pair);
        }
        assert_eq!(
            (&standing["rank"], &standing["tally"]),
            (&json!(rank), &recount(agent, &games))
        );
        assert_eq!(standing["provisional"], true);
        assert!(
            standing["margin"].as_u64() > Some(100) && standing["mean_ms"].is_number(),
            "{standing}"
        );
        site.until(&format!("/agents/{agent}"), |card| !list(&card["ratings"]).is_empty()).await;
    }
    assert_eq!(site.get("/featured/othello").await.ok()["status"], "finished");
}

async fn a_second_pair_is_a_friendly(database: Database) {
    let site = Site::start(database, &[]).await;
    let ladder = site.placed(3).await;
    assert_eq!(site.get("/versus/random/engine-1").await.ok()["next_purpose"], "friendly");

    let [one, other] = site.pair("engine-1", "random").await;
    assert_eq!(
        [&one["first"], &other["first"], &one["purpose"]],
        ["engine-1", "random", "friendly"]
    );
    assert_eq!(list(&site.get("/versus/random/engine-1").await.ok()["games"]).len(), 4);
    assert_eq!(site.placed(3).await, ladder);
}

async fn after_the_wait_a_pair_replaces_the_counted_one(database: Database) {
    let site = Site::start(database, &["--top-level=1", "--recount-after=0"]).await;
    let first =
        site.placed(2).await.into_iter().find(|standing| standing["agent"] == "random").unwrap();
    // Until the luck turns, which is what the wait is there to prevent.
    let tally = loop {
        let games = site.pair("random", "engine-1").await;
        assert_eq!(games[0]["purpose"], "ladder");
        if recount("random", &games) != first["tally"] {
            break recount("random", &games);
        }
    };
    site.until("/agents/random", |card| card["standing"]["tally"] == tally).await;
}

async fn pressing_play_again_piles_up_nothing(database: Database) {
    // One game at a time, of the slowest level, keeps the pair waiting while we press.
    let site = Site::start(database, &["--top-level=6", "--games-at-once=1"]).await;
    let press = |(a, b)| site.post("/pairs", json!({"a": a, "b": b}));
    let replies = join_all(
        [("engine-5", "engine-6"), ("engine-6", "engine-5")].repeat(10).into_iter().map(press),
    )
    .await;

    let mut games: Vec<_> =
        replies.into_iter().flat_map(|reply| list(&reply.ok()["games"]).to_vec()).collect();
    games.sort_by_key(Value::to_string);
    games.dedup();
    assert_eq!(games.len(), 2);

    let seat = site.sit("engine-1", "second").await;
    assert_eq!(list(&seat.turn(&site).await["moves"]).len(), 1);
    site.post("/pairs", json!({"a": "random", "b": "random"})).await.refused(400, "bad_request");
    site.post("/pairs", json!({"a": "random", "b": "nobody"})).await.refused(404, "not_found");
    site.post("/pairs", json!({"game": "baseball", "a": "engine-5", "b": "engine-6"}))
        .await
        .refused(409, "unavailable");
}

async fn history_comes_fifteen_at_a_time(database: Database) {
    let site = Site::start(database, &["--top-level=1"]).await;
    site.placed(2).await;
    for _ in 0..8 {
        site.pair("random", "engine-1").await;
    }
    let latest = site.get("/versus/random/engine-1").await.ok();
    let older =
        site.get(&format!("/versus/engine-1/random?before={}", text(&latest["older"]))).await.ok();

    assert_eq!(
        (list(&latest["games"]).len(), list(&older["games"]).len(), &older["older"]),
        (15, 3, &Value::Null)
    );
    let games = [list(&latest["games"]), list(&older["games"])].concat();
    assert!(
        games
            .windows(2)
            .all(|two| two[0]["finished_at"].as_i64() >= two[1]["finished_at"].as_i64()
                && two[0]["id"] != two[1]["id"])
    );
    assert_eq!(latest["tally"], recount("random", &games));
    assert_eq!(
        site.get("/agents/engine-1").await.ok()["opponents"][0]["tally"],
        recount("engine-1", &games)
    );
}

async fn changes_are_pushed(database: Database) {
    let site = Site::start(database, &[]).await;
    site.placed(3).await;
    let seat = site.sit("random", "first").await;
    let game = seat.path.replace("/games/", "game:");
    let topics = format!("/events?topics={game},ladder:othello,versus:othello:random:engine-1");
    let mut stream = site.request(reqwest::Method::GET, &topics).send().await.unwrap();
    let mut heard = String::new();
    let mut hear = async |wanted: &str| {
        while !heard.contains(wanted) {
            let chunk =
                tokio::time::timeout(std::time::Duration::from_secs(120), stream.chunk()).await;
            heard += str::from_utf8(&chunk.expect(wanted).unwrap().unwrap()).unwrap();
        }
    };

    hear(&format!("event: {game}\ndata: {{")).await;
    hear("event: ladder:othello\ndata: {\"game\":\"othello\",\"standings\":[{").await;
    seat.send(&site, "f5", 0).await.ok();
    hear("\"moves\":[\"f5\",\"").await;
    hear(text(&site.pair("engine-1", "random").await[0]["id"])).await;

    site.get("/events?topics=game:nothing").await.refused(404, "not_found");
    site.get("/events?topics=weather").await.refused(400, "bad_request");
}
