//! The database: SQLite or PostgreSQL behind one set of queries.

mod backup;
mod moving;
mod postgres;
mod query;
mod readers;
mod schema;
mod sqlite;
#[cfg(test)]
mod tests;
mod value;
mod writer;

use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::Arc;

use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, PgTransaction, SqliteConnection};

pub use backup::{CopyError, back_up};
pub use moving::{Moved, move_to_postgres};
pub(crate) use postgres::{Postgres, Turn};
pub(crate) use query::{Query, Via, sql};
use readers::Readers;
pub(crate) use value::{Column, FromRow, Json, Packed, Row, ToArg, record};
use writer::{Loan, Writer};

use crate::{Result, Role, Settings, StartError};

const MIGRATIONS: &[(&str, &str)] = &[
    ("arena", include_str!("../../migrations/0001_arena.sql")),
    ("owners", include_str!("../../migrations/0002_owners.sql")),
    ("donations", include_str!("../../migrations/0003_donations.sql")),
    ("programs", include_str!("../../migrations/0004_programs.sql")),
    ("rooms", include_str!("../../migrations/0005_rooms.sql")),
    ("cups", include_str!("../../migrations/0006_cups.sql")),
    ("improving", include_str!("../../migrations/0007_improving.sql")),
    ("nodes", include_str!("../../migrations/0008_nodes.sql")),
    ("exports", include_str!("../../migrations/0009_exports.sql")),
];

pub(crate) enum Store {
    Sqlite {
        readers: Arc<Readers>,
        writer: Writer,
        /// Held while the arena runs: a second process would take over its games.
        lock: File,
    },
    Postgres(Box<Postgres>),
}

/// A transaction, rolled back when dropped. On SQLite it holds the only writer, so nothing slow
/// and no other write may happen inside it.
pub(crate) enum Tx {
    Sqlite(Loan),
    Postgres(PgTransaction<'static>),
}

/// Where a database is.
enum Location {
    Sqlite(SqliteConnectOptions),
    Postgres(PgConnectOptions),
}

impl Location {
    /// The database at `url`, or else the SQLite file in `data`.
    fn of(data: &Path, url: Option<&str>) -> Result<Location, StartError> {
        let sqlite =
            |options: SqliteConnectOptions| Location::Sqlite(options.disable_statement_logging());
        Ok(match url {
            None => sqlite(SqliteConnectOptions::new().filename(data.join("outflank.db"))),
            Some(url) if url.starts_with("sqlite:") => sqlite(url.parse()?),
            Some(url) if url.starts_with("postgres") => {
                Location::Postgres(url.parse::<PgConnectOptions>()?.disable_statement_logging())
            }
            Some(_) => return Err(StartError::UnknownDatabase),
        })
    }
}

/// Locks an SQLite file against other processes, and opens and migrates it.
async fn own_sqlite(
    options: &SqliteConnectOptions,
) -> Result<(SqliteConnection, File), StartError> {
    let path = options.get_filename().with_extension("lock");
    let lock = File::create(&path).map_err(|cause| StartError::unwritable(&path, cause))?;
    lock.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => StartError::InUse(options.get_filename().to_owned()),
        TryLockError::Error(cause) => StartError::unwritable(&path, cause),
    })?;
    schema::must_know_sqlite(options).await?;
    let mut private = File::options();
    // SQLite gives its log the same permissions.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut private, 0o600);
    let file = options.get_filename();
    private
        .append(true)
        .create(true)
        .open(file)
        .map_err(|cause| StartError::unwritable(file, cause))?;
    let options =
        (options.clone()).journal_mode(SqliteJournalMode::Wal).synchronous(SqliteSynchronous::Full);
    let mut connection = options.connect().await?;
    schema::migrator().run(&mut connection).await.map_err(sqlx::Error::from)?;
    Ok((connection, lock))
}

impl Store {
    /// Opens and migrates the database for the node of this name.
    pub async fn open(settings: &Settings, node: &str) -> Result<Store, StartError> {
        match Location::of(&settings.data, settings.database.as_deref())? {
            Location::Sqlite(_) if settings.role == Role::Worker => {
                Err(StartError::Alone("a worker"))
            }
            Location::Sqlite(_) if settings.games_at_once == 0 => {
                Err(StartError::Alone("--games-at-once 0"))
            }
            Location::Sqlite(options) => {
                let (migrated, lock) = own_sqlite(&options).await?;
                let file = options.get_filename();
                let (readers, writer) = (Arc::new(Readers::new(file)), Writer::open(file)?);
                migrated.close().await?;
                Ok(Store::Sqlite { readers, writer, lock })
            }
            Location::Postgres(options) => {
                // A pool would hide why it cannot connect behind a timeout.
                schema::migrate_postgres(&mut postgres::connect(&options).await?).await?;
                Ok(Store::Postgres(Box::new(Postgres::new(options, settings, node))))
            }
        }
    }

    /// Whether other nodes may be using the database too.
    pub fn is_shared(&self) -> bool {
        self.shared().is_some()
    }

    pub fn shared(&self) -> Option<&Postgres> {
        match self {
            Store::Sqlite { .. } => None,
            Store::Postgres(postgres) => Some(postgres),
        }
    }

    pub async fn begin(&self) -> Result<Tx> {
        Ok(match self {
            Store::Sqlite { writer, .. } => Tx::Sqlite(writer.borrow().await?),
            Store::Postgres(shared) => {
                Tx::Postgres(postgres::in_time(shared.pool().begin()).await?)
            }
        })
    }

    pub async fn close(&self) {
        match self {
            Store::Sqlite { writer, lock, .. } => {
                writer.close().await;
                // If this fails, the lock goes with the file.
                let _ = lock.unlock();
            }
            Store::Postgres(postgres) => postgres.close().await,
        }
    }
}

impl Tx {
    /// Waits for every other transaction that has locked this name. SQLite runs only one anyway.
    pub async fn lock(&mut self, name: &str) -> Result<()> {
        if let Tx::Postgres(_) = self {
            sql!("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", name).run(self).await?;
        }
        Ok(())
    }

    /// Returns once the changes are on disk.
    pub async fn commit(self) -> Result<()> {
        match self {
            Tx::Sqlite(loan) => loan.commit().await,
            Tx::Postgres(tx) => Ok(postgres::in_time(tx.commit()).await?),
        }
    }
}
