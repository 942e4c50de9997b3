use std::collections::HashMap;

use serde_json::{Value, json};

use crate::ladder::recount;
use crate::site::{Database, Site, eventually, list, text};

on_both_databases!(after_kill_9_each_game_is_finished_once_and_the_totals_equal_a_recount);

const AGENTS: [&str; 6] = ["random", "engine-1", "engine-2", "engine-3", "engine-4", "engine-5"];

async fn after_kill_9_each_game_is_finished_once_and_the_totals_equal_a_recount(
    database: Database,
) {
    let mut site = Site::start(database, &["--top-level=5", "--recount-after=0"]).await;
    let matchups: Vec<_> =
        (0..6).flat_map(|a| (0..a).map(move |b| (AGENTS[a], AGENTS[b]))).collect();
    let seat = site.sit("engine-2", "first").await;
    // What the arena has shown of each game before dying.
    let mut shown: HashMap<String, Vec<Value>> = HashMap::new();
    let mut cut_short = 0;

    while cut_short < 20 {
        let game = seat.turn(&site).await;
        let mut games = Vec::new();
        for (a, b) in &matchups {
            games.extend(
                list(&site.post("/pairs", json!({"a": a, "b": b})).await.ok()["games"]).to_vec(),
            );
        }
        for id in games {
            let game = site.get(&format!("/games/{}", text(&id))).await.ok();
            cut_short += usize::from(game["status"] == "playing");
            shown.insert(text(&id).into(), list(&game["moves"]).to_vec());
        }
        if let Some(action) = game["legal_moves"][0].as_str() {
            let acknowledged = seat.send(&site, action, list(&game["moves"]).len()).await.ok();
            shown.insert(text(&game["id"]).into(), list(&acknowledged["moves"]).to_vec());
        }
        site.crash_and_restart();
    }

    seat.play_out(&site).await;
    for (id, moves) in &shown {
        let game = site.over(&json!(id)).await;
        assert_eq!(game["verdict"], "ok");
        assert!(list(&game["moves"]).starts_with(moves), "{id} lost a move");
    }
    let mut games = Vec::new();
    for (a, b) in &matchups {
        let path = format!("/versus/{a}/{b}");
        let mut page = eventually(&path, async || {
            Some(site.get(&path).await.ok()).filter(|page| page["live"] == json!([]))
        })
        .await;
        let before = games.len();
        games.extend_from_slice(list(&page["games"]));
        while let Some(older) = page["older"].as_str() {
            page = site.get(&format!("{path}?before={older}")).await.ok();
            games.extend_from_slice(list(&page["games"]));
        }
        assert_eq!(page["tally"], recount(a, &games[before..]));
        assert_eq!((games.len() - before) % 2, 0, "pairs are whole");
    }
    for agent in AGENTS {
        let own: Vec<_> = games
            .iter()
            .filter(|game| game["first"] == agent || game["second"] == agent)
            .cloned()
            .collect();
        assert_eq!(
            site.get(&format!("/agents/{agent}")).await.ok()["against_agents"],
            recount(agent, &own)
        );
    }
    site.placed(AGENTS.len()).await;
}
