//! Running an arena for real: several nodes, outages, copies, and what an operator watches.

mod copies;
mod outages;
mod sharing;
mod takeover;
mod watching;

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tempfile::TempDir;
use tokio::sync::watch;

use crate::authors::Owned;
use crate::mock::{Call, Mock};
use crate::site::{Site, eventually, text};

const KEYS: [&str; 2] = ["secret.key", "operator.token"];
/// For a server that leaves all games to workers.
const NO_GAMES: &str = "--games-at-once=0";

/// A data folder with these of a site's files.
fn folder_with(site: &Site, files: &[&str]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for file in files {
        std::fs::copy(site.data.path().join(file), folder.path().join(file)).unwrap();
    }
    folder
}

impl Site {
    /// Another node on this one's database, with its flags unless `first` has the same.
    fn try_node(&self, files: &[&str], first: &[&str]) -> Result<Site, String> {
        let name = |flag: &str| flag.split('=').next().unwrap().to_owned();
        let kept = self.flags.iter().filter(|flag| {
            *flag != NO_GAMES && first.iter().all(|given| name(given) != name(flag))
        });
        let flags = first.iter().map(ToString::to_string).chain(kept.cloned()).collect();
        Site::start_in(folder_with(self, files), flags)
    }

    pub fn another_server(&self, flags: &[&str]) -> Site {
        self.try_node(&KEYS, flags).unwrap()
    }

    pub fn worker(&self, flags: &[&str]) -> Site {
        self.try_node(&KEYS[..1], &[&["worker"], flags].concat()).unwrap()
    }

    fn database(&self) -> Option<&str> {
        self.flags.iter().find_map(|flag| flag.strip_prefix("--database="))
    }

    async fn connect(&self) -> PgConnection {
        PgConnection::connect(self.database().unwrap()).await.unwrap()
    }

    /// The sum of the series that begin so.
    async fn metric(&self, name: &str) -> f64 {
        let page = self.page("/metrics").await.1;
        let series = page.lines().filter(|line| line.starts_with(&format!("outflank_{name}")));
        series.map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap()).sum()
    }

    async fn until_metric(&self, name: &str, value: u32) {
        eventually(name, async || (self.metric(name).await == f64::from(value)).then_some(())).await
    }

    /// Starts a game in which the agent, to move first, is on the clock. Gives its path.
    async fn challenge(&self, agent: &str) -> String {
        self.sit(agent, "second").await.path
    }
}

/// Every table's rows, as JSON with its flags as numbers, which is how SQLite keeps them.
type Contents = BTreeMap<String, Vec<Value>>;

fn rows(texts: Vec<String>) -> Vec<Value> {
    let plain = |text: String| {
        let mut row: BTreeMap<String, Value> = serde_json::from_str(&text).unwrap();
        for value in row.values_mut() {
            *value = value.as_bool().map_or(value.clone(), |flag| json!(u8::from(flag)));
        }
        json!(row)
    };
    let mut rows: Vec<Value> = texts.into_iter().map(plain).collect();
    rows.sort_by_cached_key(Value::to_string);
    rows
}

async fn postgres_contents(connection: &mut PgConnection) -> Contents {
    let tables = "SELECT CAST(tablename AS TEXT) FROM pg_tables
                  WHERE schemaname = 'public' AND tablename <> '_sqlx_migrations'";
    let mut contents = Contents::new();
    for table in sqlx::query_scalar(tables).fetch_all(&mut *connection).await.unwrap() {
        let all =
            AssertSqlSafe(format!("SELECT CAST(to_json(every) AS TEXT) FROM {table} AS every"));
        contents.insert(
            table,
            rows(sqlx::query_scalar(all).fetch_all(&mut *connection).await.unwrap()),
        );
    }
    contents
}

/// A mock that keeps the calls for moves waiting while it is shut.
struct Gate {
    mock: Mock,
    state: Arc<watch::Sender<Passage>>,
}

#[derive(Clone, Copy, Default)]
struct Passage {
    shut: bool,
    /// The calls that have come since it was shut.
    held: usize,
    /// Whether they get nonsense when it opens.
    spoiled: bool,
}

impl Gate {
    async fn new<R: IntoResponse + 'static>(answer: fn(Call) -> R) -> Gate {
        let state = Arc::new(watch::Sender::new(Passage::default()));
        let shared = state.clone();
        let mock = Mock::slow(move |call| Gate::pass(shared.clone(), call, answer));
        Gate { mock: mock.await, state }
    }

    async fn pass<R: IntoResponse>(
        state: Arc<watch::Sender<Passage>>,
        call: Call,
        answer: fn(Call) -> R,
    ) -> Response {
        if !call.body.is_empty() && state.borrow().shut {
            state.send_modify(|state| state.held += 1);
            if state.subscribe().wait_for(|state| !state.shut).await.unwrap().spoiled {
                return axum::http::StatusCode::UNAUTHORIZED.into_response();
            }
        }
        answer(call).into_response()
    }

    fn shut(&self) {
        self.state.send_replace(Passage { shut: true, ..Passage::default() });
    }

    fn open(&self, spoiled: bool) {
        self.state.send_modify(|state| (state.shut, state.spoiled) = (false, spoiled));
    }

    fn held(&self) -> usize {
        self.state.borrow().held
    }

    async fn until_held(&self, calls: usize) {
        eventually("calls at the gate", async || (self.held() >= calls).then_some(())).await
    }

    /// A webhook behind a gate, through its check and its placement.
    async fn webhook(site: &Site, mut draft: Value) -> (Owned, Gate) {
        let gate = Gate::new(crate::mock::webhook).await;
        (draft["kind"], draft["url"]) = (json!("webhook"), json!(gate.mock.url));
        let agent = site.enter("Gated", draft).await;
        agent.pass_check(site).await;
        site.until(&agent.path, |card| card["standing"]["opponents"].as_u64() > Some(0)).await;
        site.until_metric("games{", 0).await;
        (agent, gate)
    }
}

/// The states that a stream brings of one topic.
struct Events(reqwest::Response, String);

impl Events {
    async fn of(site: &Site, topic: &str) -> Events {
        let request = site.request(reqwest::Method::GET, &format!("/events?topics={topic}"));
        Events(request.send().await.unwrap(), String::new())
    }

    /// `None` once the stream has ended in good order.
    async fn next(&mut self) -> Option<Value> {
        loop {
            while let Some(end) = self.1.find('\n') {
                let line: String = self.1.drain(..=end).collect();
                if let Some(json) = line.strip_prefix("data: ") {
                    return Some(serde_json::from_str(json).unwrap());
                }
            }
            self.1 += std::str::from_utf8(&self.0.chunk().await.unwrap()?).unwrap();
        }
    }

    async fn until(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        let found = async {
            loop {
                if let Some(state) = Some(self.next().await.unwrap()).filter(&wanted) {
                    return state;
                }
            }
        };
        tokio::time::timeout(std::time::Duration::from_secs(120), found).await.expect("an event")
    }
}

fn path_of(game: &Value) -> String {
    format!("/games/{}", text(game))
}
