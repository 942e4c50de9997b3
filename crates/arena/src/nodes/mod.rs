//! Several processes on one PostgreSQL database. There is no leader: each node keeps a row of
//! `nodes` fresh, removes the rows of those that have gone silent, and passes on what it changes.

mod abilities;
pub(crate) mod clock;
mod heartbeat;
mod joining;
mod news;
mod relay;

use std::ops::Range;
use std::sync::{Arc, RwLock};

use model::Millis;
use tokio::sync::Notify;

pub(crate) use abilities::{Abilities, Need};
pub(crate) use news::{News, Outbox};

use crate::store::{Json, Turn, record};
use crate::{Arena, Result, Role, StartError, now};

/// A node that has missed its heartbeats for this long is given no games.
const SILENT: Millis = 3000;

record! {
    pub(crate) struct Node {
        name: String,
        serves: bool,
        seen_at: Millis,
        in_reach_since: Millis,
        abilities: Json<Abilities>,
    }
}

impl Node {
    pub fn is_silent(&self) -> bool {
        now() - self.seen_at > SILENT
    }
}

pub(crate) struct Nodes {
    pub outbox: Outbox,
    /// Told when the database can be reached again.
    pub reconnected: Notify,
    started_at: Millis,
    /// As of the latest heartbeat, this node among them. Empty on SQLite.
    all: RwLock<Arc<Vec<Node>>>,
    beat_soon: Notify,
    behind: Notify,
    receipts: relay::Receipts,
}

impl Nodes {
    pub fn new(outbox: &Outbox) -> Nodes {
        Nodes {
            outbox: outbox.clone(),
            reconnected: Notify::new(),
            started_at: now(),
            all: RwLock::default(),
            beat_soon: Notify::new(),
            behind: Notify::new(),
            receipts: relay::Receipts::default(),
        }
    }

    pub fn all(&self) -> Arc<Vec<Node>> {
        self.all.read().unwrap().clone()
    }

    /// Has the other nodes learn now, and not within a second or two, what this one can do.
    pub fn abilities_changed(&self) {
        self.beat_soon.notify_one();
    }
}

impl Arena {
    /// The latest stretch of time throughout which everyone could reach the arena: every server
    /// was up, and so was the database. It ends a moment ago, and is empty while no server runs.
    ///
    /// A person's or a pull agent's clock has run out only if it ran wholly inside. One whose
    /// deadline is not before `end` must wait, and one that began before `start` is set afresh.
    pub(crate) fn in_reach(&self) -> Range<Millis> {
        if !self.store.is_shared() {
            return self.nodes.started_at.max(clock::lapsed_at())..now();
        }
        let nodes = self.nodes.all();
        let own_lapse = (self.settings.role == Role::Server).then(clock::lapsed_at);
        let start = nodes.iter().map(|node| node.in_reach_since).chain(own_lapse).max();
        let up_until = |node: &Node| match node.name == self.queue.node && !node.is_silent() {
            true => now(),
            false => node.seen_at,
        };
        let end = nodes.iter().filter(|node| node.serves).map(up_until).min();
        start.unwrap_or(0)..end.unwrap_or(0)
    }

    /// Waits until fewer than `width` hold a turn in this line, on all nodes together. Each waiter
    /// takes a connection, so bound them first. On SQLite nobody waits.
    pub(crate) async fn turn(&self, line: &str, width: usize) -> Result<Option<Turn>> {
        match self.store.shared() {
            Some(postgres) => postgres.turn(line, width).await.map(Some),
            None => Ok(None),
        }
    }

    /// Comes before anything is written, so that a node that is refused has changed nothing.
    pub(crate) async fn start_node(&self) -> Result<(), StartError> {
        self.spawn(clock::keep_pulse());
        let Some(postgres) = self.store.shared() else { return Ok(()) };
        if self.settings.role == Role::Worker {
            self.judging().await;
        }
        let listener = postgres.listen().await?;
        self.join(postgres).await?;
        self.look_around(postgres).await?;
        self.spawn(self.clone().keep_listening(listener));
        self.spawn(self.clone().keep_telling());
        self.spawn(self.clone().keep_up());
        self.spawn(self.clone().keep_beating());
        Ok(())
    }
}
