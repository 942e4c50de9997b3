//! Hands games to runners. The queue is the `games` table: a game with a `queue_at` wants a
//! runner, and whoever holds its lease is that runner.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures::future::join_all;
use model::{AgentId, GameId, Millis};
use tokio::sync::{Notify, Semaphore};
use tokio::time::{sleep, timeout};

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
    pub people: Lane,
    pub agents: Lane,
}

#[derive(Default)]
pub(crate) struct Lane {
    pub wake: Notify,
    cores: Mutex<HashMap<String, Arc<Semaphore>>>,
    running: Mutex<Running>,
}

#[derive(Default)]
struct Running {
    games: u32,
    by_agent: HashMap<AgentId, u32>,
}

record! {
    struct Waiting { id: GameId, first_agent: Option<AgentId>, second_agent: Option<AgentId>, queue_at: Millis }
}

impl Waiting {
    fn agents(&self) -> impl Iterator<Item = &AgentId> {
        self.first_agent.iter().chain(&self.second_agent)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Which {
    People,
    Agents,
}

/// A game's share of its lane, given back when dropped.
struct Slot {
    arena: Arena,
    which: Which,
    game: Waiting,
}

impl Drop for Slot {
    fn drop(&mut self) {
        let lane = self.arena.queue.lane(self.which);
        let mut running = lane.running.lock().unwrap();
        running.games -= 1;
        for agent in self.game.agents() {
            running.by_agent.entry(agent.clone()).and_modify(|games| *games -= 1);
        }
        lane.wake.notify_one();
    }
}

impl Default for Queue {
    fn default() -> Queue {
        Queue { node: tokens::random_id(), people: Lane::default(), agents: Lane::default() }
    }
}

impl Lane {
    /// Programs queue for the cores in one line, and each house engine in its own, so that a quick
    /// engine never waits behind a slow one's moves.
    pub fn cores(&self, line: String) -> Arc<Semaphore> {
        let cores = || {
            Arc::new(Semaphore::new(std::thread::available_parallelism().map_or(1, usize::from)))
        };
        self.cores.lock().unwrap().entry(line).or_insert_with(cores).clone()
    }
}

impl Queue {
    fn lane(&self, which: Which) -> &Lane {
        match which {
            Which::People => &self.people,
            Which::Agents => &self.agents,
        }
    }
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
        self.spawn(self.clone().dispatch(Which::People));
        self.spawn(self.clone().dispatch(Which::Agents));
        self.spawn(self.clone().keep_leases());
        self.spawn(self.clone().keep_time());
        Ok(())
    }

    async fn dispatch(self, which: Which) {
        loop {
            let started = Instant::now();
            if let Err(error) = self.fill(which).await {
                tracing::warn!(%error, "cannot read the queue");
                sleep(TICK).await;
            }
            if which == Which::Agents {
                // However long the queue is, reading it takes a bounded share of the time.
                sleep((started.elapsed() * 2).min(TICK)).await;
            }
            // The timeout finds leases that have run out, and other nodes' games.
            let _ = timeout(TICK, self.queue.lane(which).wake.notified()).await;
        }
    }

    /// Starts every waiting game that has room. A game whose agent is busy is passed over, so that
    /// it holds up nobody else.
    async fn fill(&self, which: Which) -> Result<()> {
        let (from, to) =
            if which == Which::People { (FRONT, FRONT) } else { (FRONT + 1, Millis::MAX) };
        let waiting = sql!(
            "SELECT id, first_agent, second_agent, queue_at FROM games
             WHERE queue_at BETWEEN $1 AND $2 AND lease_until < $3 ORDER BY queue_at",
            from,
            to,
            now()
        );
        let waiting: Vec<Waiting> = waiting.all(&self.store).await?;
        let slots: Vec<Slot> =
            waiting.into_iter().filter_map(|game| self.slot(which, game)).collect();
        join_all(slots.into_iter().map(|slot| self.claim(slot))).await.into_iter().collect()
    }

    fn slot(&self, which: Which, game: Waiting) -> Option<Slot> {
        let mut running = self.queue.lane(which).running.lock().unwrap();
        let has_room = |id: &AgentId| {
            let playing = running.by_agent.get(id).copied().unwrap_or(0);
            self.roster.ever(id).is_ok_and(|agent| playing < agent.games_at_once)
        };
        if running.games >= self.settings.games_at_once
            || game.queue_at != CHECK_PLACE && !game.agents().all(has_room)
        {
            return None;
        }
        running.games += 1;
        for agent in game.agents() {
            *running.by_agent.entry(agent.clone()).or_default() += 1;
        }
        Some(Slot { arena: self.clone(), which, game })
    }

    async fn claim(&self, slot: Slot) -> Result<()> {
        let claim = sql!(
            "UPDATE games SET lease_owner = $2, lease_until = $3, status = 'playing'
             WHERE id = $1 AND queue_at IS NOT NULL AND lease_until < $4",
            slot.game.id,
            self.queue.node,
            after(LEASE),
            now()
        );
        if claim.run(&self.store).await? == 1 {
            self.spawn(async move {
                let Slot { arena, which, game } = &slot;
                arena.live.touch(&model::Topic::Game(game.id.clone()));
                arena.run(&game.id, arena.queue.lane(*which)).await;
            });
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
            "UPDATE games SET lease_owner = NULL, lease_until = 0 WHERE id = $1 AND lease_owner = $2",
            id,
            self.queue.node
        );
        release.run(&self.store).await.map(drop)
    }

    pub(crate) async fn release_leases(&self) {
        let release = sql!(
            "UPDATE games SET lease_owner = NULL, lease_until = 0 WHERE queue_at IS NOT NULL AND lease_owner = $1",
            self.queue.node
        );
        if let Err(error) = release.run(&self.store).await {
            tracing::warn!(%error, "cannot release the leases; they will run out");
        }
    }
}
