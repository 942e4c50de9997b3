use futures::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

use super::news::Listener;
use super::{Caller, granted, operator, reason, start};
use crate::site::{Database, Site, eventually, list, send, text};

on_both_databases! {
    people_and_agents_reach_a_champion_across_a_crash,
    of_twenty_racing_for_the_last_place_one_gets_it,
    a_round_robin_of_the_roster_downloads_as_text,
    no_shows_and_the_time_limit_decide_ties,
    a_series_plans_its_next_edition,
}

pub async fn plan(site: &Site, mut plan: Value) -> (String, Value) {
    plan["name"] = "Winter Cup".into();
    let grant = site.post_as(&operator(site), "/cups", json!({"plan": plan})).await.ok();
    (format!("/cups/{}", text(&grant["id"])), grant)
}

pub async fn draw(site: &Site, cup: &str) -> Value {
    site.post_as(&operator(site), &format!("{cup}/start"), json!({})).await.ok()
}

async fn enter(site: &Site, cup: &str, name: &str) -> Value {
    site.post(&format!("{cup}/entrants"), json!({"name": name})).await.ok()
}

async fn ended(site: &Site, cup: &str) -> Value {
    site.until(cup, |cup| cup["brief"]["status"] == "ended").await
}

fn ties(cup: &Value) -> impl Iterator<Item = &Value> {
    list(&cup["rounds"]).iter().flat_map(|round| list(&round["ties"]))
}

/// Plays a pull agent's games until it is out or the cup is over.
pub async fn compete(site: &Site, agent: &Caller) {
    loop {
        let next = agent.call(site, "cup_my_schedule", json!({"wait_ms": 30_000})).await;
        if next["status"] == "no_cup" || next["eliminated"] == true {
            return;
        } else if !next["live_id"].is_null() {
            let seat = json!({"live_id": next["live_id"], "side": next["my_side"]});
            Caller(granted(agent.call(site, "session", seat).await)).play_out(site).await;
        }
    }
}

/// The game that a person is due to play, once they have sat down. `None` when the cup is over.
async fn sit_down(site: &Site, cup: &str, entry: &Value) -> Option<Value> {
    let due = |cup: &Value| {
        let own = ties(cup).filter(|tie| list(&tie["entrants"]).contains(&entry["number"]));
        own.flat_map(|tie| list(&tie["legs"])).find(|leg| leg["status"] != "ended").cloned()
    };
    let leg = due(&site.until(cup, |cup| due(cup).is_some() || !cup["ended_at"].is_null()).await)?;
    let seats = format!("/rooms/{}/seats", text(&leg["room"]));
    Some(site.post(&seats, json!({"invite": entry["token"]})).await.ok())
}

async fn take_part(site: &Site, cup: &str, entry: &Value) {
    while let Some(grant) = sit_down(site, cup, entry).await {
        crate::site::Seat::of(&grant).play_out(site).await;
    }
}

async fn people_and_agents_reach_a_champion_across_a_crash(database: Database) {
    let mut site = start(database, &["--lease=4"]).await;
    let ladder = site
        .until("/leaderboard/tictactoe", |board| {
            list(&board["standings"])
                .iter()
                .all(|row| row["opponents"] == list(&board["standings"]).len() - 1)
        })
        .await;
    let (cup, _) =
        plan(&site, json!({"game": "tictactoe", "roster": ["random"], "prize": "Glory"})).await;
    let (agents, ann) = (Caller::crowd(&site, 2).await, enter(&site, &cup, "Ann").await);
    for agent in &agents {
        let game = json!({"game": "tictactoe"});
        let elsewhere = agent.call(&site, "cup_my_schedule", json!({})).await;
        assert_eq!(
            [&elsewhere["status"], &elsewhere["other_cups"][0]["game"]],
            ["no_cup", "tictactoe"]
        );
        assert_eq!(agent.call(&site, "cup_my_schedule", game.clone()).await["status"], "open");
        assert_eq!(
            granted(agent.call(&site, "cup_signup", game).await)["signup"]["name"],
            agent.0["name"]
        );
        assert_eq!(agent.call(&site, "cup_my_schedule", json!({})).await["status"], "registered");
    }
    let drawn = draw(&site, &cup).await;
    assert_eq!(
        list(&drawn["entrants"]).iter().filter(|entrant| entrant["house"] == true).count(),
        4
    );
    assert_eq!(agents[0].call(&site, "cup_cancel", json!({})).await["removed"], false);
    let next = agents[0].call(&site, "cup_my_schedule", json!({})).await;
    assert_eq!(
        (&next["matches"][0]["round"], &next["suggest"]["next_poll_ms"]),
        (&json!("QF"), &json!(null))
    );
    agents[0].join(&site, &next["live_id"]).await;
    sit_down(&site, &cup, &ann).await;

    site.crash_and_restart();
    let mut news = Listener::open(&site, "events=cup_ended", None).await;
    tokio::join!(
        compete(&site, &agents[0]),
        compete(&site, &agents[1]),
        take_part(&site, &cup, &ann)
    );
    let over = ended(&site, &cup).await;
    assert_eq!(
        ties(&over)
            .filter(|tie| list(&tie["legs"]).len() == 2 && tie["decider"] != "no_show")
            .count(),
        7
    );
    let games = site.get(&format!("{cup}/games")).await.ok();
    assert!(list(&games).len() == 14 && list(&games).iter().all(|game| game["verdict"] == "ok"));

    let champion = list(&over["entrants"])
        .iter()
        .find(|entrant| entrant["number"] == over["rounds"][2]["ties"][0]["winner"])
        .unwrap();
    assert_eq!(over["brief"]["champion"], champion["name"]);
    assert_eq!(news.next().await["text"], format!("{} wins Winter Cup.", text(&champion["name"])));
    let tour =
        agents[0].call(&site, "tour_info", json!({"game": "tictactoe"})).await["tour"].take();
    assert_eq!((&tour["rounds"], &tour["status"]), (&json!(["QF", "SF", "F"]), &json!("ended")));
    assert_eq!(
        (&tour["bracket"]["F"][0]["winner_name"], &tour["signup_count"]),
        (&champion["name"], &json!(4))
    );
    assert_eq!(site.get("/leaderboard/tictactoe").await.ok(), ladder);
    let last = agents[0].call(&site, "cup_my_schedule", json!({"cup_id": tour["cup_id"]})).await;
    assert_eq!(
        [&last["status"], &last["eliminated"], &last["champion"]],
        [&json!("no_cup"), &json!(true), &champion["name"]]
    );
}

