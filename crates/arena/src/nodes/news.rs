//! What a node tells the others. News only says where to look: the database holds the truth, so
//! whoever may have missed some reads everything afresh.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use model::{AgentId, GameKind, Topic};
use serde::{Deserialize, Serialize};
use tokio::sync::Notify;

use crate::limits::Spending;

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum News {
    Topic(Topic),
    /// Each server sends the ticket back once its roster has the change.
    Agent {
        id: AgentId,
        ticket: u64,
    },
    Receipt(u64),
    Ladder(GameKind),
    /// A game waits in the queue for people's opponents, or in that for agents.
    Queue {
        people: bool,
    },
    /// A donation to this agent was judged.
    Donation(AgentId),
    Spent(Spending),
    /// A node came, left, or can do something new.
    Nodes,
    CatchUp,
    /// Shows a listener that its connection is alive.
    Beat,
}

/// News on its way out. The default one, for an arena that is alone, drops it.
#[derive(Clone, Default)]
pub(crate) struct Outbox(Option<Arc<Waiting>>);

#[derive(Default)]
struct Waiting {
    /// In order, and each once.
    news: Mutex<(Vec<News>, HashSet<News>)>,
    filled: Notify,
}

impl Outbox {
    pub fn new(shared: bool) -> Outbox {
        Outbox(shared.then(Arc::default))
    }

    pub fn say(&self, news: impl FnOnce() -> News) {
        let Some(waiting) = &self.0 else { return };
        let news = news();
        let (in_order, known) = &mut *waiting.news.lock().unwrap();
        if known.insert(news.clone()) {
            in_order.push(news);
            waiting.filled.notify_one();
        }
    }

    pub(super) async fn filled(&self) {
        match &self.0 {
            Some(waiting) => waiting.filled.notified().await,
            None => std::future::pending().await,
        }
    }

    pub(crate) fn take(&self) -> Vec<News> {
        let take = |waiting: &Arc<Waiting>| std::mem::take(&mut *waiting.news.lock().unwrap()).0;
        self.0.as_ref().map(take).unwrap_or_default()
    }
}
