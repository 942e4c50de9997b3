//! What a form may send, and what becomes of the secrets in it.

use serde_json::{Value, json};
use sqlx::{Connection, SqliteConnection};

use crate::authors::{LOOPBACK, PIN};
use crate::mock::{self, Mock};
use crate::site::{Database, Site, eventually, list, outflank, text};

#[tokio::test]
async fn a_bad_draft_names_its_field_and_enters_nothing() {
    let site = Site::start(Database::Sqlite, &[LOOPBACK]).await;
    let good = json!({"name": "Fine", "pin": PIN, "kind": "webhook", "url": "127.0.0.1:9"});
    for (field, change) in [
        ("name", json!({"name": " "})),
        ("name", json!({"name": "RANDOM  agent"})),
        ("description", json!({"description": "x".repeat(501)})),
        ("pin", json!({"pin": "123456789"})),
        ("games", json!({"games": []})),
        ("near_account", json!({"near_account": "a..near"})),
        ("kind", json!({"kind": null})),
        ("kind", json!({"kind": "near_hub", "url": "a.near/bot/latest"})),
        ("url", json!({"url": ""})),
        ("url", json!({"url": "ftp://127.0.0.1/"})),
        ("seconds", json!({"seconds": 601})),
        ("games_at_once", json!({"games_at_once": 0})),
        ("model", json!({"kind": "prompt"})),
        ("model", json!({"kind": "prompt", "url": "", "model": "absent"})),
        ("prompt", json!({"kind": "prompt", "model": "m", "prompt": "Play on {bord}"})),
        ("calls_a_day", json!({"kind": "prompt", "model": "m", "calls_a_day": 0})),
    ] {
        let mut draft = good.clone();
        draft.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        let reply = site.post("/agents", draft).await;
        assert_eq!(
            (reply.status / 100, &reply.body["field"]),
            (4, &json!(field)),
            "{change}: {}",
            reply.body
        );
    }
    assert_eq!(site.get("/agents?q=fine").await.ok()["agents"], json!([]));

    let login = site
        .post("/agents", json!({"name": "Fine", "kind": "webhook", "url": "127.0.0.1:9"}))
        .await
        .ok();
    site.post(&format!("/agents/{}/login", text(&login["id"])), json!({"pin": login["pin"]}))
        .await
        .ok();
}

#[tokio::test]
async fn a_strangers_loopback_address_is_refused_also_at_connection_time() {
    let mock = Mock::new(mock::webhook).await;
    let mut site = Site::start(Database::Sqlite, &[LOOPBACK]).await;
    let agent = site.enter("Inside", json!({"kind": "webhook", "url": mock.url})).await;
    site.flags.retain(|flag| flag != LOOPBACK);
    site.crash_and_restart();

    for url in [mock.url.clone(), mock.url.replace("127.0.0.1", "localhost")] {
        for route in ["/agents", "/drafts/test"] {
            let refusal = site
                .post(route, json!({"name": "Inside too", "kind": "webhook", "url": url}))
                .await;
            assert!(refusal.refused(400, "bad_request").contains("--allow-agent-host"));
        }
    }
    let game = agent.check(&site).await;
    assert!(
        game["verdict"] == "unreachable" && text(&game["message"]).contains("--allow-agent-host")
    );
    assert!(mock.calls().is_empty());
}

