//! Hands games to runners. The queue is the `games` table: a game with a `queue_at` wants a
//! runner, and its `lease_owner` is the node that runs it. A game without one may not be claimed
//! before `lease_until`.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use model::{AgentId, BySide, GameId, Millis, Topic};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::dealing::{Dealer, GRACE};
use super::lane::Lane;
use crate::nodes::{News, Outbox};
use crate::store::{Json, Postgres, Tx, Via, record, sql};
use crate::{Arena, Result, now};

/// The place of a game in which a person waits.
pub(super) const FRONT: Millis = 0;
/// Behind people and ahead of every pair. A check needs no room from its agent's other games.
pub(crate) const CHECK_PLACE: Millis = 1;
/// A cup game has a time limit, so it goes before the pairs.
pub(super) const CUP_PLACE: Millis = 2;
const TICK: Duration = Duration::from_secs(1);

pub(crate) struct Queue {
    /// This process's name on its leases.
    pub node: String,
    /// A person's opponent never waits behind games between agents.
    pub people: Arc<Lane>,
    pub agents: Arc<Lane>,
    pub runners: TaskTracker,
    /// Ends the runners of the present lease.
    lease: Mutex<CancellationToken>,
}

impl Queue {
    pub fn new(node: String, outbox: &Outbox) -> Queue {
        let lane = |people| Arc::new(Lane::new(outbox, News::Queue { people }));
        Queue {
            node,
            people: lane(true),
            agents: lane(false),
            runners: TaskTracker::new(),
            lease: Mutex::default(),
        }
    }

    /// Stops asking for moves that the database would refuse.
    pub fn drop_games(&self) {
        std::mem::take(&mut *self.lease.lock().unwrap()).cancel();
    }
}

record! {
    pub(super) struct Queued {
        id: GameId,
        first_agent: Option<AgentId>,
        first_version: Option<u32>,
        second_agent: Option<AgentId>,
        second_version: Option<u32>,
        queue_at: Millis,
    }
}

impl Queued {
    pub fn agents(&self) -> BySide<Option<AgentId>> {
        BySide::new(self.first_agent.clone(), self.second_agent.clone())
    }
}

record! {
    pub(super) struct Held {
        id: GameId,
        first_agent: Option<AgentId>,
        second_agent: Option<AgentId>,
        lease_owner: String,
    }
}

/// The task that fills one lane.
struct Desk {
    lane: Arc<Lane>,
    places: RangeInclusive<Millis>,
    dealer: Dealer,
    /// Games whose claim may have been stored although the answer was lost.
    in_doubt: Vec<GameId>,
}

impl Arena {
    pub(crate) async fn start_queue(&self) -> Result<()> {
        if !self.store.is_shared() {
            // Whoever held these leases is dead, or we would not have the file's lock.
            sql!("UPDATE games SET lease_owner = NULL, lease_until = 0 WHERE queue_at IS NOT NULL")
                .run(&self.store)
                .await?;
        }
        for (lane, places) in
            [(&self.queue.people, FRONT..=FRONT), (&self.queue.agents, CHECK_PLACE..=Millis::MAX)]
        {
            let (lane, dealer) = (lane.clone(), Dealer::default());
            self.spawn(self.clone().dispatch(Desk { lane, places, dealer, in_doubt: Vec::new() }));
        }
        self.spawn(self.clone().keep_time());
        Ok(())
    }

    async fn dispatch(self, mut desk: Desk) {
        while self.settings.games_at_once > 0 && !self.is_stopping() {
            let started = Instant::now();
            if let Err(error) = self.fill(&mut desk).await {
                tracing::warn!(%error, "cannot read the queue");
                sleep(TICK).await;
            }
            if !desk.places.contains(&FRONT) {
                // However long the queue is, reading it takes a bounded share of the time.
                sleep((started.elapsed() * 2).min(TICK)).await;
            }
            // The timeout finds games whose wait is over, and those that another node left.
            let wait = if desk.dealer.has_left_some() { GRACE } else { TICK };
            let _ = timeout(wait, desk.lane.wake.here.notified()).await;
        }
    }

