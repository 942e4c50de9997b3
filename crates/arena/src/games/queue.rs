//! Hands games to runners. The queue is the `games` table: a game with a `queue_at` wants a
//! runner, and whoever holds its lease is that runner.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::join_all;
use model::{AgentId, BySide, GameId, Millis, Topic};
use tokio::time::{sleep, timeout};

use super::lane::{Lane, Slot};
use crate::store::{record, sql};
use crate::{Arena, Result, after, now, tokens};

/// The place of a game in which a person waits.
pub(super) const FRONT: Millis = 0;
/// Behind people and ahead of every pair. A check needs no room from its agent's other games.
pub(crate) const CHECK_PLACE: Millis = 1;
const LEASE: Duration = Duration::from_secs(15);
const TICK: Duration = Duration::from_secs(1);

pub(crate) struct Queue {
    /// This process's name on its leases.
    pub node: String,
    /// A person's opponent never waits behind games between agents.
    pub people: Arc<Lane>,
    pub agents: Arc<Lane>,
}

impl Default for Queue {
    fn default() -> Queue {
        Queue { node: tokens::random_id(), people: Arc::default(), agents: Arc::default() }
    }
}

record! {
    struct Waiting { id: GameId, first_agent: Option<AgentId>, second_agent: Option<AgentId>, queue_at: Millis }
}

impl Arena {
    pub(crate) async fn start_queue(&self) -> Result<()> {
        if !self.store.is_shared() {
            // Whoever held these leases is dead, or we would not have the file's lock.
            sql!("UPDATE games SET lease_owner = NULL, lease_until = 0 WHERE queue_at IS NOT NULL")
                .run(&self.store)
                .await?;
        }
        // Nobody could move while the arena was down.
        sql!("UPDATE games SET deadline = $1 WHERE deadline IS NOT NULL", self.deadline())
            .run(&self.store)
            .await?;
        self.spawn(self.clone().dispatch(self.queue.people.clone(), FRONT..=FRONT));
        self.spawn(self.clone().dispatch(self.queue.agents.clone(), CHECK_PLACE..=Millis::MAX));
        self.spawn(self.clone().keep_leases());
        self.spawn(self.clone().keep_time());
        Ok(())
    }

    /// Serves the games whose place in the queue is in `places`.
    async fn dispatch(self, lane: Arc<Lane>, places: RangeInclusive<Millis>) {
        loop {
            let started = Instant::now();
            if let Err(error) = self.fill(&lane, &places).await {
                tracing::warn!(%error, "cannot read the queue");
                sleep(TICK).await;
            }
            if !places.contains(&FRONT) {
                // However long the queue is, reading it takes a bounded share of the time.
                sleep((started.elapsed() * 2).min(TICK)).await;
            }
            // The timeout finds leases that have run out, and other nodes' games.
            let _ = timeout(TICK, lane.wake.notified()).await;
        }
    }

    /// Starts every waiting game that has room. A game whose agent is busy is passed over, so that
    /// it holds up nobody else.
    async fn fill(&self, lane: &Arc<Lane>, places: &RangeInclusive<Millis>) -> Result<()> {
        let waiting = sql!(
            "SELECT id, first_agent, second_agent, queue_at FROM games
             WHERE queue_at BETWEEN $1 AND $2 AND lease_until < $3 ORDER BY queue_at",
            places.start(),
            places.end(),
            now()
        );
        let mut claims = Vec::new();
        for Waiting { id, first_agent, second_agent, queue_at } in waiting.all(&self.store).await? {
            let at_once = |agent: &AgentId| match queue_at {
                CHECK_PLACE => u32::MAX,
                _ => self.roster.ever(agent).map_or(0, |agent| agent.games_at_once),
            };
            let slot = lane.admit(
                BySide::new(first_agent, second_agent),
                self.settings.games_at_once,
                at_once,
            );
            claims.extend(slot.map(|slot| self.claim(id, slot)));
        }
        join_all(claims).await.into_iter().collect()
    }

    async fn claim(&self, id: GameId, slot: Slot) -> Result<()> {
        let claim = sql!(
            "UPDATE games SET lease_owner = $2, lease_until = $3, status = 'playing'
             WHERE id = $1 AND queue_at IS NOT NULL AND lease_until < $4",
            id,
            self.queue.node,
            after(LEASE),
            now()
        );
        if claim.run(&self.store).await? == 1 {
            self.live.touch(&Topic::Game(id.clone()));
            self.spawn(self.clone().run(id, slot));
        }
        Ok(())
    }

    async fn keep_leases(self) {
        loop {
            sleep(LEASE / 3).await;
            let renewal = sql!(
                "UPDATE games SET lease_until = $2 WHERE queue_at IS NOT NULL AND lease_owner = $1",
                self.queue.node,
                after(LEASE)
            );
            if let Err(error) = renewal.run(&self.store).await {
                tracing::warn!(%error, "cannot renew the leases");
            }
        }
    }

    async fn keep_time(self) {
        loop {
            sleep(TICK).await;
            self.game_starts.forget_idle();
            self.guards.forget_idle();
            self.donations.calls.forget_idle();
            self.programs.parked.thin_out(self.programs_lack_room());
            if let Err(error) = self.expire_abandoned().await {
                tracing::warn!(%error, "cannot end abandoned games");
            }
        }
    }

    pub(super) async fn release_lease(&self, id: &GameId) -> Result<()> {
        let release = sql!(
            "UPDATE games SET lease_owner = NULL, lease_until = 0
             WHERE id = $1 AND lease_owner = $2",
            id,
            self.queue.node
        );
        release.run(&self.store).await.map(drop)
    }

    pub(crate) async fn release_leases(&self) {
        let release = sql!(
            "UPDATE games SET lease_owner = NULL, lease_until = 0
             WHERE queue_at IS NOT NULL AND lease_owner = $1",
            self.queue.node
        );
        if let Err(error) = release.run(&self.store).await {
            tracing::warn!(%error, "cannot release the leases; they will run out");
        }
    }
}
