//! An agent's life: entered, checked, placed, changed, disabled and deleted.

use std::sync::Arc;

use axum::http::StatusCode;
use axum::response::IntoResponse;
use futures::future::join_all;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use crate::authors::{LOOPBACK, PIN};
use crate::mock::{self, Mock};
use crate::site::{Database, Site, eventually, list, outflank, text};

on_both_databases! {
    only_a_game_played_out_takes_an_agent_onto_the_ladder,
    a_fault_is_explained_and_its_reply_kept_for_the_owner,
    a_new_version_takes_over_once_it_has_passed,
    disabling_drops_waiting_pairs_and_finishes_begun_ones,
    random_checks_an_agent_that_swaps_its_only_game,
    one_agents_queue_holds_up_nobody_else,
    a_slow_opponent_does_not_take_up_an_agents_places,
    a_pin_logs_in_and_guessing_locks_nobody_out,
    the_operator_disables_resets_and_deletes,
    search_ignores_case_in_any_script,
    the_oldest_logs_are_dropped,
    saving_again_and_again_piles_up_no_checks,
    wins_of_an_old_version_cannot_be_kept_by_never_replaying,
}

/// A webhook that answers only when the gate lets it.
async fn gated() -> (Mock, Arc<Semaphore>) {
    let gate = Arc::new(Semaphore::new(1));
    let held = gate.clone();
    let mock = Mock::slow(move |call| {
        let gate = held.clone();
        async move { (gate.acquire().await.is_ok(), mock::webhook(call).into_response()).1 }
    });
    (mock.await, gate)
}

async fn only_a_game_played_out_takes_an_agent_onto_the_ladder(database: Database) {
    let (site, mock) = (Site::start(database, &[LOOPBACK]).await, Mock::new(mock::webhook).await);
    let agent = site.enter("Hook", json!({"kind": "webhook", "url": format!(" {}/move\n", mock.url), "secret": "hush-hush"})).await;
    assert_eq!(site.get("/agents?q=hook").await.ok()["agents"][0]["status"], "pending");
    site.post("/pairs", json!({"a": agent.id, "b": "random"})).await.refused(409, "unavailable");

    site.sit(&agent.id, "first").await.resign(&site).await.ok();
    let card = site.get(&agent.path).await.ok();
    assert_eq!([&card["status"], &card["check"]["state"]], ["pending", "cut_short"]);

    assert_eq!(site.sit(&agent.id, "first").await.play_out(&site).await["purpose"], "check");
    assert!(site.placed(4).await.iter().any(|standing| standing["agent"] == *agent.id));
    let call = &mock.calls()[0];
    assert_eq!(
        (call.uri.path(), call.headers["authorization"].to_str().unwrap()),
        ("/move", "Bearer hush-hush")
    );

    let friendly = site.sit(&agent.id, "first").await;
    site.post_as(&friendly.token, &format!("{}/autopilot", friendly.path), json!({}))
        .await
        .refused(409, "conflict");
}

async fn a_fault_is_explained_and_its_reply_kept_for_the_owner(database: Database) {
    let site = Site::start(database, &[LOOPBACK]).await;
    let stubborn = Mock::new(|_| "I like <b>a1</b>\0").await;
    let agent = site.enter("Stubborn", json!({"kind": "webhook", "url": stubborn.url})).await;
    let game = agent.check(&site).await;

    assert_eq!([&game["verdict"], &game["winner"]], ["illegal_move", "second"]);
    let card = site.get(&agent.path).await.ok();
    assert_eq!([&card["status"], &card["check"]["state"]], ["pending", "failed"]);
    assert_eq!(card["check"]["message"], "a1 is not legal: it outflanks no disc.");
    assert_eq!(
        card["faults"],
        json!([{"verdict": "illegal_move", "games": 1, "latest": game["id"]}])
    );
    assert_eq!([&card["answers"], &card["second_tries"]], [1, 2]);

    let note = format!("/games/{}/moves/0", text(&game["id"]));
    let own = site.get_as(&agent.token, &note).await.ok();
    assert_eq!(
        (list(&own["exchanges"]).len(), &own["exchanges"][2]["reply"]),
        (3, &json!("I like <b>a1</b>"))
    );
    let other = site.enter("Other", json!({"kind": "webhook", "url": stubborn.url})).await;
    assert_eq!(site.get_as(&other.token, &note).await.ok()["exchanges"], Value::Null);
    assert_eq!(site.get(&note).await.ok()["exchanges"], Value::Null);

    let broken = Mock::new(|_| (StatusCode::INTERNAL_SERVER_ERROR, "stack trace")).await;
    agent.edit(&site, json!({"url": broken.url, "public": true})).await.ok();
    assert_eq!(site.get(&note).await.ok()["exchanges"], Value::Null, "that version was private");
    let game = agent.check(&site).await;
    let note = format!("/games/{}/moves/0", text(&game["id"]));
    assert_eq!((&game["verdict"], &game["seats"][0]["version"]), (&json!("crashed"), &json!(2)));
    assert!(text(&site.get_as(&agent.token, &note).await.ok()["detail"]).contains("stack trace"));
    let public = site.get(&note).await.ok();
    assert!(list(&public["exchanges"]).len() == 1 && !public.to_string().contains("stack trace"));
    site.sit(&agent.id, "first").await;
    assert_eq!(
        site.get(&agent.path).await.ok()["check"]["game"],
        game["id"],
        "the fault stays on the card"
    );
}

