use arena::Arena;
use axum::extract::State;
use model::{AgentId, Donation, NewDonation, Support};

use super::Reply;
use crate::http::extract::{Json, Path, Visitor};

/// An agent's recipient, total and recent supporters
#[utoipa::path(
    get, path = "/agents/{id}/donations", tag = "donations",
    params(("id" = AgentId, Path)),
    responses((status = OK, body = Support))
)]
pub async fn support(State(arena): State<Arena>, Path(id): Path<AgentId>) -> Reply<Support> {
    Ok(Json(arena.support(&id).await?))
}

/// Announce a donation, or ask to confirm one by its hash
///
/// A transaction that is no donation is refused. One that the chain does not show yet is
/// `confirming`, and the arena keeps asking.
#[utoipa::path(
    post, path = "/agents/{id}/donations", tag = "donations",
    params(("id" = AgentId, Path)),
    request_body = NewDonation,
    responses((status = OK, body = Donation))
)]
pub async fn donate(
    State(arena): State<Arena>,
    Path(id): Path<AgentId>,
    Visitor(origin): Visitor,
    Json(new): Json<NewDonation>,
) -> Reply<Donation> {
    Ok(Json(arena.donate(&id, &new, origin).await?))
}

/// How a donation stands
#[utoipa::path(
    get, path = "/donations/{id}", tag = "donations",
    params(("id" = String, Path)),
    responses((status = OK, body = Donation))
)]
pub async fn donation(State(arena): State<Arena>, Path(id): Path<String>) -> Reply<Donation> {
    Ok(Json(arena.donation(&id).await?))
}
