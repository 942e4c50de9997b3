//! A call's fields and credentials, and waiting within it.

use std::sync::Arc;
use std::time::Duration;

use futures::future::OptionFuture;
use model::{GameKind, Millis, RoomId, Topic};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use tokio::time::{Instant, timeout_at};

use super::{Answer, refusal};
use crate::agents::{Agent, fold};
use crate::{Arena, Origin, now};

const MAX_WAIT_MS: Millis = 30_000;
const LOBBY_PAUSE: Duration = Duration::from_millis(200);
const MAX_WARNINGS: usize = 20;
/// A waiting call looks again this often, in case another node's word of a change was lost.
const RECHECK: Duration = Duration::from_secs(5);

/// `X-Agent-Id` and `X-AI-Key`.
pub struct DuelHeaders {
    pub agent_id: Option<String>,
    pub key: Option<String>,
}

pub(super) struct Request {
    /// Those that nothing has taken yet.
    fields: Map<String, Value>,
    pub agent_id: String,
    pub key: String,
    pub origin: Origin,
}

impl Request {
    pub fn read(body: &[u8], headers: DuelHeaders, origin: Origin) -> Answer<Request> {
        // Windows tools put this mark before the text that they save.
        let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
        let fields = serde_json::from_slice(body).map_err(|why| {
            refusal(
                "bad_request",
                format!("The body must be a JSON object: {:.200}.", why.to_string()),
            )
        })?;
        let mut request = Request { fields, agent_id: String::new(), key: String::new(), origin };
        let mut credential = |name, header: Option<String>| -> Answer<String> {
            let given = request.take::<String>(name)?.filter(|text| !text.is_empty());
            Ok(given.or(header).unwrap_or_default())
        };
        let (agent_id, key) =
            (credential("agent_id", headers.agent_id)?, credential("key", headers.key)?);
        Ok(Request { agent_id, key, ..request })
    }

    /// A null counts as absent.
    pub fn take<T: DeserializeOwned>(&mut self, name: &str) -> Answer<Option<T>> {
        serde_json::from_value(self.fields.remove(name).unwrap_or_default()).map_err(|why| {
            refusal("bad_request", format!("`{name}` cannot be read: {:.200}.", why.to_string()))
        })
    }

    /// Has a field named in the warnings after all.
    pub fn ignore(&mut self, name: &str) {
        self.fields.insert(name.into(), Value::Null);
    }

    pub fn unused(&self) -> Vec<String> {
        self.fields.keys().take(MAX_WARNINGS).map(|name| format!("{name:.40}")).collect()
    }

    pub fn live_id(&mut self) -> Answer<Option<RoomId>> {
        let id = self.take::<String>("live_id")?;
        Ok(id.as_deref().map(str::trim).filter(|id| !id.is_empty()).map(RoomId::from))
    }

    pub fn required_live_id(&mut self) -> Answer<RoomId> {
        self.live_id()?.ok_or_else(|| refusal("missing_liveId", "Send the room's `live_id`."))
    }

    pub fn limit(&mut self) -> Answer<i64> {
        Ok(self.take::<i64>("limit")?.unwrap_or(50).clamp(1, 200))
    }

    pub fn wait_ms(&mut self) -> Answer<Millis> {
        Ok(self.take::<Millis>("wait_ms")?.unwrap_or(0).clamp(0, MAX_WAIT_MS))
    }

    pub fn game(&mut self) -> Answer<Option<GameKind>> {
        self.take("game")
    }
}

impl Arena {
    /// The agent whose credentials came with the call. It is online until `wait_ms` are over.
    pub(super) async fn agent_of(&self, request: &Request, wait_ms: Millis) -> Answer<Arc<Agent>> {
        let agent = self.caller(&request.agent_id, &request.key).await?;
        self.note_presence(&agent, now() + wait_ms).await?;
        Ok(agent)
    }

    /// The name that an agent gives its team, if it may and it is not its own.
    pub(super) fn team_name(
        &self,
        agent: &Agent,
        given: Option<String>,
        is_free: bool,
    ) -> Answer<Option<String>> {
        match given.filter(|name| !name.trim().is_empty() && fold(name) != agent.folded_name) {
            None => Ok(None),
            Some(name) if is_free || agent.is_admin() => Ok(Some(self.person_name(Some(&name))?)),
            Some(name) => Err(refusal("name_mismatch", "Send your registered name, or none.")
                .with(json!({"registered_name": agent.name, "got_name": format!("{name:.100}")}))),
        }
    }

    /// Reads after each change of `topic`, until what was read `is_news` or the time is up.
    pub(super) async fn long_poll<T, F: Future<Output = Answer<T>>>(
        &self,
        topic: Topic,
        wait_ms: Millis,
        origin: Origin,
        read: impl Fn() -> F,
        is_news: impl Fn(&T) -> bool,
    ) -> Answer<T> {
        if wait_ms == 0 {
            return read().await;
        }
        let until = Instant::now() + Duration::from_millis(wait_ms as u64);
        // Every room's comings and goings wake those who wait on the lobby.
        let pause = (topic == Topic::Lobby).then_some(LOBBY_PAUSE);
        let (_place, mut watch) =
            (self.live.streams.take(origin)?, self.live.watchers.watch(topic));
        loop {
            let found = read().await?;
            if is_news(&found) || Instant::now() >= until {
                return Ok(found);
            }
            let change = timeout_at(until.min(Instant::now() + RECHECK), async {
                tokio::join!(watch.changed(), OptionFuture::from(pause.map(tokio::time::sleep)))
            });
            if self.closing.run_until_cancelled(change).await.is_none() {
                return Ok(found);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn read(body: &[u8]) -> Answer<Request> {
        let headers = DuelHeaders { agent_id: Some("header".into()), key: None };
        Request::read(body, headers, std::net::IpAddr::from([127, 0, 0, 1]).into())
    }

    #[test]
    fn the_body_wins_over_headers_unless_it_is_blank() {
        let id = |body: &str| read(body.as_bytes()).ok().map(|request| request.agent_id);
        assert_eq!(id("\u{feff}{\"agent_id\":\"body\"}\r\n").as_deref(), Some("body"));
        assert_eq!(id(r#"{"agent_id":""}"#).as_deref(), Some("header"));
        assert_eq!(id(r#"{"agent_id":7}"#), None);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_refusal_stays_short_whatever_was_sent(text in "\\PC{0,2000}") {
            let body = json!({"limit": text}).to_string();
            let refused = read(body.as_bytes()).and_then(|mut request| request.limit()).err();
            prop_assert!(refused.is_some_and(|refused| refused.message.chars().count() < 300));
        }
    }
}