async fn of_twenty_racing_for_the_last_place_one_gets_it(database: Database) {
    let site = start(database, &[]).await;
    let ((cup, _), crowd) = (
        plan(&site, json!({"game": "baseball", "seats": 4})).await,
        Caller::crowd(&site, 20).await,
    );
    let ann = enter(&site, &cup, "Ann").await;
    for name in ["ANN", "Crowda", "House bot 1"] {
        site.post(&format!("{cup}/entrants"), json!({"name": name}))
            .await
            .refused(409, "name_taken");
    }
    for name in ["Bo", "Cy"] {
        enter(&site, &cup, name).await;
    }
    let signups =
        join_all(crowd.iter().map(|agent| agent.call(&site, "cup_signup", json!({})))).await;
    let winner = signups.iter().position(|reply| reply["ok"] == true).unwrap();
    assert_eq!(
        signups.iter().filter(|reply| reply["ok"] == false && reason(reply) == "cup_full").count(),
        19
    );
    let (winner, loser) = (&crowd[winner], &crowd[(winner + 1) % 20]);
    assert_eq!(reason(&winner.call(&site, "cup_signup", json!({})).await), "already_signup");
    assert_eq!(loser.call(&site, "cup_my_schedule", json!({})).await["status"], "cup_full");
    for removed in [true, false] {
        assert_eq!(winner.call(&site, "cup_cancel", json!({})).await["removed"], removed);
    }

    let withdraw = async |number: u32| {
        send(
            site.request(Method::DELETE, &format!("{cup}/entrants/{number}"))
                .bearer_auth(text(&ann["token"])),
        )
        .await
    };
    withdraw(2).await.refused(403, "forbidden");
    assert_eq!(withdraw(1).await.ok()["brief"]["entered"], 2);
    draw(&site, &cup).await;
    assert_eq!(reason(&loser.call(&site, "cup_signup", json!({})).await), "cup_ended");
    assert_eq!(loser.call(&site, "cup_my_schedule", json!({})).await["status"], "signup_closed");
    let cancelled =
        send(site.request(Method::DELETE, &cup).bearer_auth(operator(&site))).await.ok();
    assert_eq!(cancelled["brief"]["status"], "cancelled");
    site.until("/rooms", |lobby| list(&lobby["rooms"]).is_empty()).await;
}

