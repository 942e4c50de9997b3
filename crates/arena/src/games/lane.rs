//! Who has room for another game, and whose turn it is on the cores.

use std::collections::HashMap;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::future::OptionFuture;
use model::{AgentId, BySide, Side};
use tokio::sync::{Notify, Semaphore};

use crate::nodes::{News, Outbox};

/// An agent that takes longer than this over a move is keeping its opponent waiting.
const SLOW: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(crate) struct Lane {
    pub wake: Wake,
    lines: Mutex<HashMap<(String, usize), Arc<Semaphore>>>,
    running: Mutex<Running>,
}

/// Has a lane look at the queue.
#[derive(Default)]
pub(crate) struct Wake {
    pub here: Notify,
    others: Option<(Outbox, News)>,
}

impl Wake {
    /// On every node.
    pub fn notify_one(&self) {
        self.here.notify_one();
        self.tell_others();
    }

    pub(super) fn tell_others(&self) {
        if let Some((outbox, news)) = &self.others {
            outbox.say(|| news.clone());
        }
    }
}

type ByAgent = HashMap<AgentId, u32>;

#[derive(Default)]
struct Running {
    games: u32,
    by_agent: ByAgent,
    /// All games on other nodes count, since only their own node knows who is kept waiting.
    elsewhere: ByAgent,
    asking: ByAgent,
}

/// An agent is being asked for a move, until this is dropped.
struct Question(Arc<Lane>, AgentId);

/// A game's share of its lane, given back when dropped.
pub(super) struct Slot {
    pub lane: Arc<Lane>,
    agents: BySide<Option<AgentId>>,
    /// How many games each side's agent may have at once.
    places: BySide<u32>,
    /// Whether each side's latest move was slow.
    slow: BySide<bool>,
    /// Whether the game takes one of that side's places.
    taken: BySide<bool>,
}

impl Lane {
    pub(super) fn new(outbox: &Outbox, news: News) -> Lane {
        let wake = Wake { here: Notify::new(), others: Some((outbox.clone(), news)) };
        Lane { wake, ..Lane::default() }
    }

    /// The line of this name, in which `width` may be served at once.
    pub fn line(&self, name: String, width: usize) -> Arc<Semaphore> {
        self.lines
            .lock()
            .unwrap()
            .entry((name, width))
            .or_insert_with(|| Arc::new(Semaphore::new(width)))
            .clone()
    }

    /// Programs queue for the cores in one line, and each house engine in its own, so that a quick
    /// engine never waits behind a slow one's moves.
    pub fn cores(&self, name: String) -> Arc<Semaphore> {
        static CORES: std::sync::LazyLock<usize> = std::sync::LazyLock::new(|| {
            std::thread::available_parallelism().map_or(1, usize::from)
        });
        self.line(name, *CORES)
    }

    pub(super) fn games(&self) -> u32 {
        self.running.lock().unwrap().games
    }

    /// Notes the agents of other nodes' games, and gives each agent's places that are taken in all.
    pub(super) fn count_with<'a>(&self, elsewhere: impl Iterator<Item = &'a AgentId>) -> ByAgent {
        let running = &mut *self.running.lock().unwrap();
        running.by_agent.retain(|_, games| *games > 0);
        running.elsewhere.clear();
        let mut taken = running.by_agent.clone();
        for agent in elsewhere {
            *running.elsewhere.entry(agent.clone()).or_default() += 1;
            *taken.entry(agent.clone()).or_default() += 1;
        }
        taken
    }

    /// Whether what [`Lane::count_with`] last noted may be holding up a game here.
    pub(super) fn shares_agents(&self) -> bool {
        let running = self.running.lock().unwrap();
        running.asking.keys().any(|agent| running.elsewhere.contains_key(agent))
    }

    pub(super) fn admit(
        self: &Arc<Self>,
        agents: BySide<Option<AgentId>>,
        places: impl Fn(&AgentId) -> u32,
    ) -> Slot {
        self.running.lock().unwrap().games += 1;
        let places = BySide::from_fn(|side| agents[side].as_ref().map_or(0, &places));
        let (slow, taken) = Default::default();
        let mut slot = Slot { lane: self.clone(), agents, places, slow, taken };
        slot.take(BySide::new(true, true));
        slot
    }

    /// An agent that has got places back can be in more games than it takes calls at once. Each of
    /// its games on another node may be calling it.
    async fn question(self: Arc<Self>, agent: AgentId, places: u32) -> Question {
        loop {
            {
                let running = &mut *self.running.lock().unwrap();
                let elsewhere = running.elsewhere.get(&agent).copied().unwrap_or(0);
                let asking = running.asking.entry(agent.clone()).or_default();
                if elsewhere == 0 || *asking == 0 || *asking + elsewhere < places {
                    *asking += 1;
                    break;
                }
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        Question(self, agent)
    }
}

impl Drop for Question {
    fn drop(&mut self) {
        let asking = &mut self.0.running.lock().unwrap().asking;
        if let Some((agent, more @ 2..)) = asking.remove_entry(&self.1) {
            asking.insert(agent, more - 1);
        }
    }
}

impl Slot {
    /// Waits for a side's answer. A quick agent gets its place back while a slow opponent keeps it
    /// waiting, or two language models could shut it off from everyone else for hours.
    pub async fn wait_for<T>(&mut self, side: Side, answer: impl Future<Output = T>) -> T {
        let question = (self.agents[side].clone())
            .map(|agent| self.lane.clone().question(agent, self.places[side]));
        let mut answer = pin!(async {
            let _question = OptionFuture::from(question).await;
            answer.await
        });
        let quick = tokio::time::timeout(SLOW, &mut answer).await.ok();
        self.slow[side] = quick.is_none();
        self.take(BySide::from_fn(|side| self.slow[side] || !self.slow[!side]));
        match quick {
            Some(answer) => answer,
            None => answer.await,
        }
    }

    fn take(&mut self, places: BySide<bool>) {
        for side in Side::BOTH.into_iter().filter(|&side| places[side] != self.taken[side]) {
            let Some(agent) = &self.agents[side] else { continue };
            let mut running = self.lane.running.lock().unwrap();
            let games = running.by_agent.entry(agent.clone()).or_default();
            if places[side] {
                *games += 1;
            } else {
                *games -= 1;
                self.lane.wake.here.notify_one();
            }
        }
        self.taken = places;
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.take(BySide::default());
        self.lane.running.lock().unwrap().games -= 1;
        self.lane.wake.here.notify_one();
    }
}
