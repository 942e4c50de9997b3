//! Backups, the move to PostgreSQL, and databases that must be left alone.

use std::path::Path;

use serde_json::{Value, json};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, PgConnection, SqliteConnection};

use super::{Contents, Gate, KEYS, folder_with, postgres_contents, rows};
use crate::authors::{LOOPBACK, Owned};
use crate::site::{Database, Site, list, outflank};

on_both_databases!(a_database_of_a_newer_release_is_refused_untouched);

mod moving {
    use super::*;

    on_postgres!(every_row_of_every_table_moves_and_the_games_go_on);
}

async fn open(file: &Path) -> SqliteConnection {
    SqliteConnectOptions::new().filename(file).connect().await.unwrap()
}

/// The rows of an SQLite file, which must pass SQLite's own check.
pub(super) async fn sound_contents(file: &Path) -> Contents {
    let mut connection = open(file).await;
    let mut texts = async |query: String| -> Vec<String> {
        sqlx::query_scalar(AssertSqlSafe(query)).fetch_all(&mut connection).await.unwrap()
    };
    assert_eq!(texts("PRAGMA integrity_check".into()).await, ["ok"]);
    let mut contents = Contents::new();
    let tables = "SELECT name FROM pragma_table_list
        WHERE schema = 'main' AND name NOT GLOB 'sqlite_*' AND name <> '_sqlx_migrations'";
    for table in texts(tables.into()).await {
        let fields = texts(format!(
            "SELECT format('%Q, \"%w\"', name, name) FROM pragma_table_info('{table}')"
        ))
        .await;
        let all = texts(format!("SELECT json_object({}) FROM {table}", fields.join(", "))).await;
        contents.insert(table, rows(all));
    }
    connection.close().await.unwrap();
    contents
}

/// Runs a command on a data folder, and gives what it printed, or its error.
fn run(data: &Path, args: &[&str]) -> Result<String, String> {
    let done = outflank().args(args).arg("--data").arg(data).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if done.status.success() { Ok(text(done.stdout)) } else { Err(text(done.stderr)) }
}

/// An arena with a history, an owner's secret, and a pair that is stuck in the middle.
async fn lived_in() -> (Site, Owned, Gate, Value) {
    let site = Site::start(Database::Sqlite, &[LOOPBACK]).await;
    site.placed(3).await;
    let draft =
        json!({"secret": "the owner's", "description": "黑白棋 \"it's\" \\ NULL \u{1f600}"});
    let (agent, gate) = Gate::webhook(&site, draft).await;
    site.placed(4).await;
    gate.shut();
    let pair = site.post("/pairs", json!({"a": agent.id, "b": "random"})).await.ok();
    gate.until_held(2).await;
    (site, agent, gate, pair)
}

