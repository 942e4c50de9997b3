//! Addresses and keys, as people paste them.

use std::fmt;
use std::str::FromStr;

use url::{Host, Url};

use crate::Invalid;

/// An `http` or `https` address. It may hold credentials, so it prints without them.
///
/// ```
/// let address: referee::Address = " me:pw@example.com/play?key=1 ".parse()?;
/// assert_eq!(address.as_str(), "https://me:pw@example.com/play?key=1");
/// assert_eq!(address.to_string(), "https://example.com/play");
/// # Ok::<(), referee::Invalid>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Address(pub(super) Url);

impl Address {
    const MAX_BYTES: usize = 2048;

    /// The whole address, credentials included: for storing, never for showing.
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    pub(crate) fn host(&self) -> &str {
        self.0.host_str().unwrap_or_default()
    }

    /// Reads the base of an OpenAI-compatible API from the server's root, the base itself or the
    /// address of one of its routes.
    pub fn of_model_server(text: &str) -> Result<Address, Invalid> {
        let mut address: Address = text.parse()?;
        let path = address.0.path().trim_end_matches('/');
        let routes = ["/chat/completions", "/completions", "/responses", "/models"];
        let base = match routes.iter().find_map(|route| path.strip_suffix(route)).unwrap_or(path) {
            "" | "/api" | "/v1" if address.host() == "openrouter.ai" => "/api/v1",
            // Ollama's own routes speak another protocol, and have the compatible one beside them.
            "" | "/api/chat" | "/api/generate" | "/api/tags" => "/v1",
            "/api" if address.0.port() == Some(11434) => "/v1",
            base => base,
        }
        .to_owned();
        address.0.set_path(&base);
        Self::check_length(address.as_str()).map(|()| address)
    }

    /// The stored form must pass too, or it could not be read back: encoding makes it longer.
    fn check_length(text: &str) -> Result<(), Invalid> {
        if text.len() > Self::MAX_BYTES {
            let most = Self::MAX_BYTES;
            return Err(Invalid(format!("An address may have {most} characters, once encoded.")));
        }
        Ok(())
    }
}

impl FromStr for Address {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Address, Invalid> {
        let text = text.trim();
        Self::check_length(text)?;
        let parse = |text: &str| {
            Url::parse(text).map_err(|why| Invalid(format!("This is not a web address: {why}.")))
        };
        let has_scheme = text.split_once(":/").is_some_and(|(start, _)| !start.contains('/'));
        let mut url = if has_scheme { parse(text)? } else { parse(&format!("https://{text}"))? };
        if !has_scheme && rarely_has_certificate(&url) && !text.contains(":443") {
            url = parse(&format!("http://{text}"))?;
        }
        if !matches!(url.scheme(), "http" | "https") {
            return Err(Invalid("The address must start with http:// or https://.".into()));
        }
        url.set_fragment(None);
        Self::check_length(url.as_str()).map(|()| Address(url))
    }
}

fn rarely_has_certificate(url: &Url) -> bool {
    let Some(Host::Domain(name)) = url.host() else { return true };
    name.rsplit_once('.').is_none_or(|(_, end)| ["local", "localhost", "internal"].contains(&end))
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.0.path().trim_end_matches('/');
        write!(f, "{}{path}", self.0.origin().ascii_serialization())
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A key that is sent as a bearer token.
#[derive(Clone, PartialEq, Eq)]
pub struct Secret(pub(super) String);

impl Secret {
    const MAX_BYTES: usize = 4096;

    /// A blank text is no key. A leading `Bearer` and the line breaks of a hub's JSON token go.
    pub fn parse(text: &str) -> Result<Option<Secret>, Invalid> {
        let key = match text.trim().split_once(' ') {
            Some((word, key)) if word.eq_ignore_ascii_case("bearer") => key,
            _ => text,
        };
        let key: String = key.lines().map(str::trim).collect();
        if key.len() > Self::MAX_BYTES {
            return Err(Invalid(format!("A key may have {} characters.", Self::MAX_BYTES)));
        }
        if !key.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            return Err(Invalid("A key may hold only ASCII letters, digits and signs.".into()));
        }
        Ok((!key.is_empty()).then_some(Secret(key)))
    }

    /// For storing, never for showing.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_typed() {
        for (typed, read) in [
            (" HTTP://Example.com/Play#top\n", "http://example.com/Play"),
            ("example.com:8443/a?next=http://b", "https://example.com:8443/a?next=http://b"),
            ("localhost:9000", "http://localhost:9000/"),
            ("[::1]:9000/move", "http://[::1]:9000/move"),
            ("box.local", "http://box.local/"),
            ("box:443", "https://box/"),
            ("0x7f.1", "http://127.0.0.1/"),
        ] {
            assert_eq!(typed.parse::<Address>().unwrap().as_str(), read);
        }
        for typed in ["", "http://", "ftp://example.com", "file:///a", "a b", &"a/".repeat(2000)] {
            assert!(typed.parse::<Address>().is_err(), "{typed}");
        }
    }

    #[test]
    fn an_address_that_would_be_stored_too_long_is_refused() {
        let padded = |length: usize| format!("{:a<length$}", "http://box/?");
        assert!(padded(2048).parse::<Address>().is_ok());
        assert!((padded(2046) + "é").parse::<Address>().is_err());
        assert!(Address::of_model_server(&padded(2048)).is_err());
    }

    #[test]
    fn a_model_servers_base_is_found_and_stays_put() {
        for (typed, base) in [
            ("localhost:11434", "http://localhost:11434/v1"),
            ("http://localhost:11434/api/", "http://localhost:11434/v1"),
            ("http://localhost:11434/api/chat", "http://localhost:11434/v1"),
            ("http://127.0.0.1:8080/v1/models", "http://127.0.0.1:8080/v1"),
            ("api.openai.com/v1/", "https://api.openai.com/v1"),
            ("https://api.openai.com/v1/chat/completions", "https://api.openai.com/v1"),
            ("https://openrouter.ai", "https://openrouter.ai/api/v1"),
            ("https://example.com/openai/v2?v=1", "https://example.com/openai/v2?v=1"),
        ] {
            assert_eq!(Address::of_model_server(typed).unwrap().as_str(), base);
            assert_eq!(Address::of_model_server(base).unwrap().as_str(), base);
        }
    }

    #[test]
    fn keys_are_read_as_pasted() {
        let read = |text| Secret::parse(text).map(|key| key.map(|key| key.0));
        assert_eq!(read(" Bearer  sk-1\r\n"), Ok(Some("sk-1".into())));
        assert_eq!(read("{\n  \"a\": \"b c\"\n}"), Ok(Some(r#"{"a": "b c"}"#.into())));
        assert_eq!(read(" \n"), Ok(None));
        assert!(read("ключ").is_err() && read("a\0b").is_err());
    }
}
