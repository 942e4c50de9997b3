//! What this node counts for Prometheus.

use std::time::Duration;

use model::{AgentKind, GameId, GameKind, Purpose, Verdict};
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::store::{record, sql};
use crate::{Arena, Error, Result, now};

type Labels<const N: usize> = [(&'static str, String); N];
type Timings<const N: usize> = Family<Labels<N>, Histogram, fn() -> Histogram>;

pub(crate) struct Measures {
    games_ended: Family<Labels<3>, Counter>,
    answers: Timings<1>,
    pub storing: Histogram,
    requests: Timings<2>,
    pub nodes_lost: Counter,
}

/// From a millisecond to four minutes.
fn timing() -> Histogram {
    Histogram::new(exponential_buckets(0.001, 4.0, 10))
}

impl Default for Measures {
    fn default() -> Measures {
        Measures {
            games_ended: Family::default(),
            answers: Family::new_with_constructor(timing),
            storing: Histogram::new(exponential_buckets(0.0005, 2.0, 14)),
            requests: Family::new_with_constructor(timing),
            nodes_lost: Counter::default(),
        }
    }
}

impl Measures {
    /// A void game has no verdict.
    pub fn game_ended(
        &self,
        id: &GameId,
        game: GameKind,
        purpose: Purpose,
        verdict: Option<Verdict>,
    ) {
        let verdict = verdict.map_or("void".into(), |verdict| verdict.to_string());
        tracing::info!(%id, %game, %purpose, verdict, "a game has ended");
        let labels =
            [("game", game.to_string()), ("purpose", purpose.to_string()), ("verdict", verdict)];
        self.games_ended.get_or_create(&labels).inc();
    }

    pub fn answered(&self, kind: AgentKind, time: Duration) {
        self.answers.get_or_create(&[("kind", kind.to_string())]).observe(time.as_secs_f64());
    }
}

record! {
    struct Depth { waiting: i64, playing: i64, oldest: Option<i64>, on_clock: i64 }
}

fn gauge(value: i64) -> Gauge {
    let gauge = Gauge::default();
    gauge.set(value);
    gauge
}

fn gauges<const N: usize>(
    label: &'static str,
    values: [(&str, i64); N],
) -> Family<Labels<1>, Gauge> {
    let family = Family::<_, Gauge>::default();
    for (name, value) in values {
        family.get_or_create(&[(label, name.to_owned())]).set(value);
    }
    family
}

impl Arena {
    /// `route` is a pattern of ours, never a stranger's words.
    pub fn note_request(&self, route: &str, status: u16, time: Duration) {
        let labels = [("route", route.to_owned()), ("status", status.to_string())];
        self.measures.requests.get_or_create(&labels).observe(time.as_secs_f64());
    }

    /// In the OpenMetrics text format. Without the database, only what this node knows itself.
    pub async fn metrics(&self) -> Result<String> {
        let (mut page, counted) = (Registry::with_prefix("outflank"), &self.measures);
        let depth = sql!(
            "SELECT COUNT(*) - COUNT(lease_owner) AS waiting, COUNT(lease_owner) AS playing,
                 MIN(created_at) FILTER (WHERE status = 'queued') AS oldest,
                 (SELECT COUNT(*) FROM games WHERE deadline IS NOT NULL) AS on_clock
             FROM games WHERE queue_at IS NOT NULL"
        );
        let depth = tokio::time::timeout(crate::PROBE, depth.one(&self.store)).await;
        let depth: Option<Depth> = depth.ok().and_then(Result::ok);
        page.register(
            "database_up",
            "Whether the database answered",
            gauge(depth.is_some().into()),
        );
        if let Some(Depth { waiting, playing, oldest, on_clock }) = depth {
            let states = [("waiting", waiting), ("playing", playing), ("on_clock", on_clock)];
            page.register("games", "Unfinished games in the whole arena", gauges("state", states));
            let age = oldest.map_or(0, |oldest| (now() - oldest) / 1000);
            page.register(
                "queue_age_seconds",
                "How long the oldest game has waited to begin",
                gauge(age),
            );
        }
        let nodes = self.nodes.all();
        let count = |serves| {
            nodes.iter().filter(|node| node.serves == serves && !node.is_silent()).count() as i64
        };
        let servers = if self.store.is_shared() { count(true) } else { 1 };
        let roles = [("server", servers), ("worker", count(false))];
        page.register("nodes", "Nodes whose heartbeat is fresh", gauges("role", roles));
        page.register(
            "nodes_lost",
            "Silent nodes that this one removed",
            counted.nodes_lost.clone(),
        );
        let here = gauge(self.queue.runners.len() as i64);
        page.register("games_here", "Games that this node is playing", here);
        page.register("games_ended", "Games that ended on this node", counted.games_ended.clone());
        page.register("move_seconds", "An agent's time for a move", counted.answers.clone());
        page.register(
            "move_store_seconds",
            "The time to store an agent's move",
            counted.storing.clone(),
        );
        page.register("request_seconds", "The time until a reply begins", counted.requests.clone());
        let mut text = String::new();
        encode(&mut text, &page).map_err(Error::internal)?;
        Ok(text)
    }
}
