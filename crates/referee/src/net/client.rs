use std::error::Error;
use std::sync::Once;
use std::time::Duration;

use model::Verdict;
use reqwest::header::HeaderMap;
use reqwest::{Request, StatusCode, redirect};

use super::guard::{Guard, Refused};
use crate::{Address, AllowedHost, Invalid};

/// The most bytes that are read of one reply.
pub const REPLY_LIMIT: usize = 1 << 20;

const CONNECT_LIMIT: Duration = Duration::from_secs(10);
const LOOKUP_LIMIT: Duration = Duration::from_secs(3);

/// Makes HTTP calls over kept connections, following neither redirects nor proxy variables. Clones
/// share the connections, so make each kind once.
#[derive(Clone, Debug)]
pub struct Client {
    kept: reqwest::Client,
    /// For when a kept connection turns out dead, as its neighbours in the pool may be too.
    fresh: reqwest::Client,
    guard: Option<Guard>,
}

pub(crate) struct Response {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub text: String,
}

/// Why a call gave no usable reply. The texts may name a host.
pub(crate) enum Failure {
    Refused,
    NoConnection(String),
    /// The connection ended before a reply began.
    Dropped(String),
    /// It ended, or stopped making sense, in the middle of one.
    Broken(String),
    TooLarge,
    Late(Duration),
    Status(Box<Response>),
    /// A reply that is not of the protocol.
    Malformed(String),
}

impl Client {
    /// For addresses from the command line or the operator.
    pub fn trusted() -> reqwest::Result<Client> {
        Client::new(None)
    }

    /// For strangers' addresses: it connects only to the public internet and the `allowed` hosts.
    pub fn guarded(allowed: &[AllowedHost]) -> reqwest::Result<Client> {
        Client::new(Some(Guard(allowed.into())))
    }

    fn new(guard: Option<Guard>) -> reqwest::Result<Client> {
        static PROVIDER: Once = Once::new();
        // An error only says that the program has chosen a provider already.
        #[expect(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but the store uses it too"
        )]
        PROVIDER.call_once(|| drop(rustls::crypto::ring::default_provider().install_default()));
        let roots = webpki_root_certs::TLS_SERVER_ROOT_CERTS
            .iter()
            .map(|root| reqwest::Certificate::from_der(root));
        let roots: Vec<_> = roots.collect::<Result<_, _>>()?;
        let build = |idle| {
            let builder = reqwest::Client::builder()
                .user_agent(concat!("outflank/", env!("CARGO_PKG_VERSION")))
                .redirect(redirect::Policy::none())
                .no_proxy()
                // Beside the system's own, of which a bare container has none.
                .tls_certs_merge(roots.iter().cloned())
                .connect_timeout(CONNECT_LIMIT)
                .pool_max_idle_per_host(idle);
            guard.iter().cloned().fold(builder, reqwest::ClientBuilder::dns_resolver).build()
        };
        Ok(Client { kept: build(usize::MAX)?, fresh: build(0)?, guard })
    }

    /// A trusted client for calls that are not to an agent.
    pub fn plain() -> reqwest::Result<reqwest::Client> {
        Ok(Client::trusted()?.kept)
    }

    /// Tells a form, without connecting, whether calls to an address would be refused or its host
    /// is unknown. Every call is checked again, so a slow look-up passes.
    pub async fn check(&self, address: &Address) -> Result<(), Invalid> {
        let Some(guard) = &self.guard else { return Ok(()) };
        let refused = |refused: Refused| Invalid(refused.to_string());
        guard.admit(&address.0).map_err(refused)?;
        let Some(name) = address.0.domain() else { return Ok(()) };
        match tokio::time::timeout(LOOKUP_LIMIT, tokio::net::lookup_host((name, 0))).await {
            Ok(Ok(found)) => guard.vet(name, found).map(drop).map_err(refused),
            Ok(Err(_)) => Err(Invalid("No host of this name was found.".into())),
            Err(_) => Ok(()),
        }
    }

    /// Makes one call. A reply of any status is a [`Response`].
    pub(super) async fn send(&self, request: Request, fresh: bool) -> Result<Response, Failure> {
        if let Some(guard) = &self.guard {
            guard.admit(request.url()).map_err(|Refused| Failure::Refused)?;
        }
        let pool = if fresh { &self.fresh } else { &self.kept };
        let mut response = pool.execute(request).await.map_err(|error| {
            if causes(&error).any(|cause| cause.is::<Refused>()) {
                Failure::Refused
            } else if error.is_connect() {
                Failure::NoConnection(explain(error))
            } else {
                Failure::Dropped(explain(error))
            }
        })?;
        if response.content_length().is_some_and(|length| length > REPLY_LIMIT as u64) {
            return Err(Failure::TooLarge);
        }
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|e| Failure::Broken(explain(e)))? {
            if body.len() + chunk.len() > REPLY_LIMIT {
                return Err(Failure::TooLarge);
            }
            body.extend_from_slice(&chunk);
        }
        Ok(Response {
            status: response.status(),
            headers: std::mem::take(response.headers_mut()),
            text: String::from_utf8_lossy(&body).into_owned(),
        })
    }
}

fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |&error| error.source())
}

fn explain(error: reqwest::Error) -> String {
    causes(&error.without_url()).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

impl Failure {
    /// What it costs an agent whose fault it is.
    pub fn verdict(&self) -> Verdict {
        match self {
            Failure::Late(_) => Verdict::TimeLimit,
            Failure::TooLarge => Verdict::OutputLimit,
            Failure::Dropped(_) | Failure::Broken(_) => Verdict::Crashed,
            Failure::Status(response) if response.status == 500 => Verdict::Crashed,
            _ => Verdict::Unreachable,
        }
    }

    /// A sentence for everyone. `peer` starts it, as in "The webhook".
    pub fn message(&self, peer: &str) -> String {
        match self {
            Failure::Refused => Refused.to_string(),
            Failure::NoConnection(_) => format!("{peer} could not be reached."),
            Failure::Dropped(_) => format!("{peer} ended the connection without an HTTP reply."),
            Failure::Broken(_) => format!("{peer} broke off in the middle of its reply."),
            Failure::TooLarge => format!("{peer} sent more than {} MiB.", REPLY_LIMIT >> 20),
            Failure::Late(limit) => {
                format!("{peer} did not finish its answer within {} s.", limit.as_secs_f32())
            }
            Failure::Malformed(_) => {
                format!("{peer} answered, but not in the expected protocol. Check its address.")
            }
            Failure::Status(response) => {
                let advice = match response.status.as_u16() {
                    300..=399 => " Redirects are not followed: give the final address.",
                    401 | 403 => " Check the key.",
                    405 => " It must accept POST.",
                    429 | 503 => " It stayed busy for longer than the arena could wait.",
                    _ => "",
                };
                format!("{peer} answered with HTTP status {}.{advice}", response.status.as_u16())
            }
        }
    }

    pub fn detail(self) -> Option<String> {
        match self {
            Failure::Refused | Failure::TooLarge | Failure::Late(_) => None,
            Failure::Status(response) => Some(response.text).filter(|text| !text.is_empty()),
            Failure::NoConnection(text)
            | Failure::Dropped(text)
            | Failure::Broken(text)
            | Failure::Malformed(text) => Some(text),
        }
    }
}
