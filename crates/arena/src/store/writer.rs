//! SQLite's one writer. Writes that wait together share one commit, and so one sync to disk.

use sqlx::SqliteConnection;
use tokio::sync::{mpsc, oneshot};

use super::Query;
use crate::{Error, Result};

const BATCH: usize = 256;

/// Told, once the batch is on disk, how many rows the write changed.
type Receipt = oneshot::Sender<Result<u64>>;

enum Job {
    Statement(Query, Receipt),
    Lend(oneshot::Sender<Loan>),
    Close,
}

pub(crate) struct Writer {
    jobs: mpsc::Sender<Job>,
}

/// The writer's connection, lent for one transaction. It goes back when dropped.
pub(crate) struct Loan {
    held: Option<(SqliteConnection, oneshot::Sender<Repaid>)>,
    receipt: Option<Receipt>,
}

/// Without a receipt, the borrower's changes are to be undone.
type Repaid = (SqliteConnection, Option<Receipt>);

impl Writer {
    pub fn spawn(connection: SqliteConnection) -> Writer {
        let (jobs, inbox) = mpsc::channel(4 * BATCH);
        tokio::spawn(serve(connection, inbox));
        Writer { jobs }
    }

    pub async fn run(&self, query: Query) -> Result<u64> {
        let (receipt, written) = oneshot::channel();
        self.jobs.send(Job::Statement(query, receipt)).await.map_err(stopped)?;
        written.await.map_err(stopped)?
    }

    pub async fn borrow(&self) -> Result<Loan> {
        let (lender, loan) = oneshot::channel();
        self.jobs.send(Job::Lend(lender)).await.map_err(stopped)?;
        loan.await.map_err(stopped)
    }

    pub async fn close(&self) {
        if self.jobs.send(Job::Close).await.is_ok() {
            self.jobs.closed().await;
        }
    }
}

impl Loan {
    pub fn connection(&mut self) -> &mut SqliteConnection {
        &mut self.held.as_mut().expect("held until dropped").0
    }

    pub async fn commit(mut self) -> Result<()> {
        let (receipt, written) = oneshot::channel();
        self.receipt = Some(receipt);
        drop(self);
        written.await.map_err(stopped)?.map(drop)
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        if let Some((connection, back)) = self.held.take() {
            // The writer is gone only when the runtime is.
            let _ = back.send((connection, self.receipt.take()));
        }
    }
}

fn stopped<E>(_: E) -> Error {
    Error::internal("the database's writer could not take the write")
}

async fn serve(connection: SqliteConnection, mut inbox: mpsc::Receiver<Job>) {
    let mut batch = Batch { connection: Some(connection), receipts: Vec::new(), open: false };
    let mut jobs = Vec::new();
    let mut closing = false;
    while !closing && inbox.recv_many(&mut jobs, BATCH).await > 0 {
        for job in jobs.drain(..) {
            let done = match job {
                Job::Statement(query, receipt) => batch.run(query, receipt).await,
                Job::Lend(borrower) => batch.lend(borrower).await,
                Job::Close => {
                    closing = true;
                    Ok(())
                }
            };
            if let Err(error) = done {
                batch.abort(&error).await;
            }
        }
        if let Err(error) = batch.commit().await {
            batch.abort(&error).await;
        }
    }
    // This only folds the log into the file, so that the file alone is the whole database.
    if let Err(error) = batch.say("PRAGMA wal_checkpoint(TRUNCATE)").await {
        tracing::warn!(%error, "the write-ahead log stays beside the database");
    }
}

/// The open transaction, and those who wait for it to reach the disk.
struct Batch {
    connection: Option<SqliteConnection>,
    receipts: Vec<(Receipt, u64)>,
    open: bool,
}

impl Batch {
    fn connection(&mut self) -> sqlx::Result<&mut SqliteConnection> {
        self.connection.as_mut().ok_or(sqlx::Error::WorkerCrashed)
    }

    async fn say(&mut self, text: &'static str) -> sqlx::Result<()> {
        sqlx::query(text).execute(self.connection()?).await.map(drop)
    }

    async fn begin(&mut self) -> sqlx::Result<()> {
        if !self.open {
            self.say("BEGIN IMMEDIATE").await?;
            self.open = true;
        }
        Ok(())
    }

    /// A statement fails only when the disk does, after which SQLite may have rolled everything
    /// back: so its failure is the whole batch's.
    async fn run(&mut self, query: Query, receipt: Receipt) -> sqlx::Result<()> {
        let place = self.receipts.len();
        self.receipts.push((receipt, 0));
        self.begin().await?;
        self.receipts[place].1 = query.run_on(self.connection()?).await?;
        Ok(())
    }

    async fn lend(&mut self, borrower: oneshot::Sender<Loan>) -> sqlx::Result<()> {
        self.begin().await?;
        self.say("SAVEPOINT loan").await?;
        let (back, repaid) = oneshot::channel();
        let held = self.connection.take().map(|connection| (connection, back));
        // A borrower that has gone drops the loan, which repays it.
        drop(borrower.send(Loan { held, receipt: None }));
        let (connection, receipt) = repaid.await.map_err(|_| sqlx::Error::WorkerCrashed)?;
        self.connection = Some(connection);
        match receipt {
            Some(receipt) => self.receipts.push((receipt, 0)),
            None => self.say("ROLLBACK TO loan").await?,
        }
        self.say("RELEASE loan").await
    }

    async fn commit(&mut self) -> sqlx::Result<()> {
        if self.open {
            self.say("COMMIT").await?;
            self.open = false;
        }
        for (receipt, changed) in self.receipts.drain(..) {
            // A caller that has gone needs no answer.
            let _ = receipt.send(Ok(changed));
        }
        Ok(())
    }

    async fn abort(&mut self, error: &sqlx::Error) {
        tracing::error!(%error, "a batch of writes failed");
        crate::nodes::clock::note_failure(error);
        // This fails if SQLite has rolled back by itself, which is as good.
        let _ = self.say("ROLLBACK").await;
        self.open = false;
        for (receipt, _) in self.receipts.drain(..) {
            let _ = receipt.send(Err(Error::internal(error)));
        }
    }
}
