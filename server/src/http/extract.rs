//! The parts of a request. Unlike axum's own extractors, these refuse in the API's error format.

use std::convert::Infallible;
use std::net::SocketAddr;

use axum::body::Bytes;
use axum::extract::{ConnectInfo, FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use model::Code;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{MAX_BODY, Refusal};

pub const BODY_TIME: std::time::Duration = std::time::Duration::from_secs(60);

/// A JSON body. The content type is not checked, since `curl -d` sends another.
pub struct Json<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Json<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<Self, Refusal> {
        let body = tokio::time::timeout(BODY_TIME, Bytes::from_request(request, state))
            .await
            .map_err(|_| Code::BadRequest.because("The request's body did not arrive in time."))?;
        let body = body.map_err(|refused| match refused.status() {
            StatusCode::PAYLOAD_TOO_LARGE => Code::TooLarge
                .because(format!("A request may have at most {} KB.", MAX_BODY / 1024)),
            _ => Code::BadRequest.because(refused.body_text()),
        })?;
        let read = axum::Json::from_bytes(&body)
            .map_err(|refused| Code::BadRequest.because(refused.body_text()))?;
        Ok(Json(read.0))
    }
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        axum::Json(self.0).into_response()
    }
}

macro_rules! refusing {
    ($name:ident, $code:ident) => {
        pub struct $name<T>(pub T);

        impl<S: Send + Sync, T: DeserializeOwned + Send> FromRequestParts<S> for $name<T> {
            type Rejection = Refusal;

            async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Refusal> {
                let read = axum::extract::$name::from_request_parts(parts, state).await;
                Ok($name(read.map_err(|refused| Code::$code.because(refused.body_text()))?.0))
            }
        }
    };
}

refusing!(Path, NotFound);
refusing!(Query, BadRequest);

/// The token of `Authorization: Bearer`, if there is one.
pub struct Bearer(pub Option<String>);

impl Bearer {
    /// `what` names the token that the route needs.
    pub fn required(&self, what: &str) -> Result<&str, Refusal> {
        let missing = || {
            Code::Unauthorized
                .because(format!("Send {what} as `Authorization: Bearer TOKEN`."))
                .into()
        };
        self.0.as_deref().ok_or_else(missing)
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Bearer {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        let value = parts.headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
        let token = value
            .and_then(|value| value.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        Ok(Bearer(token.map(|(_, token)| token.trim().to_owned())))
    }
}

#[derive(Clone, Copy)]
pub struct BehindProxy(pub bool);

/// The visitor's address.
pub struct Visitor(pub arena::Origin);

impl<S: Send + Sync> FromRequestParts<S> for Visitor {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        let proxied = matches!(parts.extensions.get(), Some(BehindProxy(true)));
        let forwarded =
            proxied.then(|| client_ip::rightmost_x_forwarded_for(&parts.headers).ok()).flatten();
        let peer = parts.extensions.get::<ConnectInfo<SocketAddr>>().map(|peer| peer.ip());
        let address = forwarded
            .or(peer)
            .ok_or_else(|| Code::Internal.because("The connection has no address."))?;
        Ok(Visitor(address.into()))
    }
}

/// The address at which the visitor reached the arena.
pub struct SiteAddress(pub url::Url);

impl<S: Send + Sync> FromRequestParts<S> for SiteAddress {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        let text = |name| parts.headers.get(name).and_then(|value| value.to_str().ok());
        // A visitor who lies in these sends only their own browser astray.
        let scheme = if text("x-forwarded-proto") == Some("https") { "https" } else { "http" };
        let site = text("host").and_then(|host| format!("{scheme}://{host}").parse().ok());
        Ok(SiteAddress(site.ok_or_else(|| Code::BadRequest.because("The request names no host."))?))
    }
}
