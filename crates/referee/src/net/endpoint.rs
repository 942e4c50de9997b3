use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use model::Exchange;
use percent_encoding::percent_decode_str;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderValue};
use reqwest::{Method, Request};
use url::Url;

use super::{Address, Client, Failure, Meter, Patience, Response, Secret};
use crate::{Fault, Void};

/// An address, its key, and the client that may call it.
#[derive(Clone)]
pub struct Endpoint {
    client: Client,
    /// Without user and password, which travel in `authorization`.
    address: Address,
    authorization: Option<HeaderValue>,
    /// What a peer could echo and no stored text may hold, longest first.
    secrets: Arc<[String]>,
}

impl Endpoint {
    /// A user and password in the address are sent as basic authentication, unless there is a key.
    pub fn new(client: &Client, Address(mut url): Address, key: Option<Secret>) -> Endpoint {
        let decoded = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let (user, password) = (decoded(url.username()), url.password().map(decoded));
        let basic = (!user.is_empty() || password.is_some()).then(|| {
            BASE64_STANDARD.encode(format!("{user}:{}", password.as_deref().unwrap_or_default()))
        });
        url.set_username("").and(url.set_password(None)).expect("a web address has a host");

        let bearer = key.as_ref().map(|Secret(key)| format!("Bearer {key}"));
        let authorization =
            bearer.or(basic.as_ref().map(|basic| format!("Basic {basic}"))).map(|text| {
                let mut value = HeaderValue::try_from(text).expect("keys and base64 are ASCII");
                value.set_sensitive(true);
                value
            });

        let mut secrets = vec![password.unwrap_or(user)];
        secrets.extend(basic.into_iter().chain(url.query().map(String::from)));
        secrets.extend(url.query_pairs().map(|(_, value)| value.into_owned()));
        if let Some(Secret(key)) = key {
            // As it is, and as it looks inside a JSON string.
            secrets.extend([key.replace('\\', r"\\").replace('"', r#"\""#), key]);
        }
        // Hiding a letter or two would garble every text and thereby show which they are.
        secrets.retain(|secret| secret.len() >= 4);
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        Endpoint {
            client: client.clone(),
            address: Address(url),
            authorization,
            secrets: secrets.into(),
        }
    }

    pub(crate) fn host(&self) -> &str {
        self.address.host()
    }

    /// The address with more segments on its path.
    pub(crate) fn url(&self, segments: &[&str]) -> Url {
        let mut url = self.address.0.clone();
        if !segments.is_empty() {
            url.path_segments_mut()
                .expect("a web address has a path")
                .pop_if_empty()
                .extend(segments);
        }
        url
    }

    /// POSTs `json` to a service that is no player, and gives the body of a successful reply. An
    /// error status is not retried. `peer` starts the message of a failure.
    pub async fn post(&self, peer: &str, json: &str, limit: Duration) -> Result<String, Void> {
        let once = Patience { amend: |_| {}, retries: |_| 0, charged: true };
        let reply = Meter::new(limit).call(self, &self.address.0, Some(json), once).await;
        reply.map_err(|failure| self.void(peer, failure))
    }

    /// POSTs `json`, or GETs if there is none.
    pub(super) async fn send(
        &self,
        url: &Url,
        json: Option<&str>,
        fresh: bool,
    ) -> Result<Response, Failure> {
        let mut request = Request::new(json.map_or(Method::GET, |_| Method::POST), url.clone());
        if let Some(json) = json {
            request
                .headers_mut()
                .insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
            *request.body_mut() = Some(json.to_owned().into());
        }
        if let Some(value) = &self.authorization {
            request.headers_mut().insert(AUTHORIZATION, value.clone());
        }
        self.client.send(request, fresh).await
    }

    /// Makes a text fit for storing and showing, without this endpoint's secrets.
    pub fn scrub(&self, mut text: String) -> String {
        // Storing drops NUL, which would put a secret together again, as in a reply in UTF-16.
        if text.contains('\0') {
            text = text.replace('\0', "");
        }
        for secret in self.secrets.iter() {
            if text.contains(secret) {
                text = text.replace(secret, "[hidden]");
            }
        }
        Exchange::storable(text)
    }

    /// Lays a failure at the agent's door. `peer` starts the message.
    pub(crate) fn agents_fault(&self, peer: &str, failure: Failure) -> Fault {
        Fault::Agent {
            verdict: failure.verdict(),
            message: failure.message(peer),
            detail: failure.detail().map(|detail| self.scrub(detail)),
        }
    }

    /// Lays a failure at the arena's door.
    pub(crate) fn arenas_fault(&self, peer: &str, failure: Failure) -> Fault {
        Fault::Arena(self.void(peer, failure))
    }

    fn void(&self, peer: &str, failure: Failure) -> Void {
        Void {
            message: failure.message(peer),
            detail: failure.detail().map(|detail| self.scrub(detail)),
        }
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Endpoint(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_that_is_echoed_in_utf16_is_hidden() {
        let (address, key) = ("localhost".parse().unwrap(), Secret::parse("sk-1").unwrap());
        let endpoint = Endpoint::new(&Client::trusted().unwrap(), address, key);
        assert_eq!(endpoint.scrub("s\0k\0-\x001\0?\0".into()), "[hidden]?");
    }
}
