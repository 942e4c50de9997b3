//! Carries news between nodes by `NOTIFY` and `LISTEN`. A notification is the sender's name, and
//! then a line of JSON for each piece.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use model::{AgentId, GameKind};
use sqlx::postgres::PgListener;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::News;
use crate::store::Postgres;
use crate::{Arena, Error, Result, Role};

/// PostgreSQL takes 8,000 bytes, and one piece of news is far shorter than the difference.
const FULL: usize = 7000;
const RETRY: Duration = Duration::from_millis(500);
/// How long a change to an agent waits for the other servers to have it.
const RECEIPT: Duration = Duration::from_secs(1);

/// By ticket, a permit for each server that has sent it back.
#[derive(Default)]
pub(super) struct Receipts(Mutex<HashMap<u64, (Instant, Arc<Semaphore>)>>);

fn notifications(sender: &str, news: &[News]) -> Vec<String> {
    let mut texts: Vec<String> = Vec::new();
    for piece in news {
        let line = serde_json::to_string(piece).expect("news has only string keys");
        match texts.last_mut().filter(|text| text.len() < FULL) {
            Some(text) => text.extend(["\n", &line]),
            None => texts.push(format!("{sender}\n{line}")),
        }
    }
    texts
}

impl Arena {
    pub(super) async fn keep_telling(self) {
        let Some(postgres) = self.store.shared() else { return };
        loop {
            self.nodes.outbox.filled().await;
            let started = Instant::now();
            if let Err(error) = self.tell(postgres).await {
                tracing::debug!(%error, "cannot tell the other nodes");
                self.nodes.outbox.say(|| News::CatchUp);
                sleep(RETRY).await;
            }
            // Every notification wakes every node, so a busy one gathers its news for a moment.
            sleep(started.elapsed().min(Duration::from_millis(5))).await;
        }
    }

    pub(super) async fn tell(&self, postgres: &Postgres) -> Result<()> {
        for text in notifications(&self.queue.node, &self.nodes.outbox.take()) {
            let told = timeout(self.settings.lease, postgres.notify(&text)).await;
            told.map_err(Error::internal)??;
        }
        Ok(())
    }

    /// Returns once the other servers know, so that the caller's next request may go to any.
    pub(crate) async fn tell_of_agent(&self, id: &AgentId) {
        let (ticket, returned) = (rand::random(), Arc::new(Semaphore::new(0)));
        {
            let mut receipts = self.nodes.receipts.0.lock().unwrap();
            receipts.retain(|_, (sent, _)| sent.elapsed() < RECEIPT);
            receipts.insert(ticket, (Instant::now(), returned.clone()));
        }
        self.nodes.outbox.say(|| News::Agent { id: id.clone(), ticket });
        let nodes = self.nodes.all();
        let servers = nodes
            .iter()
            .filter(|node| node.serves && node.name != self.queue.node && !node.is_silent());
        let _ = timeout(RECEIPT, returned.acquire_many(servers.count() as u32)).await;
    }

    pub(super) async fn keep_listening(self, mut listener: PgListener) {
        let Some(postgres) = self.store.shared() else { return };
        loop {
            // Our own heartbeats come back to us, so silence means a dead connection.
            while let Ok(Ok(Some(heard))) = timeout(self.settings.lease, listener.try_recv()).await
            {
                let mut lines = heard.payload().lines();
                if lines.next() != Some(&self.queue.node) {
                    lines
                        .filter_map(|line| serde_json::from_str(line).ok())
                        .for_each(|news| self.hear(news));
                }
            }
            tracing::warn!("lost the connection to the database");
            postgres.reconnect();
            listener = loop {
                match postgres.listen().await {
                    Ok(listener) => break listener,
                    Err(_) => sleep(RETRY).await,
                }
            };
            tracing::warn!("connected to the database again");
            self.nodes.reconnected.notify_waiters();
            self.nodes.beat_soon.notify_one();
            self.everyone_catch_up();
        }
    }

    fn hear(&self, news: News) {
        let serves = self.settings.role == Role::Server;
        match news {
            News::Topic(topic) => self.live.touch_here(&topic),
            News::Agent { id, ticket } => {
                let arena = self.clone();
                self.spawn(async move {
                    match arena.take_up_agent(&id).await {
                        Ok(()) if serves => arena.nodes.outbox.say(|| News::Receipt(ticket)),
                        Ok(()) => {}
                        Err(_) => arena.nodes.behind.notify_one(),
                    }
                });
            }
            News::Receipt(ticket) => {
                if let Some((_, returned)) = self.nodes.receipts.0.lock().unwrap().get(&ticket) {
                    returned.add_permits(1);
                }
            }
            News::Ladder(game) => self.ladders.refit_here(game),
            News::Queue { people: true } => self.queue.people.wake.here.notify_one(),
            News::Queue { people: false } => self.queue.agents.wake.here.notify_one(),
            News::Donation(agent) => self.donation_judged(&agent),
            News::Spent(spending) if serves => self.ledger.add(spending),
            News::Nodes => self.nodes.beat_soon.notify_one(),
            News::CatchUp => self.nodes.behind.notify_one(),
            News::Spent(_) | News::Beat => {}
        }
    }

    pub(crate) fn everyone_catch_up(&self) {
        self.nodes.outbox.say(|| News::CatchUp);
        self.nodes.behind.notify_one();
    }

    /// Does all that missed news might have called for.
    pub(super) async fn keep_up(self) {
        loop {
            self.nodes.behind.notified().await;
            if self.load_roster(None).await.is_err() {
                self.nodes.behind.notify_one();
            }
            self.live.touch_all(|_| true);
            self.live.watchers.missed.store(true, std::sync::atomic::Ordering::Relaxed);
            GameKind::ALL.iter().for_each(|&game| self.ladders.refit_here(game));
            self.ladders.to_place.notify_one();
            self.queue.people.wake.here.notify_one();
            self.queue.agents.wake.here.notify_one();
            self.ledger.tell_all();
            sleep(RETRY).await;
        }
    }
}

#[cfg(test)]
mod tests {
    use model::Topic;

    use super::*;

    #[test]
    fn much_news_is_cut_into_notifications_that_fit() {
        let game = |number: u32| News::Topic(Topic::Game(format!("{number:064}").as_str().into()));
        let news: Vec<News> = (0..1000).map(game).collect();
        let texts = notifications("node", &news);
        assert!(texts.iter().all(|text| text.len() < 8000 && text.starts_with("node\n")));
        let lines = texts.iter().flat_map(|text| text.lines().skip(1));
        assert!(lines.map(|line| serde_json::from_str::<News>(line).unwrap()).eq(news));
    }
}
