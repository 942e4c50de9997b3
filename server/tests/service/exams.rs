//! Exams, openings and the discs lost on the card.

use std::net::TcpListener;

use serde_json::{Value, json};

use crate::authors::LOOPBACK;
use crate::mock::{self, Mock};
use crate::site::{Database, Site, list, text};

on_both_databases!(
    a_draft_and_an_agent_are_examined_within_the_budget,
    an_exam_that_is_stopped_gives_its_calls_back,
    a_pair_shares_an_opening_that_nobody_is_charged_for,
    the_card_tells_where_the_playing_version_loses_discs,
);

async fn ended(site: &Site, exam: &Value) -> Value {
    site.until(&format!("/exams/{}", text(&exam["id"])), |exam| exam["state"] != "running").await
}

async fn a_draft_and_an_agent_are_examined_within_the_budget(database: Database) {
    let site = Site::start(database, &[LOOPBACK]).await;
    let hook = Mock::new(mock::webhook).await;
    let draft = json!({"kind": "webhook", "url": hook.url, "calls_a_day": 210});
    let exam = ended(&site, &site.post("/exams", draft.clone()).await.ok()).await;
    assert_eq!((&exam["state"], &exam["score"]["legal"]), (&json!("finished"), &json!(1.0)));
    let house: Vec<_> = list(&exam["yardsticks"]).iter().map(|house| &house["agent"]).collect();
    assert_eq!(house, ["random", "engine-1", "engine-2"]);
    assert!(exam["score"]["lost"].as_f64() > exam["yardsticks"][2]["lost"].as_f64());
    let asked = hook.calls().iter().map(|call| call.json()["moves"].clone()).collect::<Vec<_>>();
    assert!(asked.len() == 50 && list(&exam["answers"]).iter().map(|it| &it["moves"]).eq(&asked));

    // An exam sets 150 calls aside and makes 50, so the budget has room for two.
    let agent = site.enter("Pupil", draft).await;
    let path = format!("{}/exams", agent.path);
    for (change, version) in [(json!({}), json!(1)), (json!({"seconds": 5}), Value::Null)] {
        let again = ended(&site, &site.post_as(&agent.token, &path, change).await.ok()).await;
        assert_eq!((&again["score"], &again["version"]), (&exam["score"], &version));
    }
    assert_eq!(agent.setup(&site).await["calls_today"], 100);
    site.post_as(&agent.token, &path, json!({})).await.refused(429, "busy");
    site.post_as("nobody", &path, json!({})).await.refused(401, "unauthorized");
    assert_eq!(list(&site.get_as(&agent.token, &path).await.ok()).len(), 2);
}

async fn an_exam_that_is_stopped_gives_its_calls_back(database: Database) {
    let mut site = Site::start(database, &[LOOPBACK, "--top-level=0"]).await;
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", silent.local_addr().unwrap());
    let agent =
        site.enter("Mute", json!({"kind": "webhook", "url": url, "calls_a_day": 999})).await;
    let path = format!("{}/exams", agent.path);

    let exam = site.post_as(&agent.token, &path, json!({})).await.ok();
    assert_eq!(agent.setup(&site).await["calls_today"], 150);
    let stop = format!("/exams/{}/stop", text(&exam["id"]));
    site.post(&stop, json!({})).await.refused(401, "unauthorized");
    for _ in 0..2 {
        assert_eq!(site.post_as(&agent.token, &stop, json!({})).await.ok()["state"], "stopped");
        assert_eq!(agent.setup(&site).await["calls_today"], 1);
    }

    let exam = site.post_as(&agent.token, &path, json!({})).await.ok();
    site.crash_and_restart();
    assert_eq!(ended(&site, &exam).await["state"], "cut_short");
    assert_eq!(agent.setup(&site).await["calls_today"], 2);
}

async fn a_pair_shares_an_opening_that_nobody_is_charged_for(database: Database) {
    let site = Site::start(database, &[LOOPBACK, "--top-level=0"]).await;
    let (agent, hook) = site.active_webhook("Opener").await;
    assert_eq!(hook.calls()[0].json()["ply"], 0, "a check starts from the usual position");
    let games = site.pair(&agent.id, "random").await;
    let opening = list(&games[0]["options"]["opening"]);
    for game in &games {
        assert!(!opening.is_empty() && list(&game["moves"]).starts_with(opening));
        let asked =
            hook.calls().iter().map(|call| call.json()).find(|it| it["game_id"] == game["id"]);
        assert!(list(&asked.unwrap()["moves"]).starts_with(opening));
        let note = async |ply| site.get(&format!("/games/{}/moves/{ply}", text(&game["id"]))).await;
        assert!(note(opening.len() - 1).await.ok()["ms"].is_null());
        assert!(note(opening.len()).await.ok()["ms"].is_number());
    }
}

async fn the_card_tells_where_the_playing_version_loses_discs(database: Database) {
    let site = Site::start(database, &[LOOPBACK, "--top-level=0", "--review-percent=100"]).await;
    let (agent, _hook) = site.active_webhook("Spendthrift").await;
    // Its check against a person, and its pair with Random.
    let lost =
        site.until(&agent.path, |card| card["discs_lost"]["games"] == 3).await["discs_lost"].take();
    assert!(list(&lost["phases"]).iter().all(|phase| phase["lost"].as_f64() > Some(0.0)), "{lost}");
    assert_eq!(list(&lost["worst"]).len(), 3);
    for blunder in list(&lost["worst"]) {
        let (game, ply) =
            (site.over(&blunder["game"]).await, blunder["ply"].as_u64().unwrap() as usize);
        assert!(game["moves"][ply] == blunder["move"] && blunder["move"] != blunder["best"]);
        assert_eq!(game["seats"][ply % 2]["agent"], *agent.id);
    }

    agent.edit(&site, json!({"seconds": 5})).await.ok();
    let card = site.until(&agent.path, |card| card["version"] == 2).await;
    assert_ne!(card["discs_lost"]["version"], 1);
    let afresh =
        |card: &Value| card["discs_lost"]["version"] == 2 && card["discs_lost"]["games"] == 2;
    site.until(&agent.path, afresh).await;
}
