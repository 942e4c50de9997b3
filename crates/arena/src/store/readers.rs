//! SQLite's read connections. Each has a thread of its own, and sqlx's pool would wake that thread
//! once more after every query, to see that it is alive.

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, SqliteConnection};
use tokio::sync::{Mutex, MutexGuard, Semaphore, SemaphorePermit};

const READERS: usize = 8;

pub(crate) struct Readers {
    connections: Vec<Mutex<SqliteConnection>>,
    free: Semaphore,
}

impl Readers {
    pub async fn open(options: &SqliteConnectOptions) -> sqlx::Result<Readers> {
        let mut connections = Vec::new();
        for _ in 0..READERS {
            connections.push(Mutex::new(options.connect().await?));
        }
        Ok(Readers { connections, free: Semaphore::new(READERS) })
    }

    /// The first that is free, whose cache is the warmest. It is given back before its permit.
    pub async fn take(
        &self,
    ) -> sqlx::Result<(MutexGuard<'_, SqliteConnection>, SemaphorePermit<'_>)> {
        let permit = self.free.acquire().await.map_err(|_| sqlx::Error::PoolClosed)?;
        // The permit means that one is free, though others may take and return some meanwhile.
        let free =
            self.connections.iter().cycle().find_map(|connection| connection.try_lock().ok());
        Ok((free.ok_or(sqlx::Error::PoolClosed)?, permit))
    }
}
