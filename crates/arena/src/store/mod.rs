//! The database: SQLite or PostgreSQL behind one set of queries.

mod query;
mod readers;
mod value;
mod writer;

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Duration;

use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::postgres::PgPoolOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{ConnectOptions, PgPool, PgTransaction, SqlSafeStr};

pub(crate) use query::{Query, Via, sql};
use readers::Readers;
pub(crate) use value::{Column, FromRow, Json, Packed, Row, ToArg, record};
use writer::{Loan, Writer};

use crate::{Result, StartError};

const MIGRATIONS: &[(&str, &str)] = &[
    ("arena", include_str!("../../migrations/0001_arena.sql")),
    ("owners", include_str!("../../migrations/0002_owners.sql")),
    ("donations", include_str!("../../migrations/0003_donations.sql")),
    ("programs", include_str!("../../migrations/0004_programs.sql")),
];

pub(crate) enum Store {
    Sqlite {
        readers: Readers,
        writer: Writer,
        /// Held while the arena runs: a second process would take over its games.
        lock: File,
    },
    Postgres(PgPool),
}

/// A transaction, rolled back when dropped. On SQLite it holds the only writer, so nothing slow
/// and no other write may happen inside it.
pub(crate) enum Tx {
    Sqlite(Loan),
    Postgres(PgTransaction<'static>),
}

impl Store {
    /// Opens the database at `url`, or else the SQLite file in `data`, and migrates it.
    pub async fn open(data: &Path, url: Option<&str>) -> Result<Store, StartError> {
        match url {
            None => {
                Store::sqlite(SqliteConnectOptions::new().filename(data.join("outflank.db"))).await
            }
            Some(url) if url.starts_with("sqlite:") => Store::sqlite(url.parse()?).await,
            Some(url) if url.starts_with("postgres") => Store::postgres(url).await,
            Some(_) => Err(StartError::UnknownDatabase),
        }
    }

    async fn sqlite(options: SqliteConnectOptions) -> Result<Store, StartError> {
        let path = options.get_filename().with_extension("lock");
        let lock = File::create(&path).map_err(|cause| StartError::unwritable(&path, cause))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => StartError::InUse(options.get_filename().to_owned()),
            TryLockError::Error(cause) => StartError::unwritable(&path, cause),
        })?;

        let options = options
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full)
            .disable_statement_logging()
            .row_buffer_size(1024)
            .statement_cache_capacity(256);
        let mut connection = options.connect().await?;
        migrator().run(&mut connection).await.map_err(refused)?;
        let readers = Readers::open(&options.read_only(true).pragma("cache_size", "-8192")).await?;
        Ok(Store::Sqlite { readers, writer: Writer::spawn(connection), lock })
    }

    async fn postgres(url: &str) -> Result<Store, StartError> {
        let options = url.parse::<sqlx::postgres::PgConnectOptions>()?.disable_statement_logging();
        // A pool would hide why it cannot connect behind a timeout.
        migrator().run(&mut options.connect().await?).await.map_err(refused)?;
        let pool =
            PgPoolOptions::new().max_connections(16).acquire_timeout(Duration::from_secs(10));
        Ok(Store::Postgres(pool.connect_lazy_with(options)))
    }

    /// Whether other nodes may be using the database too.
    pub fn is_shared(&self) -> bool {
        matches!(self, Store::Postgres(_))
    }

    pub async fn begin(&self) -> Result<Tx> {
        Ok(match self {
            Store::Sqlite { writer, .. } => Tx::Sqlite(writer.borrow().await?),
            Store::Postgres(pool) => Tx::Postgres(pool.begin().await?),
        })
    }

    pub async fn close(&self) {
        match self {
            Store::Sqlite { writer, lock, .. } => {
                writer.close().await;
                // If this fails, the lock goes with the file.
                let _ = lock.unlock();
            }
            Store::Postgres(pool) => pool.close().await,
        }
    }
}

impl Tx {
    /// Returns once the changes are on disk.
    pub async fn commit(self) -> Result<()> {
        match self {
            Tx::Sqlite(loan) => loan.commit().await,
            Tx::Postgres(tx) => Ok(tx.commit().await?),
        }
    }
}

fn migrator() -> Migrator {
    let migrations = MIGRATIONS.iter().zip(1..).map(|(&(name, text), version)| {
        Migration::new(version, name.into(), MigrationType::Simple, text.into_sql_str(), false)
    });
    Migrator::with_migrations(migrations.collect())
}

fn refused(error: MigrateError) -> StartError {
    match error {
        MigrateError::VersionMissing(_) => StartError::NewerDatabase,
        other => sqlx::Error::from(other).into(),
    }
}
