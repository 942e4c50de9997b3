//! Waiting inside the arena for a topic to change. Unlike a follower, a watcher reads for itself.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use model::Topic;
use tokio::sync::{Notify, watch};

#[derive(Default)]
pub(crate) struct Watchers {
    by_topic: Mutex<HashMap<Topic, watch::Sender<()>>>,
    /// The games and cups that have changed, while the news is being gathered.
    changed: Mutex<Option<HashSet<Topic>>>,
    pub news: Notify,
    /// Set when word of some changes may not have reached this node.
    pub missed: AtomicBool,
}

/// Sees every change since it was made.
pub(crate) struct Watch<'a> {
    watchers: &'a Watchers,
    topic: Topic,
    changes: watch::Receiver<()>,
}

impl Watchers {
    pub fn watch(&self, topic: Topic) -> Watch<'_> {
        let changes = self.by_topic.lock().unwrap().entry(topic.clone()).or_default().subscribe();
        Watch { watchers: self, topic, changes }
    }

    pub fn tell(&self, topic: &Topic) {
        if let Some(watched) = self.by_topic.lock().unwrap().get(topic) {
            watched.send_replace(());
        }
        if matches!(topic, Topic::Game(_) | Topic::Cup(_))
            && let Some(changed) = &mut *self.changed.lock().unwrap()
        {
            changed.insert(topic.clone());
            self.news.notify_one();
        }
    }

    /// What has changed since the last call. The first call starts the gathering.
    pub fn gather(&self) -> HashSet<Topic> {
        self.changed.lock().unwrap().replace(HashSet::new()).unwrap_or_default()
    }

    pub fn stop_gathering(&self) {
        *self.changed.lock().unwrap() = None;
    }
}

impl Watch<'_> {
    pub async fn changed(&mut self) {
        // The sender stays for as long as it has a receiver.
        let _ = self.changes.changed().await;
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        let mut by_topic = self.watchers.by_topic.lock().unwrap();
        // Under the lock, so that of two that leave together the second sees the first gone.
        self.changes = watch::channel(()).1;
        if by_topic.get(&self.topic).is_some_and(watch::Sender::is_closed) {
            by_topic.remove(&self.topic);
        }
    }
}
