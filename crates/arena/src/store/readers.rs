//! SQLite's read connections.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, OpenFlags};
use tokio::sync::Semaphore;

use super::{FromRow, Query, sqlite};
use crate::{Error, Result};

/// Nearly every read takes microseconds. One that takes this long would hold up other tasks, so it
/// begins again on a thread of its own.
const BRIEF: Duration = Duration::from_millis(1);
const STEPS_BETWEEN_LOOKS: i32 = 200;
const LONG_READS_AT_ONCE: usize = 4;

pub(crate) struct Readers {
    file: PathBuf,
    /// The last has the warmest cache. They number no more than the threads that read at once.
    idle: Mutex<Vec<Connection>>,
    long_reads: Arc<Semaphore>,
}

impl Readers {
    pub fn new(file: &Path) -> Readers {
        let long_reads = Arc::new(Semaphore::new(LONG_READS_AT_ONCE));
        Readers { file: file.to_owned(), idle: Mutex::default(), long_reads }
    }

    pub async fn fetch<T: FromRow>(self: &Arc<Self>, query: Query) -> Result<Vec<T>> {
        // Or a task that only reads would never let another run.
        tokio::task::consume_budget().await;
        match self.fetch_until(&query, Some(Instant::now() + BRIEF)) {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::OperationInterrupted) => {}
            rows => return rows?,
        }
        let (readers, turn) = (self.clone(), self.long_reads.clone().acquire_owned().await);
        let long = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            readers.fetch_until(&query, None)
        });
        long.await.map_err(Error::internal)??
    }

    fn fetch_until<T: FromRow>(
        &self,
        query: &Query,
        deadline: Option<Instant>,
    ) -> rusqlite::Result<Result<Vec<T>>> {
        let idle = self.idle.lock().unwrap().pop();
        let mut connection = match idle {
            Some(connection) => connection,
            None => sqlite::connect(&self.file, OpenFlags::SQLITE_OPEN_READ_ONLY)?,
        };
        let is_late = deadline.map(|deadline| move || Instant::now() > deadline);
        connection.progress_handler(STEPS_BETWEEN_LOOKS, is_late)?;
        let rows = query.fetch_on(&connection);
        self.idle.lock().unwrap().push(connection);
        rows
    }
}
