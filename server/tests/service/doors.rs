//! What every route and page has in common, and how the server starts.

use std::process::Command;

use reqwest::Method;
use serde_json::json;

use crate::site::{Database, Site, eventually, list, outflank, send, text};

// A page waits for PostgreSQL's answer, but not for SQLite's.
on_both_databases!(pages_come_whole_and_unknown_ids_are_404);

async fn pages_come_whole_and_unknown_ids_are_404(database: Database) {
    let site = Site::start(database, &[]).await;
    site.placed(3).await;
    let game = site.sit("random", "first").await.path;
    let foreign = game.replace("/games/", "/versus/random/engine-1?show=");
    for (path, status, holds) in [
        ("/", 200, "Engine level 2"),
        ("/agents/random", 200, "Rating over time"),
        ("/versus/random/engine-1", 200, "Last 15 games"),
        (&game, 200, "d4, white"),
        ("/agents/nobody", 404, "There is no agent"),
        ("/agents/%3Cscript%3E", 404, "&lt;script&gt;"),
        ("/games/nothing", 404, "There is no game"),
        ("/versus/random/nobody", 404, "There is no agent"),
        ("/versus/random/engine-1?show=nothing", 404, "There is no game"),
        (&foreign, 404, "not a game between these two"),
        ("/agents/random", 200, "<title>Random agent"),
        ("/no/such/page", 404, "There is no page"),
    ] {
        let response = site.client.get(format!("{}{path}", site.address)).send().await.unwrap();
        assert_eq!(response.status(), status, "{path}");
        assert!(
            response.headers()["content-security-policy"]
                .to_str()
                .unwrap()
                .starts_with("default-src 'self'")
        );
        assert!(response.text().await.unwrap().contains(holds), "{path}");
    }
}

#[tokio::test]
async fn a_kept_page_gives_way_to_a_change() {
    let site = Site::start(Database::Sqlite, &[]).await;
    site.placed(3).await;
    let page = async |path: &str| {
        site.client
            .get(format!("{}{path}", site.address))
            .send()
            .await
            .unwrap()
            .text()
            .await
            .unwrap()
    };
    // Each rendering has a nonce of its own, so two equal pages are one rendering.
    eventually("the card to be kept", async || {
        (page("/agents/random").await == page("/agents/random").await).then_some(())
    })
    .await;
    assert_ne!(page("/agents/new").await, page("/agents/new").await);

    assert!(!page("/agents/random").await.contains("1 game<"));
    site.sit("random", "first").await.resign(&site).await.ok();
    assert!(page("/agents/random").await.contains("1 game<"));
}

