//! The doors onto the arena: the API, the pages and their assets.

mod api;
mod duel;
mod extract;
mod page_cache;
pub mod probes;
mod refusal;
mod site;
mod wallet;

use arena::Arena;
use axum::extract::{DefaultBodyLimit, Request};
use axum::http::{HeaderValue, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::{Extension, Router};
use tower_http::CompressionLevel;
use tower_http::compression::CompressionLayer;
use tower_http::csrf::CsrfLayer;
use tower_http::set_header::SetResponseHeaderLayer;

use extract::BehindProxy;
use refusal::Refusal;

/// The largest source fits, however JSON escapes it.
const MAX_BODY: usize = 2048 * 1024;

pub fn router(arena: &Arena, behind_proxy: bool) -> Router {
    Router::new()
        .nest("/api/v1", api::router())
        .merge(wallet::router())
        .merge(probes::router())
        .with_state(arena.clone())
        .layer(middleware::from_fn(see_through))
        .layer(DefaultBodyLimit::max(MAX_BODY))
        .layer(CsrfLayer::new().with_rejection_response(|_| refusal::cross_site()))
        .merge(duel::router().with_state(arena.clone()).layer(middleware::from_fn(see_through)))
        .layer(Extension(BehindProxy(behind_proxy)))
        .merge(site::pages(arena))
        .layer(CompressionLayer::new().quality(CompressionLevel::Fastest))
        .layer(middleware::from_fn_with_state(page_cache::PageCache::new(arena), page_cache::serve))
        .layer(middleware::from_fn_with_state(arena.clone(), probes::count))
        .merge(site::assets())
        .layer(SetResponseHeaderLayer::overriding(
            header::X_CONTENT_TYPE_OPTIONS,
            HeaderValue::from_static("nosniff"),
        ))
}

/// A write runs to its end even if its client hangs up, so that what follows a commit happens.
async fn see_through(request: Request, next: Next) -> Result<Response, Refusal> {
    if request.method().is_safe() {
        return Ok(next.run(request).await);
    }
    tokio::spawn(next.run(request))
        .await
        .map_err(|panic| arena::Error::Internal(panic.to_string()).into())
}