    /// Starts every waiting game that has room and falls to this node. A game whose agent is busy
    /// is passed over, so that it holds up nobody else.
    async fn fill(&self, desk: &mut Desk) -> Result<()> {
        while let Some(id) = desk.in_doubt.last() {
            self.release_lease(id).await?;
            desk.in_doubt.pop();
        }
        let lease = self.queue.lease.lock().unwrap().clone();
        let waiting = sql!(
            "SELECT id, first_agent, first_version, second_agent, second_version, queue_at
             FROM games
             WHERE queue_at BETWEEN $1 AND $2 AND lease_owner IS NULL AND lease_until < $3
             ORDER BY queue_at",
            desk.places.start(),
            desk.places.end(),
            now()
        );
        let waiting: Vec<Queued> = match desk.lane.games() < self.settings.games_at_once {
            true => waiting.all(&self.store).await?,
            false => Vec::new(),
        };

        let (mut tx, mut held) = (None, Vec::new());
        if self.store.is_shared() && !waiting.is_empty() {
            desk.dealer.learn_needs(self, &waiting).await?;
            let tx = tx.insert(self.store.begin().await?);
            // One node at a time, or two could each give an agent's last place away.
            tx.lock(&format!("queue from {}", desk.places.start())).await?;
            held = held_in(&desk.places, tx).await?;
        } else if desk.lane.shares_agents() {
            held = held_in(&desk.places, &self.store).await?;
        }
        let dealt = desk.dealer.deal(self, &desk.lane, waiting, &held);
        if dealt.mine.is_empty() {
            drop(tx);
            if dealt.news {
                desk.lane.wake.tell_others();
            }
            return Ok(());
        }

        let mut tx = match tx {
            Some(tx) => tx,
            None => self.store.begin().await?,
        };
        desk.in_doubt = dealt.mine.iter().map(|game| game.id.clone()).collect();
        let claimed = self.claim(&mut tx, &desk.in_doubt).await?;
        tx.commit().await?;
        desk.in_doubt.clear();
        if desk.dealer.has_left_some() {
            desk.lane.wake.tell_others();
        }

        for game in dealt.mine.into_iter().filter(|game| claimed.contains(&game.id)) {
            let slot = desk.lane.admit(game.agents(), |agent| self.places(agent, game.queue_at));
            self.live.touch(&Topic::Game(game.id.clone()));
            // Boxed, since each future that wraps another holds room for it two or three times.
            let runner = Box::pin(self.clone().run(game.id, slot));
            let runner = lease.clone().run_until_cancelled_owned(runner);
            let runner = self.queue.runners.track_future(runner);
            self.spawn(async move { _ = runner.await });
        }
        Ok(())
    }

    /// How many games an agent may have at once, as a game at this place in the queue sees it.
    pub(super) fn places(&self, agent: &AgentId, queue_at: Millis) -> u32 {
        // A roster that lacks the agent is about to catch up.
        self.roster.ever(agent).map_or(0, |agent| match queue_at {
            CHECK_PLACE => u32::MAX,
            _ => agent.games_at_once,
        })
    }

    async fn claim(&self, tx: &mut Tx, games: &[GameId]) -> Result<Vec<GameId>> {
        let claim = if self.store.is_shared() {
            // A claim that a crash undoes costs nothing, so nobody need wait for the disk.
            sql!("SET LOCAL synchronous_commit = off").run(&mut *tx).await?;
            "UPDATE games SET lease_owner = $1, status = 'playing'
             WHERE EXISTS (SELECT 1 FROM nodes WHERE name = $1) AND id = ANY (ARRAY(
                 SELECT id FROM games
                 WHERE id = ANY (ARRAY(SELECT json_array_elements_text(CAST($2 AS JSON))))
                     AND queue_at IS NOT NULL AND lease_owner IS NULL
                 FOR UPDATE SKIP LOCKED))
             RETURNING id"
        } else {
            "UPDATE games SET lease_owner = $1, status = 'playing'
             WHERE id IN (SELECT value FROM json_each($2))
                 AND +queue_at IS NOT NULL AND lease_owner IS NULL
             RETURNING id"
        };
        sql!(claim, self.queue.node, Json(games)).all(tx).await
    }

    async fn keep_time(self) {
        let mut restarted = 0;
        loop {
            sleep(TICK).await;
            self.ledger.forget_idle();
            self.programs.parked.thin_out(self.programs_lack_room());
            if let Err(error) = self.read_clocks(&mut restarted).await {
                tracing::warn!(%error, "cannot read the clocks");
            }
        }
    }

    pub(super) async fn holds_lease(&self, id: &GameId) -> Result<bool> {
        let held =
            sql!("SELECT id FROM games WHERE id = $1 AND lease_owner = $2", id, self.queue.node);
        Ok(held.first::<GameId>(&self.store).await?.is_some())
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

    /// Returns to the queue the games of nodes that have left or were removed.
    pub(crate) async fn requeue_unowned(&self, postgres: &Postgres) -> Result<()> {
        let requeue = sql!(
            "UPDATE games SET lease_owner = NULL, lease_until = 0 WHERE id = ANY (ARRAY(
                 SELECT id FROM games
                 WHERE queue_at IS NOT NULL AND lease_owner NOT IN (SELECT name FROM nodes)
                     AND lease_owner IS NOT NULL
                 FOR UPDATE SKIP LOCKED))"
        );
        let games = requeue.run(postgres.errand()).await?;
        if games > 0 {
            tracing::info!(games, "games return to the queue");
            self.queue.people.wake.notify_one();
            self.queue.agents.wake.notify_one();
        }
        Ok(())
    }
}

async fn held_in<'a>(
    places: &RangeInclusive<Millis>,
    via: impl Into<Via<'a>>,
) -> Result<Vec<Held>> {
    let held = sql!(
        "SELECT id, first_agent, second_agent, lease_owner FROM games
         WHERE queue_at BETWEEN $1 AND $2 AND lease_owner IS NOT NULL",
        places.start(),
        places.end()
    );
    held.all(via).await
}
