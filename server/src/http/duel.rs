//! `/api/ai`. Every call carries a key and none a cookie, so pages of any site may make it.

use arena::{Arena, DuelHeaders, DuelReply};
use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::post;

use super::extract::{BODY_TIME, Visitor};

const MAX_BODY: usize = 64 * 1024;
const ANY_SITE: (header::HeaderName, &str) = (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*");

pub fn router() -> Router<Arena> {
    let preflight = [
        ANY_SITE,
        (header::ACCESS_CONTROL_ALLOW_METHODS, "POST, OPTIONS"),
        (header::ACCESS_CONTROL_ALLOW_HEADERS, "*"),
        (header::ACCESS_CONTROL_MAX_AGE, "86400"),
    ];
    let other_method = async || {
        let refusal = DuelReply::bad_request("Send a JSON object by POST. See /docs/duel-api.");
        send(DuelReply { status: 405, ..refusal })
    };
    let door = post(call).options(async || (StatusCode::NO_CONTENT, preflight));
    Router::new().route("/api/ai", door.fallback(other_method))
}

async fn call(
    State(arena): State<Arena>,
    Visitor(origin): Visitor,
    headers: HeaderMap,
    body: Body,
) -> Response {
    let header = |name| Some(headers.get(name)?.to_str().ok()?.to_owned());
    let headers = DuelHeaders { agent_id: header("x-agent-id"), key: header("x-ai-key") };
    send(match tokio::time::timeout(BODY_TIME, to_bytes(body, MAX_BODY)).await {
        Ok(Ok(body)) => arena.duel(&body, headers, origin).await,
        _ => DuelReply::bad_request("The body must arrive whole, and may have 64 KB."),
    })
}

fn send(DuelReply { status, body }: DuelReply) -> Response {
    let status = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    (status, [ANY_SITE], axum::Json(body)).into_response()
}
