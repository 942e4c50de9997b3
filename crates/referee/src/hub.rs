//! Agents that a NEAR AI hub hosts: one call runs the agent, and more read its messages.

use std::fmt;
use std::str::FromStr;

use model::Numbering;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

use crate::net::{Failure, Meter, Patience, RETRIES};
use crate::text::{Adapter, Reply, Request};
use crate::{Endpoint, Fault, Invalid, REPLY_LIMIT, TextSettings};

const PAGE: &str = "100";
const MAX_PAGES: usize = 10;

/// An agent on the operator's hub.
#[derive(Clone, Debug)]
pub struct Hub {
    /// The hub's API, such as `https://api.near.ai/v1`, with the operator's token.
    pub endpoint: Endpoint,
    pub agent: HubAgent,
    pub settings: TextSettings,
}

/// A hub's name for an agent. It prints as `namespace/name/version`.
///
/// ```
/// let agent: referee::HubAgent = "https://app.near.ai/agents/a.near/bot/0.1/run?x=1".parse()?;
/// assert_eq!((agent.to_string().as_str(), agent.namespace()), ("a.near/bot/0.1", "a.near"));
/// # Ok::<(), referee::Invalid>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HubAgent([String; 3]);

impl HubAgent {
    /// Its owner's NEAR account.
    pub fn namespace(&self) -> &str {
        &self.0[0]
    }
}

impl fmt::Display for HubAgent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("/"))
    }
}

impl FromStr for HubAgent {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<HubAgent, Invalid> {
        let path = text.split(['?', '#']).next().unwrap_or_default().trim();
        let (has_scheme, path) =
            path.split_once("://").map_or((false, path), |(_, rest)| (true, rest));
        let parts: Vec<_> = path.trim_matches('/').split('/').collect();
        let id = match parts.as_slice() {
            [_host, "agents" | "embed", id @ ..] if has_scheme || id.len() > 1 => id,
            id if !has_scheme => id,
            _ => &[],
        };
        let id = match *id {
            [namespace, name] => Some([namespace, name, "latest"]),
            [namespace, name, version] | [namespace, name, version, "run" | "source"] => {
                Some([namespace, name, version])
            }
            _ => None,
        };
        let is_part = |part: &&str| {
            (1..=255).contains(&part.len())
                && part.bytes().all(|b| b.is_ascii_alphanumeric() || b"_.-".contains(&b))
        };
        id.filter(|id| id.iter().all(is_part)).map(|id| HubAgent(id.map(String::from))).ok_or_else(|| {
            Invalid("Give the address of the agent's page on the hub, or its id, such as alice.near/othello/latest.".into())
        })
    }
}

#[derive(Deserialize)]
struct Page {
    data: Vec<Value>,
    has_more: bool,
    last_id: Option<String>,
}

/// A hub's being busy is not the agent's time.
const PATIENCE: Patience = Patience {
    amend: |_| {},
    retries: |response| {
        if matches!(response.status.as_u16(), 429 | 502..=504) { RETRIES } else { 0 }
    },
    charged: false,
};

impl Hub {
    /// Hub agents were written for Othello AI wars, so they number rows as it did.
    pub const SETTINGS: TextSettings = TextSettings::new(Numbering::AiWars);

    async fn call<T: DeserializeOwned>(
        &self,
        url: &Url,
        json: Option<&str>,
        meter: &mut Meter,
    ) -> Result<T, Failure> {
        let text = meter.call(&self.endpoint, url, json, PATIENCE).await?;
        serde_json::from_str(&text).map_err(|_| Failure::Malformed(text))
    }

