//! Calls to an arena's Duel API, repeated until the arena answers. Only calls that are safe to
//! repeat may be made here.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, anyhow};
use backon::{ExponentialBuilder, Retryable};
use referee::{Address, Client};
use reqwest::StatusCode;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// How long the arena may hold a call that waits for news. Proxies often allow 30 seconds.
pub const WAIT_MS: u64 = 20_000;
/// After this a connection is taken to be dead.
const PATIENCE: Duration = Duration::from_millis(WAIT_MS + 10_000);

pub struct Line {
    client: reqwest::Client,
    /// The arena's front page.
    pub site: String,
    endpoint: url::Url,
    credentials: Value,
    is_down: AtomicBool,
}

/// The arena's own no.
#[derive(Debug, Deserialize, thiserror::Error)]
#[error("{message} ({reason})")]
pub struct Refusal {
    pub reason: String,
    #[serde(default)]
    message: String,
}

enum Failure {
    Passing(String),
    Final(anyhow::Error),
}

/// The reason of an error that is a refusal.
pub fn reason(error: &anyhow::Error) -> &str {
    error.downcast_ref().map_or("", |refusal: &Refusal| &refusal.reason)
}

impl Line {
    /// `address` is the arena's front page or its Duel API.
    pub fn new(address: &Address, agent: &str, key: &str) -> anyhow::Result<Line> {
        let root = |path: &str| path.trim_end_matches('/').trim_end_matches("/api/ai").to_owned();
        let mut endpoint: url::Url = address.as_str().parse()?;
        endpoint.set_path(&(root(endpoint.path()) + "/api/ai"));
        Ok(Line {
            client: Client::plain().context("cannot set up HTTPS")?,
            site: root(&address.to_string()),
            endpoint,
            credentials: json!({"agent_id": agent.trim(), "key": key.trim()}),
            is_down: AtomicBool::new(false),
        })
    }

    /// A call with the agent's own credentials.
    pub async fn call_as_agent<T: DeserializeOwned>(&self, mut body: Value) -> anyhow::Result<T> {
        for field in ["agent_id", "key"] {
            body[field] = self.credentials[field].clone();
        }
        self.call(body).await
    }

    pub async fn call<T: DeserializeOwned>(&self, body: Value) -> anyhow::Result<T> {
        let pauses = ExponentialBuilder::new()
            .with_min_delay(Duration::from_millis(100))
            .with_max_delay(Duration::from_secs(3))
            .with_jitter()
            .without_max_times();
        let answered = (|| self.try_once(&body))
            .retry(pauses)
            .when(|failure| matches!(failure, Failure::Passing(_)))
            .notify(|failure, _| {
                if let Failure::Passing(why) = failure
                    && !self.is_down.swap(true, Ordering::Relaxed)
                {
                    eprintln!("{}: {why}. Trying again.", self.site);
                }
            })
            .await;
        let reply = answered.map_err(|failure| match failure {
            Failure::Passing(why) => anyhow!(why),
            Failure::Final(error) => error,
        })?;
        if self.is_down.swap(false, Ordering::Relaxed) {
            eprintln!("{} answers again.", self.site);
        }
        serde_json::from_value(reply).context("the arena's reply cannot be read")
    }

    async fn try_once(&self, body: &Value) -> Result<Value, Failure> {
        let lost = |error: reqwest::Error| {
            Failure::Passing(anyhow!(error.without_url()).root_cause().to_string())
        };
        let request = self.client.post(self.endpoint.clone()).timeout(PATIENCE).json(body);
        let response = request.send().await.map_err(lost)?;
        let status = response.status();
        if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS {
            return Err(Failure::Passing(format!("HTTP status {status}")));
        }
        let reply: Value =
            serde_json::from_slice(&response.bytes().await.map_err(lost)?).unwrap_or_default();
        if reply["ok"] == true {
            return Ok(reply);
        }
        Err(match Refusal::deserialize(reply) {
            Ok(refusal) if refusal.reason == "busy" => Failure::Passing(refusal.to_string()),
            Ok(refusal) => Failure::Final(refusal.into()),
            Err(_) => {
                Failure::Final(anyhow!("{} has no Duel API: HTTP status {status}", self.site))
            }
        })
    }
}
