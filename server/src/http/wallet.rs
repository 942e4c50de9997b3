//! The way to a web wallet and back.

use arena::Arena;
use axum::Router;
use axum::extract::{RawQuery, State};
use axum::response::Redirect;
use axum::routing::get;

use super::Refusal;
use super::extract::{Path, SiteAddress, Visitor};

pub fn router() -> Router<Arena> {
    Router::new()
        .route("/donations/{id}/sign", get(sign))
        .route("/donations/{id}/return", get(returned))
}

async fn sign(
    State(arena): State<Arena>,
    Path(id): Path<String>,
    SiteAddress(site): SiteAddress,
) -> Result<Redirect, Refusal> {
    Ok(Redirect::to(arena.sign_url(&id, &site).await?.as_str()))
}

async fn returned(
    State(arena): State<Arena>,
    Path(id): Path<String>,
    Visitor(origin): Visitor,
    RawQuery(query): RawQuery,
) -> Result<Redirect, Refusal> {
    Ok(Redirect::to(&arena.wallet_returned(&id, &query.unwrap_or_default(), origin).await?))
}