#[tokio::test]
async fn a_key_is_encrypted_never_shown_and_dropped_with_its_address() {
    const KEY: &str = "sk-very-secret-key";
    let site = Site::start(Database::Sqlite, &[LOOPBACK]).await;
    let (first, second) =
        (Mock::new(mock::model_server).await, Mock::new(mock::model_server).await);
    let draft =
        json!({"kind": "prompt", "url": first.url, "secret": KEY, "model": "mine", "public": true});
    let agent = site.enter("Keyed", draft).await;
    let test = format!("{}/test", agent.path);

    let note =
        site.post_as(&agent.token, &test, json!({"prompt": "Pick from {turns_list}"})).await.ok();
    assert_eq!(
        [&note["move"], &note["exchanges"][0]["request"]],
        ["d3", r#"Pick from ["d3","c4","f5","e6"]"#]
    );
    assert_eq!(first.calls()[0].headers["authorization"], format!("Bearer {KEY}"));
    site.post_as(&agent.token, &test, json!({"url": second.url})).await.ok();

    let (setup, card) = (agent.setup(&site).await, site.get(&agent.path).await.ok());
    let fork = site.get(&format!("{}/fork", agent.path)).await.ok();
    assert_eq!(
        (&setup["has_secret"], &fork["prompt"], &fork["url"]),
        (&json!(true), &card["prompt"], &Value::Null)
    );
    assert!(
        !json!([setup, card, fork, note]).to_string().contains(KEY)
            && !card.to_string().contains(&first.url)
    );
    for file in std::fs::read_dir(site.data.path()).unwrap() {
        let stored =
            String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).into_owned();
        assert!([KEY, PIN, &agent.token, &first.url].iter().all(|secret| !stored.contains(secret)));
    }

    assert_eq!(
        agent.edit(&site, json!({"url": first.url, "seconds": 5})).await.ok()["has_secret"],
        true
    );
    assert_eq!(
        agent.edit(&site, json!({"url": second.url, "public": false})).await.ok()["has_secret"],
        false
    );
    assert_eq!(
        site.get_as(&agent.token, &format!("{}/setup?version=1", agent.path)).await.ok()["has_secret"],
        false
    );
    agent.check(&site).await;
    assert!(
        second.calls().len() > 1
            && second.calls().iter().all(|call| !call.headers.contains_key("authorization"))
    );
    site.get(&format!("{}/fork", agent.path)).await.refused(404, "not_found");
    assert_eq!(site.get(&agent.path).await.ok()["prompt"], Value::Null);

    let database = format!("sqlite://{}", site.data.path().join("outflank.db").display());
    let mut stored = SqliteConnection::connect(&database).await.unwrap();
    eventually("the old version's key to be erased", async || {
        let keyed = sqlx::query(r#"SELECT 1 FROM versions WHERE recipe LIKE '%"secret":"%'"#);
        keyed.fetch_all(&mut stored).await.unwrap().is_empty().then_some(())
    })
    .await;

    let elsewhere = site.data.path().join("elsewhere");
    std::fs::create_dir(&elsewhere).unwrap();
    for file in ["outflank.db", "outflank.db-wal"] {
        std::fs::copy(site.data.path().join(file), elsewhere.join(file)).unwrap();
    }
    let without_key =
        outflank().args(["--listen=127.0.0.1:0", "--data"]).arg(elsewhere).output().unwrap();
    assert!(String::from_utf8(without_key.stderr).unwrap().contains("secret.key is not the key"));
}

#[tokio::test]
async fn a_preview_calls_nobody_and_a_class_can_enter_from_one_address() {
    let site = Site::start(Database::Sqlite, &[LOOPBACK]).await;
    let preview = site
        .post(
            "/drafts/preview",
            json!({"prompt": "{player}: {turns_list}", "numbering": "ai_wars"}),
        )
        .await
        .ok();
    assert_eq!(preview["text"], r#"X: ["e3","d6","c5","f4"]"#);

    let names: Vec<_> = (0..30).map(|pupil| format!("Pupil {pupil}")).collect();
    futures::future::join_all(
        names.iter().map(|name| site.enter(name, json!({"kind": "webhook", "url": "127.0.0.1:9"}))),
    )
    .await;
    assert_eq!(list(&site.get("/agents?q=pupil&page=2").await.ok()["agents"]).len(), 10);

    let strict = Site::start(Database::Sqlite, &[LOOPBACK, "--agents-an-hour=1"]).await;
    strict.enter("One", json!({"kind": "webhook", "url": "127.0.0.1:9"})).await;
    strict
        .post("/agents", json!({"name": "Two", "kind": "webhook", "url": "127.0.0.1:9"}))
        .await
        .refused(429, "busy");
}