async fn goes_on(site: &Site, agent: &Owned, gate: &Gate, pair: &Value) {
    gate.open(false);
    for game in list(&pair["games"]) {
        assert_eq!(site.over(game).await["verdict"], "ok");
    }
    assert_eq!(gate.mock.calls().last().unwrap().headers["authorization"], "Bearer the owner's");
    assert_eq!(agent.setup(site).await["has_secret"], true);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_of_a_running_arena_restores_with_its_key() {
    let (mut site, agent, gate, pair) = lived_in().await;
    let restored = folder_with(&site, &KEYS[..1]);
    let file = restored.path().join("outflank.db");
    let back_up = ["backup", file.to_str().unwrap()];
    assert!(run(site.data.path(), &back_up).unwrap().contains("secret.key"));
    assert!(run(site.data.path(), &back_up).unwrap_err().contains("exists already"));
    let nothing = folder_with(&site, &[]);
    assert!(run(nothing.path(), &back_up).unwrap_err().contains("there is no database at"));
    assert_eq!(nothing.path().read_dir().unwrap().count(), 0);

    site.crash();
    assert!(
        sound_contents(&file).await == sound_contents(&site.data.path().join("outflank.db")).await
    );
    std::fs::copy(&file, nothing.path().join("outflank.db")).unwrap();
    let keyless = Site::start_in(nothing, site.flags.clone()).err().unwrap();
    assert!(keyless.contains("secret.key is not the key"), "{keyless}");
    goes_on(&Site::start_in(restored, site.flags.clone()).unwrap(), &agent, &gate, &pair).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_among_writes_is_of_one_moment() {
    let site = Site::start(Database::Sqlite, &["--top-level=6"]).await;
    for copy in 0..5 {
        let file = site.data.path().join(format!("it's {copy}.db"));
        run(site.data.path(), &["backup", file.to_str().unwrap()]).unwrap();
        let contents = sound_contents(&file).await;
        let finished = contents["games"].iter().filter(|game| game["status"] == "finished").count();
        let counts = contents["entries"]
            .iter()
            .flat_map(|entry| ["wins", "draws", "losses"].map(|of| entry[of].as_u64().unwrap()));
        assert_eq!(counts.sum::<u64>(), 2 * finished as u64);
    }
}

async fn every_row_of_every_table_moves_and_the_games_go_on(database: Database) {
    let (mut site, agent, gate, pair) = lived_in().await;
    let (url, data) = (database.create().await.unwrap(), site.data.path().to_owned());
    let command = ["move", "--database", &url];
    assert!(run(&data, &command).unwrap_err().contains("another arena is running"));
    site.crash();

    // Tables that the command has never heard of, the first made before the one that it refers to.
    let later =
        "CREATE TABLE chicks (hen BIGINT REFERENCES hens (id), \"order\" TEXT, hatched BOOLEAN);
                 CREATE TABLE hens (id BIGINT PRIMARY KEY);";
    let filled = "INSERT INTO hens VALUES (-9223372036854775807);
        WITH RECURSIVE brood (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM brood WHERE n < 3000)
        INSERT INTO chicks
        SELECT id, CASE WHEN n > 1 THEN format('[%.500c%d', 'x', n) END, n % 2 FROM hens, brood";
    let mut sqlite = open(&data.join("outflank.db")).await;
    sqlx::raw_sql(AssertSqlSafe(format!("{later}{filled}"))).execute(&mut sqlite).await.unwrap();
    sqlite.close().await.unwrap();
    let mut postgres = PgConnection::connect(&url).await.unwrap();
    assert!(run(&data, &command).unwrap_err().contains("does not exist"));
    assert!(postgres_contents(&mut postgres).await["agents"].is_empty(), "all or nothing");
    let parent_first: Vec<_> = later.split_inclusive(';').rev().collect();
    sqlx::raw_sql(AssertSqlSafe(parent_first.concat())).execute(&mut postgres).await.unwrap();

    let printed = run(&data, &command).unwrap();
    let (before, after) =
        (sound_contents(&data.join("outflank.db")).await, postgres_contents(&mut postgres).await);
    assert!(before.keys().eq(after.keys()));
    for (table, rows) in &before {
        assert!(*rows == after[table], "{table} differs");
    }
    let count: usize = before.values().map(Vec::len).sum();
    assert!(printed.starts_with(&format!("Moved {count} rows.")), "{printed}");
    assert!(run(&data, &command).unwrap_err().contains("an arena has already run"));

    site.flags.push(format!("--database={url}"));
    site.crash_and_restart();
    goes_on(&site, &agent, &gate, &pair).await;
}

async fn a_database_of_a_newer_release_is_refused_untouched(database: Database) {
    let mut site = Site::start(database, &[]).await;
    site.placed(3).await;
    site.crash();
    let newer = "UPDATE _sqlx_migrations SET version = 999
        WHERE version = (SELECT MAX(version) FROM _sqlx_migrations)";
    let refusal =
        "error: the database was written by a newer release of Outflank, and was left untouched\n";
    let mut serve = vec!["serve", "--listen=127.0.0.1:0"];
    serve.extend(site.flags.iter().map(String::as_str));
    if site.database().is_some() {
        let mut postgres = site.connect().await;
        sqlx::query(newer).execute(&mut postgres).await.unwrap();
        let before = postgres_contents(&mut postgres).await;
        assert_eq!(run(site.data.path(), &serve).unwrap_err(), refusal);
        assert!(postgres_contents(&mut postgres).await == before);
    } else {
        let file = site.data.path().join("outflank.db");
        let mut sqlite = open(&file).await;
        // As a backup is, which an arena would at once switch to a write-ahead log.
        sqlx::raw_sql(AssertSqlSafe(format!("{newer}; PRAGMA journal_mode = DELETE")))
            .execute(&mut sqlite)
            .await
            .unwrap();
        sqlite.close().await.unwrap();
        let before = std::fs::read(&file).unwrap();
        assert_eq!(run(site.data.path(), &serve).unwrap_err(), refusal);
        assert!(std::fs::read(&file).unwrap() == before);
    }
}
