//! The migrations, and the checks that come before them.

use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, PgConnection, SqlSafeStr};

use super::MIGRATIONS;
use crate::StartError;

const LATEST: i64 = MIGRATIONS.len() as i64;
const VERSION: &str = "SELECT COALESCE(MAX(version), 0) FROM _sqlx_migrations";

pub(super) fn migrator() -> Migrator {
    let migrations = MIGRATIONS.iter().zip(1..).map(|(&(name, text), version)| {
        Migration::new(version, name.into(), MigrationType::Simple, text.into_sql_str(), false)
    });
    Migrator::with_migrations(migrations.collect())
}

/// Only reads: opening a file for writing changes it.
pub(super) async fn must_know_sqlite(options: &SqliteConnectOptions) -> Result<(), StartError> {
    if !options.get_filename().exists() {
        return Ok(());
    }
    let mut connection = options.clone().read_only(true).connect().await?;
    let migrated = sqlx::query("SELECT 1 FROM sqlite_schema WHERE name = '_sqlx_migrations'");
    let version: i64 = match migrated.fetch_optional(&mut connection).await? {
        Some(_) => sqlx::query_scalar(VERSION).fetch_one(&mut connection).await?,
        None => 0,
    };
    connection.close().await?;
    if version > LATEST { Err(StartError::NewerDatabase) } else { Ok(()) }
}

pub(super) async fn migrate_postgres(connection: &mut PgConnection) -> Result<(), StartError> {
    let has = |table| sqlx::query_scalar("SELECT to_regclass($1) IS NOT NULL").bind(table);
    if has("nodes").fetch_one(&mut *connection).await? {
        // One query, so that a node which has just migrated is not taken for an older one.
        let (version, in_use): (i64, bool) = sqlx::query_as(
            "SELECT MAX(version), EXISTS (SELECT 1 FROM nodes
                 WHERE seen_at + lease_ms > EXTRACT(EPOCH FROM clock_timestamp()) * 1000)
             FROM _sqlx_migrations",
        )
        .fetch_one(&mut *connection)
        .await?;
        if version > LATEST {
            return Err(StartError::NewerDatabase);
        }
        if version < LATEST && in_use {
            return Err(StartError::OlderNodes);
        }
    }
    Ok(migrator().run(connection).await.map_err(sqlx::Error::from)?)
}