#[tokio::test]
async fn every_refusal_is_json_with_a_cause() {
    let site = Site::start(Database::Sqlite, &[]).await;
    let post = |body: String| site.request(Method::POST, "/games").body(body);
    site.get("/nothing").await.refused(404, "not_found");
    site.get("/games/nothing").await.refused(404, "not_found");
    let known = site.sit("random", "first").await.path;
    for padded in ["/games/%00".into(), format!("{known}%00"), format!("{known}%00/export")] {
        site.get(&padded).await.refused(404, "not_found");
    }
    assert!(site.get("/leaderboard/chess").await.refused(404, "not_found").contains("othello"));
    site.get("/pairs").await.refused(405, "method_not_allowed");
    site.get("/agents?page=x").await.refused(400, "bad_request");
    site.get(&format!("/agents?q={}", "x".repeat(201))).await.refused(400, "bad_request");
    send(post("{".into())).await.refused(400, "bad_request");
    assert!(
        send(post(r#"{"opponent":7}"#.into()))
            .await
            .refused(400, "bad_request")
            .contains("opponent")
    );
    send(post(" ".repeat(2_100_000))).await.refused(413, "too_large");

    let game = || post(r#"{"opponent":"random"}"#.into());
    send(game().header("origin", "https://elsewhere.example")).await.refused(403, "forbidden");
    send(game().header("sec-fetch-site", "cross-site")).await.refused(403, "forbidden");
    send(game().header("origin", &site.address)).await.ok();
}

#[tokio::test]
async fn starting_games_is_limited_by_address() {
    for behind_proxy in [false, true] {
        let flags = ["--games-an-hour=2", "--behind-proxy"];
        let site = Site::start(Database::Sqlite, &flags[..1 + usize::from(behind_proxy)]).await;
        let start = |from| {
            send(
                site.request(Method::POST, "/games")
                    .header("x-forwarded-for", from)
                    .json(&json!({"opponent": "random"})),
            )
        };
        start("192.0.2.1").await.ok();
        start("192.0.2.1").await.ok();
        assert!(start("192.0.2.9, 192.0.2.1").await.refused(429, "busy").contains("Try again in"));
        assert_eq!(start("192.0.2.2").await.status, if behind_proxy { 200 } else { 429 });
    }
}

#[tokio::test]
async fn search_puts_names_before_descriptions() {
    let site = Site::start(Database::Sqlite, &[]).await;
    let ids = async |query: &str| -> Vec<String> {
        let found = site.get(&format!("/agents?q={query}")).await.ok();
        list(&found["agents"]).iter().map(|agent| text(&agent["id"]).to_owned()).collect()
    };
    assert_eq!(ids("RANDOM").await[0], "random");
    assert_eq!(ids("+2++LEVEL+engine").await, ["engine-2"]);
    assert_eq!(ids("by+chance").await, ["random"]);
    assert_eq!(ids("%25").await, [""; 0]);
}

#[tokio::test]
async fn the_openapi_document_describes_routes_that_exist() {
    let site = Site::start(Database::Sqlite, &[]).await;
    let document = site.get("/openapi.json").await.ok();
    assert!(document["paths"]["/games/{id}/moves"]["post"]["requestBody"].is_object());
    for (path, methods) in document["paths"].as_object().unwrap() {
        for method in methods.as_object().unwrap().keys() {
            let reply = site.request(method.to_uppercase().parse().unwrap(), path).send();
            let reply = reply.await.unwrap();
            let status = reply.status();
            // Only a refusal is read, since a stream never ends.
            let is_missing = status == 404 && reply.text().await.unwrap().contains("no route");
            assert!(status != 405 && !is_missing, "{method} {path}");
        }
    }
    for reference in document.to_string().split("#/components/schemas/").skip(1) {
        let name = reference.split('"').next().unwrap();
        assert!(document["components"]["schemas"][name].is_object(), "{name} is not described");
    }
    for name in ["Login", "News"] {
        let parts = list(&document["components"]["schemas"][name]["allOf"]);
        assert_eq!(parts[0]["anyOf"][1], json!({"type": "object"}), "{name}'s part is optional");
    }
}

#[tokio::test]
async fn a_start_that_cannot_work_says_why_in_one_line() {
    let site = Site::start(Database::Sqlite, &[]).await;
    let fails = |command: &mut Command| {
        let output = command.output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), error.lines().count()), (Some(1), 1), "{error}");
        error
    };
    let (taken, data) = (site.address.trim_start_matches("http://"), site.data.path());
    let serve = |data: &std::path::Path| {
        let mut command = outflank();
        command.env("OUTFLANK_LISTEN", "127.0.0.1:0").arg("--data").arg(data);
        command
    };
    assert!(
        fails(serve(&data.join("other")).args(["--listen", taken]))
            .contains(&format!("cannot listen on {taken}"))
    );
    assert!(fails(&mut serve(data)).contains("another arena is running"));
    assert!(fails(&mut serve(&data.join("outflank.db/data"))).contains("cannot write to"));
    assert!(
        fails(serve(&data.join("other")).args(["--database", "mysql://x"])).contains("postgres://")
    );
}

#[cfg(unix)]
#[tokio::test]
async fn only_its_own_user_can_read_the_database() {
    use std::os::unix::fs::PermissionsExt;
    let site = Site::start(Database::Sqlite, &[]).await;
    for file in ["outflank.db", "outflank.db-wal"] {
        let mode = site.data.path().join(file).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0, "{file}");
    }
}
