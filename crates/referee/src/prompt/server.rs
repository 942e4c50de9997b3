use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde_json::Value;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::Instant;

use super::chat;
use crate::net::{Failure, Meter, Patience};
use crate::text::Reply;
use crate::{Endpoint, Fault};

/// Ollama unloads a model after five idle minutes.
const WARM_FOR: Duration = Duration::from_secs(4 * 60);
const LOAD_LIMIT: Duration = Duration::from_secs(5 * 60);
const LIST_LIMIT: Duration = Duration::from_secs(5);

/// llama.cpp answers 503 for as long as it loads.
const LOADING: Patience = Patience {
    retries: |response| if response.status == 503 { 40 } else { chat::retries(response) },
    ..chat::PATIENCE
};

/// An OpenAI-compatible server. Clones of a house server share its slots.
#[derive(Clone, Debug)]
pub struct ModelServer {
    pub(super) endpoint: Endpoint,
    house: Option<Arc<House>>,
}

#[derive(Debug)]
struct House {
    slots: Semaphore,
    /// The model that answered last, and when. Another may have pushed any other out of memory.
    warm: Mutex<Option<(String, Instant)>>,
}

/// The models that a server offers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Models(pub Vec<String>);

impl Models {
    /// Ollama lists `llama3.2` as `llama3.2:latest`.
    pub fn has(&self, model: &str) -> bool {
        self.0.iter().any(|id| id == model || id.strip_suffix(":latest") == Some(model))
    }
}

impl ModelServer {
    /// The agent's owner's own server: whatever goes wrong with it loses the game. The address
    /// comes from [`Address::of_model_server`](crate::Address::of_model_server).
    pub fn own(endpoint: Endpoint) -> ModelServer {
        ModelServer { endpoint, house: None }
    }

    /// The operator's server, which is asked for at most `slots` moves at once. Its outages void
    /// the game, and neither queueing for it nor loading a model is an agent's time.
    pub fn house(endpoint: Endpoint, slots: usize) -> ModelServer {
        let house = House { slots: Semaphore::new(slots.max(1)), warm: Mutex::default() };
        ModelServer { endpoint, house: Some(Arc::new(house)) }
    }

    /// Asks the server which models it has, for five seconds at most.
    pub async fn models(&self) -> Result<Models, Fault> {
        self.list().await.map_err(|failure| self.outage(failure))
    }

    async fn list(&self) -> Result<Models, Failure> {
        let (url, at_once) =
            (self.endpoint.url(&["models"]), Patience { retries: |_| 0, ..chat::PATIENCE });
        let text = Meter::new(LIST_LIMIT).call(&self.endpoint, &url, None, at_once).await?;
        let body: Value = serde_json::from_str(&text).unwrap_or_default();
        // It is null from an Ollama without models.
        let listed = body.get("data").ok_or(Failure::Malformed(text))?.as_array();
        let ids = listed.into_iter().flatten().filter_map(|model| model["id"].as_str());
        Ok(Models(ids.map(String::from).collect()))
    }

    pub(super) async fn slot(&self) -> Option<SemaphorePermit<'_>> {
        self.house.as_ref()?.slots.acquire().await.ok()
    }

    /// Has a house model that may be unloaded answer `ping`, off the clock.
    pub(super) async fn load(
        &self,
        model: &str,
        ping: impl FnOnce() -> Value,
        meter: &mut Meter,
    ) -> Result<(), Fault> {
        if self.house.as_ref().is_none_or(|house| house.is_warm(model)) {
            return Ok(());
        }
        let mut loading = Meter::new(LOAD_LIMIT);
        let loaded = self.chat(&ping(), LOADING, &mut loading).await;
        meter.calls += loading.calls;
        match loaded {
            Ok(reply) => meter.tokens += u64::from(reply.tokens.unwrap_or(0)),
            // Some models refuse so small a cap, which shows that they are there.
            Err(failure) if is_bad_request(&failure) => {}
            Err(failure) => return Err(self.outage(failure)),
        }
        Ok(())
    }

    pub(super) async fn complete(
        &self,
        model: &str,
        body: &Value,
        meter: &mut Meter,
    ) -> Result<Reply, Fault> {
        let patience = Patience { charged: self.house.is_none(), ..chat::PATIENCE };
        let completed = self.chat(body, patience, meter).await;
        let Some(house) = &self.house else {
            return completed.map_err(|failure| self.owners_fault(failure));
        };
        *house.warm.lock().unwrap_or_else(PoisonError::into_inner) =
            completed.is_ok().then(|| (model.to_owned(), Instant::now()));
        match completed {
            Ok(reply) => Ok(reply),
            // A model that thinks too long loses, but not one whose server hangs.
            Err(late @ Failure::Late(_)) => Err(match self.list().await {
                Ok(_) | Err(Failure::Status(_) | Failure::Malformed(_)) => self.owners_fault(late),
                Err(failure) => self.outage(failure),
            }),
            Err(failure) if is_bad_request(&failure) => Err(self.owners_fault(failure)),
            Err(failure) => Err(self.outage(failure)),
        }
    }

    async fn chat(
        &self,
        body: &Value,
        patience: Patience,
        meter: &mut Meter,
    ) -> Result<Reply, Failure> {
        let url = self.endpoint.url(&["chat", "completions"]);
        chat::reply(meter.call(&self.endpoint, &url, Some(&body.to_string()), patience).await?)
    }

    fn owners_fault(&self, failure: Failure) -> Fault {
        let plainer = match &failure {
            Failure::Status(response) if chat::is_overlong(response) => {
                Some("The prompt and the reply's token limit do not fit in the model's context.")
            }
            Failure::Status(response) if chat::is_unpaid(response) => {
                Some("The model server says that the key has no credit left.")
            }
            Failure::Status(response) if response.status == 404 => Some(
                "The model server answered with HTTP status 404. Check the model's name and the address.",
            ),
            Failure::Status(response) if response.status == 400 => Some(
                "The model server refused the request with HTTP status 400. Check the model's name and the token limit, or turn the schema off.",
            ),
            _ => None,
        };
        plainer
            .into_iter()
            .fold(self.endpoint.agents_fault("The model server", failure), Fault::saying)
    }

    fn outage(&self, failure: Failure) -> Fault {
        match self.house {
            Some(_) => self.endpoint.arenas_fault("The arena's model server", failure),
            None => self.owners_fault(failure),
        }
    }
}

impl House {
    fn is_warm(&self, model: &str) -> bool {
        let warm = self.warm.lock().unwrap_or_else(PoisonError::into_inner);
        warm.as_ref().is_some_and(|(last, at)| last == model && at.elapsed() < WARM_FOR)
    }
}

/// Whether the prompt or its settings are to blame, rather than the server.
fn is_bad_request(failure: &Failure) -> bool {
    match failure {
        Failure::Status(response) => {
            matches!(response.status.as_u16(), 400 | 413 | 422) || chat::is_overlong(response)
        }
        other => matches!(other, Failure::TooLarge),
    }
}
