//! Following topics live. A change only marks its topic; one task a topic then reads the stored
//! state and hands the same JSON to every follower. So a slow follower skips states but never
//! misses the last, and one that reconnects needs no history.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::{Stream, StreamExt, stream};
use model::Topic;
use tokio::sync::{Notify, watch};

use crate::error::refuse;
use crate::limits::Places;
use crate::nodes::{News, Outbox};
use crate::{Arena, Error, Origin, Result};

const MAX_TOPICS: usize = 16;
/// Tables change with every game that ends, which is faster than anyone reads.
const TABLE_PAUSE: Duration = Duration::from_millis(250);

/// A topic's whole state, as JSON.
#[derive(Clone, PartialEq)]
pub struct Update {
    pub topic: Arc<str>,
    pub json: Arc<str>,
}

struct Feed {
    changed: Notify,
    state: watch::Sender<Option<Update>>,
}

pub(crate) struct Live {
    feeds: Mutex<HashMap<Topic, Arc<Feed>>>,
    pub streams: Places,
    pub watchers: crate::watch::Watchers,
    revision: AtomicU64,
    outbox: Outbox,
}

impl Live {
    pub fn new(outbox: &Outbox) -> Live {
        Live {
            feeds: Mutex::default(),
            revision: AtomicU64::new(0),
            watchers: Default::default(),
            streams: Places::new("streams are open", 20_000, 6_000),
            outbox: outbox.clone(),
        }
    }

    /// Says that a topic's stored state has changed. Every node then runs [`Live::touch_here`].
    pub fn touch(&self, topic: &Topic) {
        self.outbox.say(|| News::Topic(topic.clone()));
        self.touch_here(topic);
    }

    /// Wakes whatever waits for a topic on this node, on whichever node it changed.
    pub fn touch_here(&self, topic: &Topic) {
        self.watchers.tell(topic);
        if matches!(
            topic,
            Topic::Ladder(_) | Topic::Featured(_) | Topic::Agent(..) | Topic::Versus(..)
        ) {
            self.revision.fetch_add(1, Ordering::Release);
        }
        if let Some(feed) = self.feeds.lock().unwrap().get(topic) {
            feed.changed.notify_one();
        }
    }

    /// On this node only. After missed news it is called for all topics.
    pub fn touch_all(&self, touched: impl Fn(&Topic) -> bool) {
        self.revision.fetch_add(1, Ordering::Release);
        for (_, feed) in self.feeds.lock().unwrap().iter().filter(|(topic, _)| touched(topic)) {
            feed.changed.notify_one();
        }
    }
}

impl Arena {
    /// Rises with every change to an agent, a ladder or a history, but not with every move.
    pub fn revision(&self) -> u64 {
        self.live.revision.load(Ordering::Acquire)
    }

    /// Each topic's state now, and again after each change, until the arena closes.
    pub async fn follow(
        &self,
        topics: Vec<Topic>,
        origin: Origin,
    ) -> Result<impl Stream<Item = Update> + use<>> {
        if !(1..=MAX_TOPICS).contains(&topics.len()) {
            refuse!(BadRequest, "Name between 1 and {MAX_TOPICS} topics, separated by commas.");
        }
        let place = self.live.streams.take(origin)?;
        let mut followed = Vec::new();
        for topic in topics {
            if !self.live.feeds.lock().unwrap().contains_key(&topic) {
                // Refuses an unknown id now, while there is a reply to say so in.
                self.state_of(&topic).await?;
            }
            let updates = stream::unfold(self.subscribe(topic), |mut state| async {
                state.changed().await.ok()?;
                let update = state.borrow_and_update().clone();
                Some((stream::iter(update), state))
            });
            followed.push(updates.flatten().boxed());
        }
        let updates = stream::select_all(followed).inspect(move |_| _ = &place);
        Ok(updates.take_until(self.closing.clone().cancelled_owned()))
    }

    fn subscribe(&self, topic: Topic) -> watch::Receiver<Option<Update>> {
        let mut feeds = self.live.feeds.lock().unwrap();
        let feed = feeds.entry(topic).or_insert_with_key(|topic| {
            let feed = Arc::new(Feed { changed: Notify::new(), state: watch::Sender::new(None) });
            self.spawn(self.clone().feed(topic.clone(), feed.clone()));
            feed
        });
        let mut state = feed.state.subscribe();
        state.mark_changed();
        state
    }

    async fn feed(self, topic: Topic, feed: Arc<Feed>) {
        let name: Arc<str> = topic.to_string().into();
        loop {
            match self.state_of(&topic).await {
                Ok(json) => {
                    let update = Some(Update { topic: name.clone(), json: json.into() });
                    if *feed.state.borrow() != update {
                        feed.state.send_replace(update);
                    }
                }
                Err(Error::Refused(_)) => {}
                Err(error) => {
                    tracing::warn!(%topic, %error, "cannot read a topic");
                    tokio::time::sleep(Duration::from_secs(1)).await;
                    feed.changed.notify_one();
                }
            }
            if !matches!(topic, Topic::Game(_)) {
                tokio::time::sleep(TABLE_PAUSE).await;
            }
            tokio::select! {
                () = feed.changed.notified() => {}
                () = feed.state.closed() => {}
            }
            // Under the lock, so that nobody subscribes to a feed that is ending.
            let mut feeds = self.live.feeds.lock().unwrap();
            if feed.state.is_closed() {
                feeds.remove(&topic);
                return;
            }
        }
    }

    async fn state_of(&self, topic: &Topic) -> Result<String> {
        match topic {
            Topic::Game(id) => serde_json::to_string(&self.game(id).await?),
            Topic::Exam(id) => serde_json::to_string(&self.exam(id).await?),
            Topic::Test(id) => serde_json::to_string(&self.version_test(id, 1).await?),
            Topic::Room(id) => serde_json::to_string(&self.room(id).await?),
            Topic::Lobby => serde_json::to_string(&self.lobby().await?),
            Topic::Cup(id) => serde_json::to_string(&self.cup(id).await?),
            Topic::Ladder(game) => serde_json::to_string(&self.leaderboard(*game, 1)),
            Topic::Featured(game) => serde_json::to_string(&self.featured(*game).await?),
            Topic::Agent(game, id) => serde_json::to_string(&self.card(id, Some(*game), 1).await?),
            Topic::Versus(game, a, b) => {
                serde_json::to_string(&self.versus(*game, a, b, None).await?)
            }
        }
        .map_err(Error::internal)
    }
}
