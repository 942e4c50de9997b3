use serde_json::{Value, json};

use crate::authors::{LOOPBACK, Owned};
use crate::mock::{self, Mock};
use crate::site::{Database, Site, list, text};

on_both_databases!(
    a_version_beats_the_one_before_through_a_crash_and_off_the_record,
    a_test_ends_at_its_cap_its_budget_or_its_owners_word,
    an_old_version_borrows_the_key_of_its_address,
    an_agent_is_the_opponent_in_only_so_many_tests,
);

impl Owned {
    async fn start_test(&self, site: &Site, new: Value) -> String {
        let test = site.post_as(&self.token, &format!("{}/version-tests", self.path), new).await;
        format!("/version-tests/{}", text(&test.ok()["id"]))
    }
}

async fn ended(site: &Site, test: &str) -> Value {
    site.until(test, |test| test["state"] != "running").await
}

async fn a_version_beats_the_one_before_through_a_crash_and_off_the_record(database: Database) {
    let mut site = Site::start(database, &[LOOPBACK, "--top-level=0"]).await;
    let (agent, _sound) = site.active_webhook("Twice").await;
    let stubborn = Mock::new(|_| "d4").await;
    agent.edit(&site, json!({"url": stubborn.url, "second_tries": 0})).await.ok();
    site.placed(2).await;
    let record = async |site: &Site| {
        let (card, versus) =
            (site.get(&agent.path).await.ok(), format!("/versus/{}/random", agent.id));
        json!([
            card["against_agents"],
            card["faults"],
            card["answers"],
            site.get(&versus).await.ok()["games"],
            site.page(&format!("/api/v1{}/export", agent.path)).await.1
        ])
    };
    let before = record(&site).await;

    let path = agent.start_test(&site, json!({"version": 1, "opponent_version": 2})).await;
    let early = site.until(&path, |test| test["tally"]["wins"] != 0).await;
    assert!(early["verdict"].is_null() && early["evidence"]["elo"].as_i64() > Some(0), "{early}");
    site.crash_and_restart();

    let test = ended(&site, &path).await;
    assert_eq!(test["verdict"], "Version 1 is better than Version 2.");
    assert_eq!(test["evidence"]["pairs"], json!([0, 0, 0, 0, 23]));
    assert_eq!([&test["tested"]["faults"], &test["opponent"]["faults"]], [0, 46]);
    let older = site.get(&format!("{path}?page=2")).await.ok();
    let numbers =
        list(&test["pairs"]).iter().chain(list(&older["pairs"])).map(|pair| &pair["number"]);
    assert!(numbers.map(Value::as_u64).eq((1..=23).rev().map(Some)));

    let games = &test["pairs"][0]["games"];
    let [one, other] = [site.over(&games[0]).await, site.over(&games[1]).await];
    assert!(one["purpose"] == "test" && one["first"] == one["second"]);
    assert_eq!([&one["seats"][0]["version"], &other["seats"][0]["version"]], [1, 2]);
    assert!(one["options"] == other["options"] && one["options"]["opening"].is_array());
    assert_eq!(record(&site).await, before);
}

#[tokio::test(flavor = "multi_thread")]
async fn two_servers_count_each_pair_once() {
    let Ok(server) = std::env::var("OUTFLANK_TEST_POSTGRES") else {
        return eprintln!("skipped: OUTFLANK_TEST_POSTGRES is not set");
    };
    let site = Site::start(Database::Postgres(server), &[LOOPBACK, "--top-level=0"]).await;
    let (other, (agent, _sound)) = (site.another_server(&[]), site.active_webhook("Shared").await);
    let stubborn = Mock::new(|_| "d4").await;
    agent.edit(&site, json!({"url": stubborn.url, "second_tries": 0})).await.ok();

    let test = ended(&other, &agent.start_test(&site, json!({})).await).await;
    let pairs = list(&test["pairs"]).len();
    assert_eq!(test["evidence"]["pairs"], json!([pairs, 0, 0, 0, 0]));
    assert_eq!(test["evidence"]["finding"], "not_better");
    let tested = |call: &&mock::Call| call.json()["ply"] != 0;
    assert_eq!(stubborn.calls().iter().filter(tested).count(), 2 * pairs, "one for each game");
}

