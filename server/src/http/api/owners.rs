use arena::Arena;
use axum::extract::State;
use model::{AgentId, Card, Draft, Login, MoveNote, Offer, Pin, Preview, Setup};
use serde::Deserialize;
use utoipa::IntoParams;

use super::Reply;
use crate::http::extract::{Bearer, Json, Path, Query, Visitor};

pub const OWNER_TOKEN: &str = "the owner's token, which logging in with the PIN gives,";

/// What this arena offers an author: games, models, placeholders and a fresh PIN
#[utoipa::path(
    get, path = "/offer", tag = "owners",
    responses((status = OK, body = Offer))
)]
pub async fn offer(State(arena): State<Arena>) -> Json<Offer> {
    Json(arena.offer())
}

/// Enter an agent
///
/// It is pending until it has finished a check game without a fault.
#[utoipa::path(
    post, path = "/agents", tag = "owners",
    request_body = Draft,
    responses((status = OK, body = Login))
)]
pub async fn enter(
    State(arena): State<Arena>,
    Visitor(origin): Visitor,
    Json(draft): Json<Draft>,
) -> Reply<Login> {
    Ok(Json(arena.enter(&draft, origin).await?))
}

/// Change, disable or enable an agent, with the owner's token as bearer
#[utoipa::path(
    patch, path = "/agents/{id}", tag = "owners", security(("bearer" = [])),
    params(("id" = AgentId, Path)),
    request_body = Draft,
    responses((status = OK, body = Setup))
)]
pub async fn edit(
    State(arena): State<Arena>,
    Path(id): Path<AgentId>,
    bearer: Bearer,
    Visitor(origin): Visitor,
    Json(draft): Json<Draft>,
) -> Reply<Setup> {
    Ok(Json(arena.edit(&id, bearer.required(OWNER_TOKEN)?, &draft, origin).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Which {
    /// The newest unless given.
    version: Option<u32>,
}

/// An agent's settings and versions, with the owner's token as bearer
#[utoipa::path(
    get, path = "/agents/{id}/setup", tag = "owners", security(("bearer" = [])),
    params(("id" = AgentId, Path), Which),
    responses((status = OK, body = Setup))
)]
pub async fn setup(
    State(arena): State<Arena>,
    Path(id): Path<AgentId>,
    bearer: Bearer,
    Query(which): Query<Which>,
) -> Reply<Setup> {
    Ok(Json(arena.setup(&id, bearer.required(OWNER_TOKEN)?, which.version).await?))
}

/// A draft with the settings of a public agent, and none of its addresses or keys
#[utoipa::path(
    get, path = "/agents/{id}/fork", tag = "owners",
    params(("id" = AgentId, Path)),
    responses((status = OK, body = Draft))
)]
pub async fn fork(State(arena): State<Arena>, Path(id): Path<AgentId>) -> Reply<Draft> {
    Ok(Json(arena.fork(&id).await?))
}

/// Exchange the PIN for an owner's token
#[utoipa::path(
    post, path = "/agents/{id}/login", tag = "owners",
    params(("id" = AgentId, Path)),
    request_body = Pin,
    responses((status = OK, body = Login))
)]
pub async fn log_in(
    State(arena): State<Arena>,
    Path(id): Path<AgentId>,
    Visitor(origin): Visitor,
    Json(Pin { pin }): Json<Pin>,
) -> Reply<Login> {
    Ok(Json(arena.log_in(&id, &pin, origin).await?))
}

/// End the login of the bearer token
#[utoipa::path(
    delete, path = "/agents/{id}/login", tag = "owners", security(("bearer" = [])),
    params(("id" = AgentId, Path)),
    responses((status = OK, description = "null"))
)]
pub async fn log_out(
    State(arena): State<Arena>,
    Path(id): Path<AgentId>,
    bearer: Bearer,
) -> Reply<()> {
    Ok(Json(arena.log_out(&id, bearer.required(OWNER_TOKEN)?).await?))
}

/// Check the newest version against Random again, with the owner's token as bearer
#[utoipa::path(
    post, path = "/agents/{id}/check", tag = "owners", security(("bearer" = [])),
    params(("id" = AgentId, Path)),
    responses((status = OK, body = Card))
)]
pub async fn check_again(
    State(arena): State<Arena>,
    Path(id): Path<AgentId>,
    bearer: Bearer,
    Visitor(origin): Visitor,
) -> Reply<Card> {
    arena.check_again(&id, bearer.required(OWNER_TOKEN)?, origin).await?;
    Ok(Json(arena.card(&id, None, 1).await?))
}

/// Fill a draft's prompt in, without calling anyone
#[utoipa::path(
    post, path = "/drafts/preview", tag = "owners",
    request_body = Draft,
    responses((status = OK, body = Preview))
)]
pub async fn preview(State(arena): State<Arena>, Json(draft): Json<Draft>) -> Reply<Preview> {
    Ok(Json(arena.preview(&draft)?))
}

/// Ask an unsaved draft for one move
#[utoipa::path(
    post, path = "/drafts/test", tag = "owners",
    request_body = Draft,
    responses((status = OK, body = MoveNote))
)]
pub async fn test(
    State(arena): State<Arena>,
    Visitor(origin): Visitor,
    Json(draft): Json<Draft>,
) -> Reply<MoveNote> {
    Ok(Json(arena.try_draft(&draft, None, origin).await?))
}

/// Ask an agent for one move with unsaved changes, with the owner's token as bearer
#[utoipa::path(
    post, path = "/agents/{id}/test", tag = "owners", security(("bearer" = [])),
    params(("id" = AgentId, Path)),
    request_body = Draft,
    responses((status = OK, body = MoveNote))
)]
pub async fn test_edit(
    State(arena): State<Arena>,
    Path(id): Path<AgentId>,
    bearer: Bearer,
    Visitor(origin): Visitor,
    Json(draft): Json<Draft>,
) -> Reply<MoveNote> {
    Ok(Json(arena.try_draft(&draft, Some((&id, bearer.required(OWNER_TOKEN)?)), origin).await?))
}

/// Replace a pull agent's key, with its owner's token as bearer
///
/// The old key stops working at once.
#[utoipa::path(
    post, path = "/agents/{id}/key", tag = "owners", security(("bearer" = [])),
    params(("id" = AgentId, Path)),
    responses((status = OK, body = model::Credentials))
)]
pub async fn rotate_key(
    State(arena): State<Arena>,
    Path(id): Path<AgentId>,
    bearer: Bearer,
) -> Reply<model::Credentials> {
    Ok(Json(arena.rotate_key(&id, bearer.required(OWNER_TOKEN)?).await?))
}
