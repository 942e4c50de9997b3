//! What works for Othello works for every game.

use serde_json::{Value, json};

use crate::authors::LOOPBACK;
use crate::mock::{self, Mock};
use crate::site::{Database, Site, list, text};

on_both_databases!(
    each_game_has_a_ladder_and_can_be_played,
    an_agent_has_a_standing_in_each_of_its_games
);

const ALL: &str = "--games=othello,tictactoe,trap-gomoku,xgame,tessella,baseball";

async fn each_game_has_a_ladder_and_can_be_played(database: Database) {
    let site = Site::start(database, &[ALL, "--top-level=1"]).await;
    for (game, agents, form) in [
        ("tictactoe", 2, "such as b2"),
        ("trap-gomoku", 4, "such as b2"),
        ("xgame", 2, "such as b2"),
        ("tessella", 2, "such as e5-e2"),
    ] {
        let placed = |board: &Value| {
            list(&board["standings"])
                .iter()
                .filter(|standing| standing["opponents"] == agents - 1)
                .count()
                == agents
        };
        site.until(&format!("/leaderboard/{game}"), placed).await;
        let pair = site.get(&format!("/versus/random/engine-1?game={game}")).await.ok();
        let [one, other] = list(&pair["games"]) else { panic!("{pair}") };
        assert_eq!((&one["game"], &one["options"]), (&json!(game), &other["options"]));
        assert_eq!(
            one["options"]["traps"].as_array().is_some_and(|traps| traps.len() >= 10),
            game == "trap-gomoku"
        );

        let seat = site.sit_at(game, "engine-1", "first").await;
        let refusal = seat.send(&site, "z99", 0).await;
        assert!(
            refusal.status == 422 && text(&refusal.body["message"]).contains(form),
            "{}",
            refusal.body
        );
        assert_eq!(seat.play_out(&site).await["verdict"], "ok");
        let people =
            site.get(&format!("/agents/engine-1?game={game}")).await.ok()["against_people"].clone();
        assert_eq!(people.as_object().unwrap().values().filter_map(Value::as_u64).sum::<u64>(), 1);
    }
}

async fn an_agent_has_a_standing_in_each_of_its_games(database: Database) {
    let site =
        Site::start(database, &[LOOPBACK, "--games=othello,tictactoe,xgame", "--top-level=0"])
            .await;
    let picky = Mock::new(|call| {
        if call.json()["game"] == "xgame" {
            axum::Json(json!("no idea"))
        } else {
            mock::webhook(call)
        }
    })
    .await;
    let agent = site.enter("Allrounder", json!({"kind": "webhook", "url": picky.url, "games": ["xgame", "tictactoe", "othello"]})).await;
    let card = |game: &str| format!("{}?game={game}", agent.path);

    agent.pass_check(&site).await;
    site.until(&card("tictactoe"), |card| card["rating"].is_number()).await;
    assert_eq!(
        site.until(&card("xgame"), |card| card["check"]["state"] == "failed").await["status"],
        "pending"
    );

    agent.edit(&site, json!({"games": ["tictactoe"]})).await.ok();
    site.placed(1).await;
    assert_eq!(site.get(&agent.path).await.ok()["game"], "tictactoe");
    assert_eq!(agent.edit(&site, json!({"games": ["tessella"]})).await.body["field"], "games");
}

#[tokio::test]
async fn the_manual_has_no_dead_link() {
    let site = Site::start(Database::Sqlite, &[ALL, "--top-level=0"]).await;
    let (mut to_visit, mut seen) = (vec!["/games".to_owned(), "/docs/guide".into()], Vec::new());
    while let Some(link) = to_visit.pop() {
        let (path, section) = link.split_once('#').unwrap_or((&link, "main"));
        let page = site.client.get(format!("{}{path}", site.address)).send().await.unwrap();
        assert_eq!(page.status(), 200, "{link}");
        let html = page.text().await.unwrap();
        assert!(html.contains(&format!("id=\"{section}\"")), "{link}");
        assert!(
            !path.starts_with("/rules/")
                || (html.contains("<figure>") || path == "/rules/baseball")
                    && html.contains("turns_list"),
            "{link}"
        );
        for found in html.split("href=\"").filter_map(|rest| rest.split('"').next()) {
            let found =
                if found.starts_with('#') { format!("{path}{found}") } else { found.into() };
            if (found.starts_with("/docs/") || found.starts_with("/rules/"))
                && !seen.contains(&found)
            {
                seen.push(found.clone());
                to_visit.push(found);
            }
        }
    }
    assert!(seen.len() > 10, "{seen:?}");
}