async fn a_new_version_takes_over_once_it_has_passed(database: Database) {
    let site = Site::start(database, &[LOOPBACK, "--top-level=1"]).await;
    let (agent, _first) = site.active_webhook("Hook").await;
    site.placed(3).await;
    agent.edit(&site, json!({"description": "Only words.", "seconds": 60})).await.ok();
    assert_eq!(site.get(&agent.path).await.ok()["newest_version"], 1);

    let mute = Mock::new(|_| "").await;
    agent.edit(&site, json!({"url": mute.url})).await.ok();
    let failed = site.until(&agent.path, |card| card["check"]["state"] == "failed").await;
    assert_eq!(
        (&failed["status"], &failed["version"], &failed["faults"]),
        (&json!("active"), &json!(1), &json!([]))
    );
    assert_eq!(
        site.pair(&agent.id, "random").await[0]["verdict"],
        "ok",
        "the old version plays on"
    );
    site.post_as(&agent.token, &format!("{}/check", agent.path), json!({})).await.ok();
    site.until(&agent.path, |card| {
        card["check"]["state"] == "failed" && card["check"]["game"] != failed["check"]["game"]
    })
    .await;

    let mended = Mock::new(mock::webhook).await;
    agent.edit(&site, json!({"url": mended.url})).await.ok();
    site.until(&agent.path, |card| card["version"] == 3).await;
    for opponent in ["random", "engine-1"] {
        let replayed = |game: &&Value| {
            game["purpose"] == "ladder"
                && list(&game["seats"]).iter().any(|seat| seat["version"] == 3)
        };
        let history = format!("/versus/{}/{opponent}", agent.id);
        site.until(&history, |versus| {
            list(&versus["games"]).iter().filter(replayed).count() == 2
                && versus["next_purpose"] == "friendly"
        })
        .await;
    }
    let restored = agent.edit(&site, json!({"from_version": 2})).await.ok();
    assert_eq!((list(&restored["versions"]).len(), &restored["address"]), (4, &json!(mute.url)));
}

async fn disabling_drops_waiting_pairs_and_finishes_begun_ones(database: Database) {
    let (site, (mock, gate)) = (Site::start(database, &[LOOPBACK]).await, gated().await);
    let agent =
        site.enter("Hook", json!({"kind": "webhook", "url": mock.url, "games_at_once": 1})).await;
    agent.pass_check(&site).await;
    site.placed(4).await;

    let shut = gate.acquire().await.unwrap();
    let begun = site.post("/pairs", json!({"a": "random", "b": agent.id})).await.ok();
    site.until(&format!("/games/{}", text(&begun["games"][0])), |game| {
        game["status"] == "playing"
            && list(&game["moves"]).len() > list(&game["options"]["opening"]).len()
    })
    .await;
    let waiting = site.post("/pairs", json!({"a": "engine-1", "b": agent.id})).await.ok();
    agent.edit(&site, json!({"disabled": true})).await.ok();
    drop(shut);

    for (pair, status) in [(begun, "finished"), (waiting, "void")] {
        for game in list(&pair["games"]) {
            assert_eq!(site.over(game).await["status"], status);
        }
    }
    site.placed(3).await;
    site.post("/games", json!({"opponent": agent.id})).await.refused(409, "unavailable");
    agent.edit(&site, json!({"disabled": false})).await.ok();
    site.placed(4).await;
}

async fn random_checks_an_agent_that_swaps_its_only_game(database: Database) {
    let site = Site::start(database, &[LOOPBACK, "--games=othello,xgame", "--top-level=0"]).await;
    let (agent, _mock) = site.active_webhook("Fickle").await;
    agent.edit(&site, json!({"games": ["xgame"]})).await.ok();
    site.until(&agent.path, |card| card["game"] == "xgame" && card["status"] == "active").await;
}

