//! Who has room for another game, and whose turn it is on the cores.

use std::collections::HashMap;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use model::{AgentId, BySide, Side};
use tokio::sync::{Notify, Semaphore};

/// An agent that takes longer than this over a move is keeping its opponent waiting.
const SLOW: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(crate) struct Lane {
    pub wake: Notify,
    lines: Mutex<HashMap<(String, usize), Arc<Semaphore>>>,
    running: Mutex<Running>,
}

#[derive(Default)]
struct Running {
    games: u32,
    by_agent: HashMap<AgentId, u32>,
}

/// A game's share of its lane, given back when dropped.
pub(super) struct Slot {
    pub lane: Arc<Lane>,
    agents: BySide<Option<AgentId>>,
    /// Whether each side's latest move was slow.
    slow: BySide<bool>,
    /// Whether the game takes one of that side's places.
    taken: BySide<bool>,
}

impl Lane {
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

    /// A slot, if the lane has fewer than `games` and each agent fewer than its `places`.
    pub(super) fn admit(
        self: &Arc<Self>,
        agents: BySide<Option<AgentId>>,
        games: u32,
        places: impl Fn(&AgentId) -> u32,
    ) -> Option<Slot> {
        let mut running = self.running.lock().unwrap();
        let is_full =
            |agent: &AgentId| running.by_agent.get(agent).copied().unwrap_or(0) >= places(agent);
        if running.games >= games || agents.0.iter().flatten().any(is_full) {
            return None;
        }
        running.games += 1;
        for agent in agents.0.iter().flatten() {
            *running.by_agent.entry(agent.clone()).or_default() += 1;
        }
        Some(Slot {
            lane: self.clone(),
            agents,
            slow: BySide::default(),
            taken: BySide::new(true, true),
        })
    }
}

impl Slot {
    /// Waits for a side's answer. A quick agent gets its place back while a slow opponent keeps it
    /// waiting, or two language models could shut it off from everyone else for hours.
    pub async fn wait_for<T>(&mut self, side: Side, answer: impl Future<Output = T>) -> T {
        let mut answer = pin!(answer);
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
            running
                .by_agent
                .entry(agent.clone())
                .and_modify(|games| *games = if places[side] { *games + 1 } else { *games - 1 });
            self.lane.wake.notify_one();
        }
        self.taken = places;
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.take(BySide::default());
        self.lane.running.lock().unwrap().games -= 1;
        self.lane.wake.notify_one();
    }
}