async fn a_test_ends_at_its_cap_its_budget_or_its_owners_word(database: Database) {
    let site = Site::start(database, &[LOOPBACK, "--top-level=0", "--games=tictactoe"]).await;
    let hook = Mock::new(mock::webhook).await;
    let draft = json!({"kind": "webhook", "url": hook.url, "games": ["tictactoe"]});
    let agent = site.enter("Capped", draft).await;
    let start =
        async |new| site.post_as(&agent.token, &format!("{}/version-tests", agent.path), new).await;
    assert!(
        start(json!({"opponent": "random"})).await.refused(409, "unavailable").contains("pending")
    );
    let seat = site.sit_at("tictactoe", &agent.id, "second").await;
    site.post_as(&seat.token, &format!("{}/autopilot", seat.path), json!({})).await.ok();
    site.until(&agent.path, |card| card["standing"]["opponents"] == 1).await;

    for (new, field) in [
        (json!({}), "opponent"),
        (json!({"version": 2}), "version"),
        (json!({"opponent": "random", "opponent_version": 1}), "opponent_version"),
        (json!({"opponent": "random", "max_pairs": 1001}), "max_pairs"),
        (json!({"opponent": "random", "margin": 0}), "margin"),
    ] {
        assert_eq!(start(new).await.body["field"], field);
    }
    let pull = json!({"kind": "pull", "name": "Far", "games": ["tictactoe"]});
    let pull = site.post("/agents", pull).await.ok();
    assert!(
        start(json!({"opponent": pull["id"]})).await.refused(400, "bad_request").contains("pull")
    );
    let stranger =
        site.post_as("nobody", &format!("{}/version-tests", agent.path), json!({})).await;
    stranger.refused(401, "unauthorized");

    let capped = agent.start_test(&site, json!({"opponent": "random", "max_pairs": 3})).await;
    let capped = ended(&site, &capped).await;
    assert_eq!((list(&capped["pairs"]).len(), &capped["state"]), (3, &json!("finished")));
    assert!(
        text(&capped["verdict"]).contains("cannot tell whether Version 1 is better than Random")
    );

    // Against itself it splits every pair, which takes a thousand to tell from 1 Elo.
    let endless = json!({"opponent_version": 1, "margin": 1});
    let path = agent.start_test(&site, endless.clone()).await;
    start(endless.clone()).await.refused(409, "conflict");
    site.post_as("nobody", &format!("{path}/stop"), json!({})).await.refused(401, "unauthorized");
    let stopped = site.post_as(&agent.token, &format!("{path}/stop"), json!({})).await.ok();
    assert_eq!(stopped["state"], "stopped");
    for game in list(&stopped["pairs"][0]["games"]) {
        assert!(site.get(&format!("/games/{}", text(game))).await.ok()["finished_at"].is_number());
    }

    let spent = agent.setup(&site).await["calls_today"].as_u64().unwrap();
    agent.edit(&site, json!({"calls_a_day": spent + 100})).await.ok();
    let starved = ended(&site, &agent.start_test(&site, endless).await).await;
    assert!(text(&starved["message"]).contains("too few of today's calls"), "{starved}");
    assert!(starved["state"] == "cut_short" && starved["tally"]["wins"] != 0);

    assert_eq!(site.get(&path).await.ok()["pairs"], stopped["pairs"]);
    let listed = site.get_as(&agent.token, &format!("{}/version-tests", agent.path)).await.ok();
    assert_eq!(list(&listed).len(), 3);
}

async fn an_old_version_borrows_the_key_of_its_address(database: Database) {
    let site = Site::start(database, &[LOOPBACK, "--top-level=0"]).await;
    let hook = Mock::new(mock::webhook).await;
    let agent =
        site.enter("Keyed", json!({"kind": "webhook", "url": hook.url, "secret": "old"})).await;
    agent.pass_check(&site).await;
    site.placed(2).await;
    agent.edit(&site, json!({"secret": "new", "seconds": 30})).await.ok();
    site.until(&agent.path, |card| card["version"] == 2).await;

    let test = ended(&site, &agent.start_test(&site, json!({"max_pairs": 1})).await).await;
    let game = test["pairs"][0]["games"][0].clone();
    let calls = hook.calls();
    let calls: Vec<_> = calls.iter().filter(|call| call.json()["game_id"] == game).collect();
    assert!(
        calls.len() > 10 && calls.iter().all(|call| call.headers["authorization"] == "Bearer new")
    );
}

async fn an_agent_is_the_opponent_in_only_so_many_tests(database: Database) {
    let site = Site::start(database, &[LOOPBACK, "--top-level=0", "--games=tictactoe"]).await;
    let hook = Mock::new(mock::webhook).await;
    let mut agents = Vec::new();
    for name in ["Target", "A", "B", "C", "D", "E"] {
        let draft = json!({"kind": "webhook", "url": hook.url, "games": ["tictactoe"]});
        let agent = site.enter(name, draft).await;
        let seat = site.sit_at("tictactoe", &agent.id, "second").await;
        site.post_as(&seat.token, &format!("{}/autopilot", seat.path), json!({})).await.ok();
        site.until(&agent.path, |card| card["status"] == "active").await;
        agents.push(agent);
    }
    let endless = json!({"opponent": agents[0].id, "margin": 1});
    let mut tests = Vec::new();
    for agent in &agents[1..5] {
        tests.push(agent.start_test(&site, endless.clone()).await);
    }
    let (last, path) = (&agents[5], format!("{}/version-tests", agents[5].path));
    site.post_as(&last.token, &path, endless.clone()).await.refused(429, "busy");
    site.post_as(&agents[1].token, &format!("{}/stop", tests[0]), json!({})).await.ok();
    last.start_test(&site, endless).await;
}