async fn one_agents_queue_holds_up_nobody_else(database: Database) {
    let (site, (mock, gate)) =
        (Site::start(database, &[LOOPBACK, "--games-at-once=3"]).await, gated().await);
    let agent =
        site.enter("Slow", json!({"kind": "webhook", "url": mock.url, "games_at_once": 2})).await;
    agent.pass_check(&site).await;
    site.placed(4).await;

    let (_shut, before) = (gate.acquire().await.unwrap(), mock.calls().len());
    for opponent in ["random", "engine-1", "engine-2"] {
        site.post("/pairs", json!({"a": agent.id, "b": opponent})).await.ok();
    }
    eventually("its two games", async || (mock.calls().len() == before + 2).then_some(())).await;
    assert_eq!(site.pair("engine-1", "engine-2").await[1]["verdict"], "ok");
    assert_eq!(mock.calls().len(), before + 2);
}

async fn a_slow_opponent_does_not_take_up_an_agents_places(database: Database) {
    let (site, (mock, gate)) =
        (Site::start(database, &[LOOPBACK, "--top-level=0"]).await, gated().await);
    let slow =
        site.enter("Slow", json!({"kind": "webhook", "url": mock.url, "seconds": 600})).await;
    slow.pass_check(&site).await;
    let (quick, _mock) = site.active_webhook("Quick").await;
    site.placed(3).await;
    quick.edit(&site, json!({"games_at_once": 1})).await.ok();

    let _shut = gate.acquire().await.unwrap();
    site.post("/pairs", json!({"a": slow.id, "b": quick.id})).await.ok();
    assert_eq!(site.pair(&quick.id, "random").await[1]["verdict"], "ok");
}

async fn a_pin_logs_in_and_guessing_locks_nobody_out(database: Database) {
    let site = Site::start(database, &[LOOPBACK]).await;
    let (agent, other) =
        (site.active_webhook("Mine").await.0, site.active_webhook("Theirs").await.0);
    let (login, setup) = (format!("{}/login", agent.path), format!("{}/setup", agent.path));
    site.get_as(&other.token, &setup).await.refused(401, "unauthorized");
    site.post("/agents/random/login", json!({"pin": PIN})).await.refused(403, "forbidden");

    let guesses =
        join_all((0..20).map(|guess| site.post(&login, json!({"pin": format!("guess {guess}")}))))
            .await;
    let heard = guesses.iter().filter(|guess| guess.status == 403).count();
    assert!(
        heard < 20 && guesses.iter().all(|guess| [403, 429].contains(&guess.status)),
        "{heard} were heard"
    );
    let second = site.post(&login, json!({"pin": format!(" {PIN}\r\n")})).await.ok();
    site.get_as(text(&second["token"]), &setup).await.ok();

    agent.edit(&site, json!({"pin": "another long one"})).await.ok();
    site.get_as(text(&second["token"]), &setup).await.refused(401, "unauthorized");
    site.get_as(&agent.token, &setup).await.ok();
    crate::site::send(site.request(reqwest::Method::DELETE, &login).bearer_auth(&agent.token))
        .await
        .ok();
    site.get_as(&agent.token, &setup).await.refused(401, "unauthorized");
}

