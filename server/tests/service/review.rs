//! Exports, and asking one's agent about a position.

use std::collections::HashSet;

use reqwest::Method;
use rules::othello::records::{Ending, Record, Records};
use serde_json::{Value, json};

use crate::authors::LOOPBACK;
use crate::site::{Database, Site, list, text};

on_both_databases!(
    a_game_is_read_back_from_every_format,
    an_agents_export_holds_each_of_its_games_once,
    an_owner_asks_their_agent_about_a_position
);

const FORMATS: [&str; 4] = ["transcript", "pgn", "ggf", "json"];

async fn download(site: &Site, path: &str) -> String {
    let reply = site.request(Method::GET, path).send().await.unwrap().error_for_status().unwrap();
    assert!(reply.headers()["content-disposition"].to_str().unwrap().starts_with("attachment"));
    reply.text().await.unwrap()
}

fn read(text: &str) -> Vec<Record> {
    Records::from_text(text).unwrap().map(Result::unwrap).collect()
}

async fn a_game_is_read_back_from_every_format(database: Database) {
    let site = Site::start(database, &["--games=othello,xgame", "--top-level=0"]).await;
    let played = site.sit("random", "first").await.play_out(&site).await;
    let seat = site.sit("random", "second").await;
    seat.turn(&site).await;
    let resigned = seat.resign(&site).await.ok();

    for (game, format) in [&played, &resigned].into_iter().flat_map(|it| FORMATS.map(|f| (it, f))) {
        let file =
            download(&site, &format!("/games/{}/export?format={format}", text(&game["id"]))).await;
        let [record] = &read(&file)[..] else { panic!("{file}") };
        let moves: Vec<_> = record.moves.iter().map(ToString::to_string).collect();
        assert_eq!((json!(moves), record.wrong_result()), (game["moves"].clone(), None), "{file}");
        if format != "transcript" {
            assert_eq!(
                json!(record.players),
                json!([0, 1].map(|seat| &game["seats"][seat]["name"]))
            );
        }
        if record.ending != Ending::Unfinished || matches!(format, "ggf" | "json") {
            assert_eq!(json!(record.ending.winner()), game["winner"], "{file}");
        }
    }
    let refusal = site.get("/agents/random/export?game=xgame&format=pgn").await;
    assert!(refusal.refused(400, "bad_request").contains("as json"));
    site.get("/agents/random/export?format=doc").await.refused(400, "bad_request");
    site.get("/agents/nobody/export").await.refused(404, "not_found");
}

async fn an_agents_export_holds_each_of_its_games_once(database: Database) {
    let site = Site::start(database, &["--games=othello,xgame", "--top-level=0"]).await;
    // More than one batch, on both sides of the board.
    let mut played = HashSet::new();
    for side in ["first", "second", "first"].into_iter().cycle().take(110) {
        let game = site.sit("random", side).await.resign(&site).await.ok();
        played.insert(text(&game["id"]).to_owned());
    }
    site.sit("random", "first").await;
    site.sit_at("xgame", "random", "first").await.resign(&site).await.ok();

    let lines = download(&site, "/agents/random/export").await;
    let id = |line| text(&serde_json::from_str::<Value>(line).unwrap()["id"]).to_owned();
    let ids: Vec<_> = lines.lines().map(id).collect();
    assert_eq!((ids.len(), ids.into_iter().collect()), (110, played));
    for format in ["pgn", "ggf"] {
        let file = download(&site, &format!("/agents/random/export?format={format}")).await;
        assert_eq!(read(&file).len(), 110);
    }
}

async fn an_owner_asks_their_agent_about_a_position(database: Database) {
    let site =
        Site::start(database, &[LOOPBACK, "--games=othello,xgame,baseball", "--top-level=0"]).await;
    let (agent, _mock) = site.active_webhook("First come").await;
    let path = format!("{}/ask", agent.path);
    let ask = async |moves: &str| {
        site.post_as(&agent.token, &path, json!({"moves": moves.split(' ').collect::<Vec<_>>()}))
            .await
    };

    let note = ask("F5").await.ok();
    assert_eq!((&note["side"], &note["move"]), (&json!("second"), &json!("f4")), "{note}");
    assert!(text(&list(&note["exchanges"])[0]["request"]).contains("f5"));
    // Black must pass after these, so it is white's turn whether or not that is written.
    for moves in ["d3 c3 b3 b2 f5 a3 a1 c1", "d3 c3 b3 b2 f5 a3 a1 c1 pass"] {
        assert_eq!(ask(moves).await.ok()["side"], "second");
    }

    for (moves, why) in [("f5 a1", "Move 2"), ("d3 c3 b3 d2 e1 d6 d7 e3 f4", "is over")] {
        let refusal = ask(moves).await;
        assert!(
            refusal.status == 400 && text(&refusal.body["message"]).contains(why),
            "{}",
            refusal.body
        );
    }
    let other_game = json!({"game": "xgame", "moves": []});
    site.post_as(&agent.token, &path, other_game).await.refused(400, "bad_request");
    agent.edit(&site, json!({"games": ["othello", "baseball"]})).await.ok();
    let thrown =
        site.post_as(&agent.token, &path, json!({"game": "baseball", "moves": ["roll"]})).await;
    assert!(thrown.refused(400, "bad_request").contains("do not tell its dice"));
    site.post_as("not the token", &path, json!({"moves": []})).await.refused(401, "unauthorized");
}
