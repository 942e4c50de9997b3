//! Once a second a node renews its lease, learns of the others, and ends leases that have run out.

use std::sync::Arc;
use std::time::{Duration, Instant};

use model::{GameKind, Millis};
use tokio::time::timeout;

use super::{Abilities, News, Node, SILENT, clock};
use crate::store::{Json, Postgres, sql};
use crate::{Arena, Error, Result, Role, now};

const BEAT: Duration = Duration::from_secs(1);

/// What one beat passes on to the next.
struct Record {
    beat_at: Instant,
    /// Since when no beat has been missed.
    steady_since: Instant,
    lapsed_at: Millis,
    abilities: Abilities,
}

impl Arena {
    pub(super) async fn keep_beating(self) {
        let Some(postgres) = self.store.shared() else { return };
        let mut record = Record {
            beat_at: Instant::now(),
            steady_since: Instant::now(),
            lapsed_at: now(),
            abilities: self.abilities(),
        };
        loop {
            let beat = timeout(self.settings.lease, self.beat(postgres, &mut record)).await;
            if let Err(error) = beat.map_err(Error::internal).flatten() {
                tracing::warn!(%error, "cannot renew this node's lease");
                clock::note_outage();
                postgres.reconnect();
            }
            let _ = timeout(BEAT, self.nodes.beat_soon.notified()).await;
        }
    }

    async fn beat(&self, postgres: &Postgres, record: &mut Record) -> Result<()> {
        let (lapsed_at, abilities, asked) = (clock::lapsed_at(), self.abilities(), clock::local());
        let renewal = sql!(
            "UPDATE nodes SET seen_at = clock.now, abilities = $2,
                 in_reach_since = GREATEST((SELECT MAX(in_reach_since) FROM nodes), $3,
                     CASE WHEN serves AND seen_at < clock.now - $4 THEN clock.now END)
             FROM CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT) AS clock (now)
             WHERE name = $1 RETURNING seen_at",
            self.queue.node,
            Json(&abilities),
            (self.settings.role == Role::Server).then_some(lapsed_at),
            SILENT
        );
        match renewal.first(postgres.errand()).await? {
            Some(shown) => clock::set(asked, shown),
            None => {
                tracing::warn!("this node's lease ran out, and others have taken its games");
                self.queue.drop_games();
                return self.join(postgres).await.map_err(Error::internal);
            }
        }
        if record.beat_at.elapsed().as_millis() as Millis > SILENT {
            record.steady_since = Instant::now();
        }
        record.beat_at = Instant::now();

        self.nodes.outbox.say(|| News::Beat);
        if abilities != record.abilities {
            record.abilities = abilities;
            self.nodes.outbox.say(|| News::Nodes);
        }
        // The clock is set by a millisecond now and then, which is no new lapse.
        if lapsed_at > record.lapsed_at + 100 {
            record.lapsed_at = lapsed_at;
            self.everyone_catch_up();
        }
        // After the database's outage all leases look old, and their holders are on their way back.
        self.remove_silent(postgres, record.steady_since.elapsed()).await?;
        self.requeue_unowned(postgres).await?;
        self.look_around(postgres).await
    }

    /// Removes the nodes that were silent for their whole lease, all of it while we `watched`.
    async fn remove_silent(&self, postgres: &Postgres, watched: Duration) -> Result<()> {
        let removed = sql!(
            "WITH silent AS (
                 DELETE FROM nodes WHERE seen_at + lease_ms < $2 AND lease_ms < $3 AND name <> $1
                 RETURNING name, serves
             ), outage AS (
                 UPDATE nodes SET in_reach_since = $2
                 WHERE name = $1 AND EXISTS (SELECT 1 FROM silent WHERE serves)
             )
             SELECT name FROM silent",
            self.queue.node,
            now(),
            watched.as_millis() as i64
        );
        for node in removed.all::<String>(postgres.errand()).await? {
            tracing::warn!(node, "a node has gone silent, and its games return to the queue");
            self.measures.nodes_lost.inc();
            // It may have stored something and not lived to say so.
            self.everyone_catch_up();
            postgres.hang_up_on(&node).await?;
        }
        Ok(())
    }

    pub(super) async fn look_around(&self, postgres: &Postgres) -> Result<()> {
        let all: Vec<Node> =
            sql!("SELECT * FROM nodes ORDER BY name").all(postgres.errand()).await?;
        let others = || all.iter().filter(|node| node.name != self.queue.node);
        self.note_languages_elsewhere(others().flat_map(|node| &node.abilities.0.languages));
        if others().next().is_some() {
            self.try_toolchains_soon();
        }
        let all = Arc::new(all);
        let before = std::mem::replace(&mut *self.nodes.all.write().unwrap(), all.clone());
        // Agents may have come on line, or gone off it.
        if !all.iter().map(|node| &node.abilities.0).eq(before.iter().map(|node| &node.abilities.0))
        {
            GameKind::ALL.iter().for_each(|&game| self.ladders.refit_here(game));
            self.ladders.to_place.notify_one();
        }
        Ok(())
    }
}