async fn the_operator_disables_resets_and_deletes(database: Database) {
    let site = Site::start(database, &[LOOPBACK]).await;
    let (agent, _mock) = site.active_webhook("Rude name").await;
    site.placed(4).await;
    let admin = |words: &[&str]| {
        let output = outflank()
            .arg("admin")
            .args(words)
            .args(["--url", &site.address, "--data"])
            .arg(site.data.path())
            .output()
            .unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    site.post_as(&agent.token, &format!("/admin{}", agent.path), json!({"action": "delete"}))
        .await
        .refused(401, "unauthorized");
    site.get_as(admin(&["token"]).trim(), "/admin").await.ok();

    assert_eq!(admin(&["disable", &agent.id]), "Rude name is disabled.\n");
    assert_eq!(admin(&["list", "rude"]), format!("{}      disabled  Rude name\n", agent.id));
    agent.edit(&site, json!({"disabled": false})).await.refused(403, "forbidden");
    site.placed(3).await;
    admin(&["enable", &agent.id]);
    site.placed(4).await;

    let reset = admin(&["reset-pin", &agent.id]);
    agent.edit(&site, json!({})).await.refused(401, "unauthorized");
    site.post(&format!("{}/login", agent.path), json!({"pin": reset.lines().last()})).await.ok();

    assert!(admin(&["delete", "random"]).contains("built-in"));
    admin(&["delete", &agent.id]);
    site.get(&agent.path).await.refused(404, "not_found");
    site.placed(3).await;
    let history = site.get(&format!("/versus/random/{}", agent.id)).await.ok();
    assert_eq!(
        (&history["b"]["name"], list(&history["games"]).len()),
        (&json!("Deleted agent"), 2)
    );
    site.enter("Rude name", json!({"kind": "webhook", "url": "http://127.0.0.1:9"})).await;
}

async fn search_ignores_case_in_any_script(database: Database) {
    let site = Site::start(database, &[LOOPBACK]).await;
    let draft = |description| json!({"kind": "webhook", "url": "http://127.0.0.1:9", "description": description});
    site.enter("  Ёжик в  тумане ", draft("Любит УГЛЫ")).await;
    site.enter("黑白棋大师", draft("100% <script>")).await;
    for (query, found) in [
        ("ёЖИК", "Ёжик в тумане"),
        ("углы", "Ёжик в тумане"),
        ("棋大", "黑白棋大师"),
        ("0%25", "黑白棋大师"),
    ] {
        let agents = site.get(&format!("/agents?q={query}")).await.ok();
        assert_eq!(
            list(&agents["agents"]).iter().map(|agent| text(&agent["name"])).collect::<Vec<_>>(),
            [found]
        );
    }
}

async fn the_oldest_logs_are_dropped(database: Database) {
    let site = Site::start(database, &[LOOPBACK, "--log-mb=1", "--top-level=1"]).await;
    let wordy =
        Mock::new(|call| format!("{} {}", "hm ".repeat(5000), call.json()["turns_list"][0])).await;
    let agent =
        site.enter("Wordy", json!({"kind": "webhook", "url": wordy.url, "public": true})).await;
    let oldest = agent.pass_check(&site).await;
    site.placed(3).await;
    let [newest, _] = site.pair(&agent.id, "random").await;

    let note = |game: &Value| format!("/games/{}/moves/0", text(&game["id"]));
    let dropped = site.until(&note(&oldest), |note| note["exchanges"] == json!([])).await;
    assert_eq!(dropped["move"], oldest["moves"][0]);
    let last = (0..list(&newest["moves"]).len())
        .rev()
        .find(|&ply| ply % 2 == 0 && newest["moves"][ply] != "pass")
        .unwrap();
    assert_eq!(list(&site.get(&format!("/games/{}/moves/{last}", text(&newest["id"]))).await.ok()["exchanges"]).len(), 1);
}

async fn saving_again_and_again_piles_up_no_checks(database: Database) {
    let (site, (mock, gate)) =
        (Site::start(database, &[LOOPBACK, "--top-level=0"]).await, gated().await);
    let agent = site.enter("Restless", json!({"kind": "webhook", "url": mock.url})).await;
    agent.pass_check(&site).await;
    site.placed(2).await;

    let shut = gate.acquire().await.unwrap();
    agent.edit(&site, json!({"seconds": 102})).await.ok();
    site.until(&agent.path, |card| card["check"]["state"] == "running").await;
    for seconds in 103..=106 {
        agent.edit(&site, json!({"seconds": seconds})).await.ok();
    }
    drop(shut);
    site.until(&agent.path, |card| card["version"] == 6).await;
    let asked_with = |seconds: u64| {
        mock.calls().iter().any(|call| call.json()["time_limit_ms"] == seconds * 1000)
    };
    assert_eq!([102, 103, 104, 105, 106].map(asked_with), [true, false, false, false, true]);
}

async fn wins_of_an_old_version_cannot_be_kept_by_never_replaying(database: Database) {
    let site = Site::start(database, &[LOOPBACK, "--top-level=0", "--recount-after=0"]).await;
    let (agent, _mock) = site.active_webhook("Miser").await;
    site.placed(2).await;

    // Enough for the check, and not for a pair.
    agent.edit(&site, json!({"second_tries": 0, "calls_a_day": 40})).await.ok();
    site.until(&agent.path, |card| card["version"] == 2).await;
    agent.edit(&site, json!({"description": "Anything that has the ladder refitted."})).await.ok();
    site.until(&agent.path, |card| card["rating"].is_null()).await;

    agent.edit(&site, json!({"calls_a_day": 0})).await.ok();
    site.placed(2).await;
}
