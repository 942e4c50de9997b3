//! What an operator sees and sets: metrics, logs, a stop, and the site's name.

use std::io::Write;
use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};

use super::{Events, Gate};
use crate::authors::LOOPBACK;
use crate::mock::{self, Mock};
use crate::site::{Database, Site, eventually, outflank};

on_both_databases! {
    metrics_and_logs_tell_of_games_and_of_no_secret,
    a_stop_stores_the_move_under_way_and_ends_the_streams,
}

async fn metrics_and_logs_tell_of_games_and_of_no_secret(database: Database) {
    let site = Site::start(
        database,
        &[LOOPBACK, "--top-level=0", "--log-format=json", "--log-level=debug"],
    )
    .await;
    let (agent, gate) =
        Gate::webhook(&site, json!({"secret": "hunter2", "games_at_once": 1})).await;
    gate.shut();
    site.post("/pairs", json!({"a": agent.id, "b": "random"})).await.ok();
    site.sit("random", "first").await;
    gate.until_held(1).await;
    for state in ["waiting", "playing", "on_clock"] {
        assert_eq!(site.metric(&format!("games{{state=\"{state}\"")).await, 1.0, "{state}");
    }
    gate.open(true);
    site.until_metric("games_ended_total", 5).await;
    assert_eq!(
        site.metric("games_ended_total{game=\"othello\",purpose=\"ladder\",verdict=\"ok\"}").await,
        2.0
    );
    assert_eq!(
        site.metric("games_ended_total{game=\"othello\",purpose=\"friendly\",verdict=\"ok\"}")
            .await,
        1.0
    );
    let answers = site.metric("move_seconds_count{kind=\"webhook\"}").await;
    assert_eq!(answers, gate.mock.calls().len() as f64);
    assert_eq!(
        site.metric("request_seconds_count{route=\"/api/v1/pairs\",status=\"200\"}").await,
        1.0
    );

    site.get_as(&agent.token, "/nowhere/hunter2?key=hunter2").await.refused(404, "not_found");
    let (log, metrics) = (site.log(), site.page("/metrics").await.1);
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let ends = lines
        .iter()
        .filter(|line| line["message"] == "a game has ended" && line["verdict"] == "ok");
    assert_eq!(ends.count(), 4);
    assert!(lines.iter().any(|line| line["route"] == "/api/v1/agents" && line["status"] == 200));
    assert!(
        ["hunter2", &agent.token]
            .iter()
            .all(|secret| !(log.contains(secret) || metrics.contains(secret)))
    );
}

async fn a_stop_stores_the_move_under_way_and_ends_the_streams(database: Database) {
    let mut site = Site::start(database, &[LOOPBACK, "--top-level=0", "--stop-within=120"]).await;
    let (agent, gate) = Gate::webhook(&site, json!({})).await;
    gate.shut();
    let game = site.challenge(&agent.id).await;
    gate.until_held(1).await;
    let mut watcher = Events::of(&site, &game.replace("/games/", "game:")).await;
    assert_eq!(site.page("/readyz").await, (200, "ok\n".into()));

    site.signal(libc::SIGTERM);
    eventually("unreadiness", async || (site.page("/readyz").await.0 == 503).then_some(())).await;
    assert_eq!(site.page("/healthz").await.0, 200);
    gate.open(false);
    while watcher.next().await.is_some() {}
    assert!(site.exit().await.success());
    gate.shut();
    site.crash_and_restart();
    assert_eq!(site.get(&game).await.ok()["to_move"], "second");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_sites_name_and_link_are_the_operators_and_names_stay_text() {
    let hook = Mock::new(mock::webhook).await;
    let flags =
        [LOOPBACK, "--site-name= 7b <\"Cup\">  & co ", "--support-link=mailto:help@example.org"];
    let site = Site::start(Database::Sqlite, &flags).await;
    let page = site.page("/games").await.1;
    assert!(page.contains("· 7b &lt;\"Cup\"&gt; &amp; co</title>"), "{page}");
    assert!(page.contains("href=\"mailto:help@example.org\"") && !page.contains("<\"Cup"));
    let agent = site.enter("</title><h1>Mine", json!({"kind": "webhook", "url": hook.url})).await;
    assert!(site.page(&agent.path).await.1.contains("<title>&lt;/title&gt;&lt;h1&gt;Mine · 7b"));
    assert!(!Site::start(Database::Sqlite, &[]).await.page("/").await.1.contains(">Support<"));
    for (flag, why) in
        [("--support-link=javascript:alert(1)", "must start with"), ("--site-name= ", "1 to 40")]
    {
        let refused = outflank().args(["serve", "--listen=nowhere", flag]).output().unwrap();
        assert!(String::from_utf8(refused.stderr).unwrap().contains(why));
    }
}

/// Dropping a site fails its test if anything in it has panicked.
#[tokio::test(flavor = "multi_thread")]
async fn a_client_that_hangs_up_during_a_render_causes_no_panic() {
    let site = Site::start(Database::Sqlite, &[]).await;
    let pages =
        ["/", "/games", "/games/none", "/agents/random", "/versus/random/engine-1", "/nowhere"];
    for (page, visit) in pages.iter().cycle().zip(0..300) {
        let mut client = TcpStream::connect(site.address.trim_start_matches("http://")).unwrap();
        let request = format!("GET {page}?visit={visit} HTTP/1.1\r\nHost: arena\r\n\r\n");
        client.write_all(request.as_bytes()).unwrap();
        std::thread::sleep(Duration::from_micros(visit * 25));
    }
    assert_eq!(site.page("/").await.0, 200);
    assert!(!site.log().contains("panicked"));
}
