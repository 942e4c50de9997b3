//! What a supervisor, a load balancer and Prometheus ask of a node.

use std::time::Instant;

use arena::Arena;
use axum::Router;
use axum::extract::{MatchedPath, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::routing::get;

use super::Refusal;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub fn router() -> Router<Arena> {
    Router::new()
        // Restarting a node does not mend its database, so this does not ask it.
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(readiness))
        .route("/metrics", get(metrics))
}

async fn readiness(State(arena): State<Arena>) -> (StatusCode, String) {
    match arena.unreadiness().await {
        None => (StatusCode::OK, "ok\n".into()),
        Some(why) => (StatusCode::SERVICE_UNAVAILABLE, format!("{why}\n")),
    }
}

async fn metrics(State(arena): State<Arena>) -> Result<impl IntoResponse, Refusal> {
    Ok(([(header::CONTENT_TYPE, OPEN_METRICS)], arena.metrics().await?))
}

/// By the route's pattern: a path or a query may hold a token.
pub async fn count(State(arena): State<Arena>, request: Request, next: Next) -> Response {
    let (started, method) = (Instant::now(), request.method().clone());
    let matched = request.extensions().get::<MatchedPath>().cloned();
    let response = next.run(request).await;
    let route = matched.as_ref().map_or("other", MatchedPath::as_str);
    let (status, time) = (response.status().as_u16(), started.elapsed());
    arena.note_request(route, status, time);
    tracing::debug!(%method, route, status, ms = time.as_millis() as u64, "a request was answered");
    response
}