async fn a_round_robin_of_the_roster_downloads_as_text(database: Database) {
    let site = start(database, &[]).await;
    let roster = ["random", "engine-1", "engine-2"];
    let settings = json!({"format": "round_robin", "filler": "byes", "admission": "invitation", "roster": roster, "no_show_seconds": 1});
    let (cup, grant) = plan(&site, settings).await;
    let entrants = format!("{cup}/entrants");
    site.post(&entrants, json!({"name": "Ann"})).await.refused(403, "forbidden");
    site.post(&entrants, json!({"agent": "random", "invite": grant["invite"]}))
        .await
        .refused(401, "unauthorized");
    site.post(&entrants, json!({"name": "=1+1, \"黑\"", "invite": grant["invite"]})).await.ok();
    draw(&site, &cup).await;

    let over = ended(&site, &cup).await;
    let halves = list(&over["table"]).iter().map(|row| row["half_points"].as_u64().unwrap());
    assert_eq!((ties(&over).count(), halves.sum::<u64>()), (6, 24));
    let (_, results) = site.page(&format!("/api/v1{cup}/results.csv")).await;
    assert!(
        results.lines().last().unwrap().starts_with(r#"4,"'=1+1, ""黑""",,,0,0,0,6,6,"#),
        "{results}"
    );
    assert_eq!(site.page(&format!("/api/v1{cup}/games.csv")).await.1.lines().count(), 1 + 6 + 3);
    let champion = roster[over["table"][0]["entrant"].as_u64().unwrap() as usize - 1];
    let card = site.until(&format!("/agents/{champion}"), |card| card["titles"] != json!([])).await;
    assert_eq!(card["titles"], json!([{"cup": grant["id"], "name": "Winter Cup"}]));
}

async fn no_shows_and_the_time_limit_decide_ties(database: Database) {
    let site = start(database, &[]).await;
    let (empty, _) = plan(&site, json!({"filler": "byes", "no_show_seconds": 1})).await;
    for name in ["Ann", "Bo", "Cy"] {
        enter(&site, &empty, name).await;
    }
    draw(&site, &empty).await;

    let (slow, _) =
        plan(&site, json!({"game": "baseball", "filler": "byes", "game_seconds": 1})).await;
    let entries = [enter(&site, &slow, "Di").await, enter(&site, &slow, "Ed").await];
    draw(&site, &slow).await;
    for entry in &entries {
        sit_down(&site, &slow, entry).await;
    }
    let over = ended(&site, &slow).await;
    assert_eq!(
        (&over["brief"]["champion"], &over["rounds"][0]["ties"][0]["decider"]),
        (&json!("Di"), &json!("signup"))
    );
    assert_eq!(site.get(&format!("{slow}/games")).await.ok()[0]["verdict"], "adjudicated");

    // Black leads after four moves, and then takes all the time there is.
    let (stalled, _) = plan(&site, json!({"filler": "byes", "game_seconds": 9})).await;
    let entries = [enter(&site, &stalled, "Di").await, enter(&site, &stalled, "Ed").await];
    draw(&site, &stalled).await;
    let mut seats = Vec::new();
    for entry in &entries {
        seats.push(sit_down(&site, &stalled, entry).await.unwrap());
    }
    seats.sort_by_key(|seat| seat["side"] == "second");
    for (ply, action) in ["e6", "d6", "c6", "f6"].into_iter().enumerate() {
        crate::site::Seat::of(&seats[ply % 2]).send(&site, action, ply).await.ok();
    }
    let game = site.over(&seats[0]["id"]).await;
    assert_eq!(
        json!([game["scores"], game["winner"], game["verdict"]]),
        json!([[5, 3], "second", "time_limit"])
    );

    let over = ended(&site, &empty).await;
    assert_eq!(over["brief"]["champion"], "Ann");
    assert_eq!(
        ties(&over).map(|tie| text(&tie["decider"])).collect::<Vec<_>>(),
        ["signup", "bye", "signup"]
    );
}

async fn a_series_plans_its_next_edition(database: Database) {
    let site = start(database, &[]).await;
    let agent = Caller::register(&site, "Ace").await;
    for (field, value) in
        [("seats", json!(33)), ("roster", json!(["nobody"])), ("innings", json!(0))]
    {
        let refused = site
            .post_as(&operator(&site), "/cups", json!({"plan": {"name": "Cup", field: value}}))
            .await;
        assert_eq!(refused.body["field"], field);
    }
    site.post_as("wrong", "/cups", json!({"plan": {"name": "Cup"}}))
        .await
        .refused(401, "unauthorized");
    let hourly =
        json!({"game": "baseball", "innings": 1, "signup_minutes": 0, "repeat_minutes": 60});
    let first = ended(&site, &plan(&site, hourly).await.0).await;

    let info = eventually("the next edition", async || {
        Some(agent.call(&site, "tour_info", json!({})).await)
            .filter(|info| info["tour"]["next"]["edition"] == 2)
    })
    .await;
    let wait = info["tour"]["next"]["start_at"].as_i64().unwrap()
        - first["brief"]["signup_at"].as_i64().unwrap();
    assert_eq!((wait, &info["tour"]["ai_roster"][7]), (3_600_000, &json!("House bot 8")));
    assert!(info["suggest"]["next_poll_ms"].as_i64() > Some(3_000_000));
    assert_eq!(reason(&agent.call(&site, "cup_signup", json!({})).await), "cup_ended");
}
