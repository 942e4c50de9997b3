//! SQLite's one writer. Writes that wait together share one commit, and so one sync to disk.

use std::path::Path;
use std::sync::Arc;

use rusqlite::{Connection, OpenFlags};
use tokio::sync::{Mutex, OwnedMutexGuard, oneshot};
use tokio::task::spawn_blocking;

use super::{Query, sqlite};
use crate::nodes::clock::note_outage;
use crate::{Error, Result};

/// The lock is fair, so a batch's commit comes after all who were waiting when it began.
pub(crate) struct Writer(Arc<Mutex<Batch>>);

/// The open transaction, and those who wait for it to reach the disk.
struct Batch {
    connection: Connection,
    receipts: Vec<oneshot::Sender<Result<()>>>,
    is_closed: bool,
    /// While writes fail, how many rows had been changed by the time of the latest failure.
    failed_at_change: Option<u64>,
}

/// The writer's connection, lent for one transaction, which is undone if this is dropped.
pub(crate) struct Loan {
    batch: OwnedMutexGuard<Batch>,
    is_kept: bool,
}

impl Writer {
    pub fn open(file: &Path) -> Result<Writer> {
        let connection = sqlite::connect(file, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        let batch =
            Batch { connection, receipts: Vec::new(), is_closed: false, failed_at_change: None };
        Ok(Writer(Arc::new(Mutex::new(batch))))
    }

    /// Both are stored or neither, and the count is the first one's.
    pub async fn run(&self, query: Query, aside: Option<Query>) -> Result<u64> {
        let mut batch = self.join_batch().await?;
        let changed = batch.attempt(|connection| {
            let changed = query.run_on(connection)?;
            aside.map(|aside| aside.run_on(connection)).transpose().map(|_| changed)
        })?;
        let written = batch.written();
        drop(batch);
        written.await.map(|()| changed)
    }

    pub async fn borrow(&self) -> Result<Loan> {
        let mut batch = self.join_batch().await?;
        batch.say("SAVEPOINT loan")?;
        Ok(Loan { batch, is_kept: false })
    }

    async fn join_batch(&self) -> Result<OwnedMutexGuard<Batch>> {
        let mut batch = self.0.clone().lock_owned().await;
        if batch.is_closed {
            return Err(Error::internal("the database is closed"));
        }
        if batch.connection.is_autocommit() {
            batch.say("BEGIN IMMEDIATE")?;
            let later = self.0.clone().lock_owned();
            tokio::spawn(async {
                let mut batch = later.await;
                spawn_blocking(move || batch.commit());
            });
        }
        Ok(batch)
    }

    pub async fn close(&self) {
        let mut batch = self.0.clone().lock_owned().await;
        batch.is_closed = true;
        let closed = spawn_blocking(move || {
            batch.commit();
            // This only folds the log into the file, so that the file alone is the whole database.
            batch.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")
        });
        if let Ok(Err(error)) = closed.await {
            tracing::warn!(%error, "the write-ahead log stays beside the database");
        }
    }
}

impl Loan {
    /// A failure is this transaction's alone, unless SQLite has rolled everything back.
    pub fn attempt<T>(
        &mut self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        if self.batch.connection.is_autocommit() {
            return Err(Error::internal("the transaction has failed"));
        }
        work(&self.batch.connection).map_err(|error| match self.batch.connection.is_autocommit() {
            true => self.batch.abort(error),
            false => error.into(),
        })
    }

    pub async fn commit(mut self) -> Result<()> {
        self.is_kept = true;
        self.batch.say("RELEASE loan")?;
        let written = self.batch.written();
        drop(self);
        written.await
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        if !self.is_kept && !self.batch.connection.is_autocommit() {
            // If this fails, the whole batch is undone.
            let _ =
                self.batch.say("ROLLBACK TO loan").and_then(|()| self.batch.say("RELEASE loan"));
        }
    }
}

impl Batch {
    /// A statement fails only when the disk does, after which SQLite may have rolled everything
    /// back: so its failure is the whole batch's.
    fn attempt<T>(&mut self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        work(&self.connection).map_err(|error| self.abort(error))
    }

    fn abort(&mut self, error: rusqlite::Error) -> Error {
        tracing::error!(%error, "a batch of writes failed");
        // This fails if SQLite has rolled back by itself, which is as good.
        let _ = self.connection.execute_batch("ROLLBACK");
        self.failed_at_change = Some(self.connection.total_changes());
        self.tell(|| Err(Error::internal(&error)));
        error.into()
    }

    fn say(&mut self, text: &'static str) -> Result<()> {
        self.attempt(|connection| connection.prepare_cached(text)?.raw_execute().map(drop))
    }

    /// Ends once the batch is on disk.
    fn written(&mut self) -> impl Future<Output = Result<()>> + use<> {
        let (receipt, written) = oneshot::channel();
        self.receipts.push(receipt);
        async { written.await.map_err(Error::internal)? }
    }

    fn commit(&mut self) {
        if self.connection.is_autocommit() || self.say("COMMIT").is_err() {
            return;
        }
        // An outage lasts until something is written again, not until its last failure.
        let changes = self.connection.total_changes();
        if self.failed_at_change.take_if(|failed_at| changes > *failed_at).is_some() {
            note_outage();
        }
        self.tell(|| Ok(()));
    }

    fn tell(&mut self, result: impl Fn() -> Result<()>) {
        for receipt in self.receipts.drain(..) {
            // A caller that has gone needs no answer.
            let _ = receipt.send(result());
        }
    }
}
