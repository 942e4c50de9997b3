use arena::Arena;
use axum::extract::State;
use model::{AgentId, Ruled, Ruling};

use super::Reply;
use crate::http::extract::{Bearer, Json, Path};

pub const OPERATOR_TOKEN: &str = "the operator's token";

/// Check the operator's token
#[utoipa::path(
    get, path = "/admin", tag = "operator", security(("bearer" = [])),
    responses((status = OK, description = "null"))
)]
pub async fn check(State(arena): State<Arena>, bearer: Bearer) -> Reply<()> {
    Ok(Json(arena.must_be_operator(bearer.required(OPERATOR_TOKEN)?)?))
}

/// Disable, enable, approve or delete an agent, or set its role or PIN, with the operator's token as bearer
#[utoipa::path(
    post, path = "/admin/agents/{id}", tag = "operator", security(("bearer" = [])),
    params(("id" = AgentId, Path)),
    request_body = Ruling,
    responses((status = OK, body = Ruled))
)]
pub async fn rule(
    State(arena): State<Arena>,
    Path(id): Path<AgentId>,
    bearer: Bearer,
    Json(ruling): Json<Ruling>,
) -> Reply<Ruled> {
    Ok(Json(arena.rule(bearer.required(OPERATOR_TOKEN)?, &id, ruling.action).await?))
}
