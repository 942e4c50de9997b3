//! Connections to PostgreSQL, and what only it offers: notifications, and locks between nodes.

use std::io;
use std::sync::RwLock;
use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgListener, PgPoolOptions};
use sqlx::{ConnectOptions, PgConnection, PgPool};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use super::{Via, sql};
use crate::{Error, Result, Settings};

const CHANNEL: &str = "outflank";
const CONNECTING: Duration = Duration::from_secs(10);
/// A database that has vanished from the network never answers, and TCP may never say so.
const ANSWERING: Duration = Duration::from_secs(60);

pub(crate) struct Postgres {
    options: PgConnectOptions,
    connections: u32,
    pools: RwLock<Pools>,
    broken: Notify,
}

#[derive(Clone)]
struct Pools {
    work: PgPool,
    /// Heartbeats and news do not wait behind a thousand games' moves, nor for the disk.
    errands: PgPool,
}

/// One of a line's places. The database takes it back when the connection ends.
pub(crate) struct Turn(#[expect(dead_code, reason = "held for its lock")] PgConnection);

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Error {
        // Failures of the database itself, and none that a stranger's request could cause.
        let is_outage = match &error {
            sqlx::Error::Io(_) | sqlx::Error::Tls(_) | sqlx::Error::PoolTimedOut => true,
            sqlx::Error::Database(error) => error.code().is_some_and(|code| {
                // The connection, a read-only standby, resources, a shutdown, the system.
                ["08", "25006", "53", "57P", "58"].iter().any(|class| code.starts_with(class))
            }),
            _ => false,
        };
        if is_outage {
            crate::nodes::clock::note_outage();
        }
        Error::internal(error)
    }
}

fn application_name(node: &str) -> String {
    format!("outflank {node}")
}

pub(super) async fn in_time<T>(query: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    timeout(ANSWERING, query).await.map_err(io::Error::from)?
}

pub(super) async fn connect(options: &PgConnectOptions) -> sqlx::Result<PgConnection> {
    timeout(CONNECTING, options.connect()).await.map_err(io::Error::from)?
}

fn pool(options: PgConnectOptions, connections: u32) -> PgPool {
    PgPoolOptions::new()
        .max_connections(connections)
        .acquire_timeout(CONNECTING)
        // A test would add a round trip to every query. After a break the whole pool is replaced.
        .test_before_acquire(false)
        .idle_timeout(Duration::from_secs(60))
        .connect_lazy_with(options)
}

impl Pools {
    fn new(options: &PgConnectOptions, connections: u32) -> Pools {
        Pools {
            work: pool(options.clone(), connections),
            errands: pool(options.clone().options([("synchronous_commit", "off")]), 2),
        }
    }
}

impl Postgres {
    pub(super) fn new(options: PgConnectOptions, settings: &Settings, node: &str) -> Postgres {
        // A node that freezes inside a transaction loses its locks well before it loses its games.
        let idle = ("idle_in_transaction_session_timeout", settings.lease.as_millis() / 2);
        let options = options.application_name(&application_name(node)).options([idle]);
        let connections = settings.connections;
        let pools = RwLock::new(Pools::new(&options, connections));
        Postgres { options, connections, pools, broken: Notify::new() }
    }

    pub(super) fn pool(&self) -> PgPool {
        self.pools.read().unwrap().work.clone()
    }

    pub fn errand(&self) -> Via<'static> {
        Via::Pool(self.pools.read().unwrap().errands.clone())
    }

    /// Leaves every connection behind, since all may be dead.
    pub fn reconnect(&self) {
        *self.pools.write().unwrap() = Pools::new(&self.options, self.connections);
        self.broken.notify_waiters();
    }

    pub(super) async fn close(&self) {
        let Pools { work, errands } = self.pools.read().unwrap().clone();
        tokio::join!(work.close(), errands.close());
    }

    /// `text` must be shorter than 8,000 bytes.
    pub async fn notify(&self, text: &str) -> Result<()> {
        sql!("SELECT pg_notify($1, $2)", CHANNEL, text).run(self.errand()).await.map(drop)
    }

    pub async fn listen(&self) -> Result<PgListener> {
        let mut listener = PgListener::connect_with(&pool(self.options.clone(), 1)).await?;
        listener.eager_reconnect(false);
        in_time(listener.listen(CHANNEL)).await?;
        Ok(listener)
    }

    /// Waits, behind those who came earlier on any node, for one of a line's `width` places.
    pub async fn turn(&self, line: &str, width: usize) -> Result<Turn> {
        // A line may rightly take hours, so only a break elsewhere shows that this wait is in vain.
        tokio::select! {
            turn = self.stand_in_line(line, width) => turn,
            () = self.broken.notified() => Err(Error::internal("lost the database")),
        }
    }

    async fn stand_in_line(&self, line: &str, width: usize) -> Result<Turn> {
        let mut connection = connect(&self.options).await?;
        let on_line = |text| sqlx::query(text).bind(line);
        // Only the head of the line, who holds place 0, looks for a free one.
        on_line("SELECT pg_advisory_lock(hashtext($1), 0)").execute(&mut connection).await?;
        for place in (1..=width.max(1) as i32).cycle() {
            let take = sqlx::query_scalar("SELECT pg_try_advisory_lock(hashtext($1), $2)");
            if in_time(take.bind(line).bind(place).fetch_one(&mut connection)).await? {
                break;
            }
            if place as usize >= width {
                sleep(Duration::from_millis(25)).await;
            }
        }
        in_time(on_line("SELECT pg_advisory_unlock(hashtext($1), 0)").execute(&mut connection))
            .await?;
        Ok(Turn(connection))
    }

    /// Ends another node's connections, and with them its turns.
    pub async fn hang_up_on(&self, node: &str) -> Result<()> {
        let end = sql!(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
             WHERE application_name = $1 AND datname = current_database()
                 AND usename = current_user",
            application_name(node)
        );
        end.run(self.errand()).await.map(drop)
    }
}