    async fn answers(&self, thread: &str, meter: &mut Meter) -> Result<Vec<String>, Failure> {
        let (mut answers, mut after) = (Vec::new(), None::<String>);
        for _ in 0..MAX_PAGES {
            let mut url = self.endpoint.url(&["threads", thread, "messages"]);
            url.query_pairs_mut()
                .extend_pairs([("order", "asc"), ("limit", PAGE)])
                .extend_pairs(after.map(|id| ("after", id)));
            let page: Page = self.call(&url, None, meter).await?;
            answers.extend(page.data.iter().filter_map(answer));
            after = page.last_id.filter(|id| page.has_more && !id.is_empty());
            if answers.iter().map(String::len).sum::<usize>() > REPLY_LIMIT {
                break;
            } else if after.is_none() {
                return Ok(answers);
            }
        }
        Err(Failure::TooLarge)
    }

    /// The hub is the operator's, so only what the agent itself can cause loses the game.
    fn fault(&self, failure: Failure, running: bool) -> Fault {
        let agents = match &failure {
            Failure::Late(_) | Failure::TooLarge => true,
            Failure::Status(response) if running => match response.status.as_u16() {
                404 | 500 => true,
                // An unreadable token is a 400 too, but one without `detail`.
                400 => response.text.contains("\"detail\""),
                _ => false,
            },
            _ => false,
        };
        match &failure {
            Failure::Status(response) if agents && response.status == 404 => self
                .endpoint
                .agents_fault("The hub", failure)
                .saying("The hub knows no agent of this name and version."),
            Failure::TooLarge => self
                .endpoint
                .agents_fault("The hub agent", failure)
                .saying("The hub agent wrote more than 1 MiB or 1,000 messages."),
            _ if agents => self.endpoint.agents_fault("The hub agent", failure),
            _ => self.endpoint.arenas_fault("The arena's hub", failure),
        }
    }
}

/// The text of a message, unless it is the request, a log or an output file.
fn answer(message: &Value) -> Option<String> {
    let kind = message["metadata"]["message_type"].as_str().unwrap_or_default();
    let is_answer = message["role"] == "assistant"
        && !kind.starts_with("system:")
        && !kind.starts_with("agent:");
    let parts = message["content"].as_array().filter(|_| is_answer)?;
    Some(
        parts
            .iter()
            .filter_map(|part| part["text"]["value"].as_str())
            .collect::<Vec<_>>()
            .join("\n"),
    )
}

impl Adapter for Hub {
    fn settings(&self) -> TextSettings {
        self.settings
    }

    fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    async fn send(&self, json: &str, _: &Request<'_>, meter: &mut Meter) -> Result<Reply, Fault> {
        let run = json!({ "agent_id": self.agent.to_string(), "new_message": json }).to_string();
        let url = self.endpoint.url(&["threads", "runs"]);
        let thread: String =
            self.call(&url, Some(&run), meter).await.map_err(|f| self.fault(f, true))?;
        let answers = self.answers(&thread, meter).await.map_err(|f| self.fault(f, false))?;
        Ok(Reply { answers, ..Reply::default() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_address_gives_the_id() {
        for text in [
            "a.near/bot/latest",
            " a.near/bot \n",
            "https://app.near.ai/agents/a.near/bot/latest",
            "https://app.near.ai/agents/a.near/bot/latest/run?threadId=t/1",
            "https://app.near.ai/agents/a.near/bot/latest/source/",
            "https://app.near.ai/embed/a.near/bot/latest#top",
            "app.near.ai/agents/a.near/bot",
            "http://localhost:3000/agents/a.near/bot/latest",
        ] {
            assert_eq!(
                text.parse::<HubAgent>().unwrap().to_string(),
                "a.near/bot/latest",
                "{text}"
            );
        }
        assert_eq!("a.near/agents/1".parse::<HubAgent>().unwrap().namespace(), "a.near");
        for text in [
            "",
            "bot",
            "a//1",
            "a/b,c/1",
            "a/б/1",
            "a/b/1/2",
            "https://app.near.ai/a/b",
            "https://app.near.ai/agents/a",
        ] {
            assert!(text.parse::<HubAgent>().is_err(), "{text}");
        }
    }
}
