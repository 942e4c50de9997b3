use arena::Arena;
use axum::extract::State;
use model::{AgentId, AgentList, Card};
use serde::Deserialize;
use utoipa::IntoParams;

use super::{GameQuery, PageQuery, Reply};
use crate::http::extract::{Json, Path, Query};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Words {
    /// Words to find in the name or description, in any case.
    q: Option<String>,
}

/// Search the agents, 20 a page
#[utoipa::path(
    get, path = "/agents", tag = "agents",
    params(Words, GameQuery, PageQuery),
    responses((status = OK, body = AgentList))
)]
pub async fn search(
    State(arena): State<Arena>,
    Query(Words { q }): Query<Words>,
    Query(GameQuery { game }): Query<GameQuery>,
    Query(PageQuery { page }): Query<PageQuery>,
) -> Reply<AgentList> {
    Ok(Json(arena.search(&q.unwrap_or_default(), game, page.unwrap_or(1))?))
}

/// An agent's card, with 25 opponents a page
#[utoipa::path(
    get, path = "/agents/{id}", tag = "agents",
    params(("id" = AgentId, Path), GameQuery, PageQuery),
    responses((status = OK, body = Card))
)]
pub async fn card(
    State(arena): State<Arena>,
    Path(id): Path<AgentId>,
    Query(GameQuery { game }): Query<GameQuery>,
    Query(PageQuery { page }): Query<PageQuery>,
) -> Reply<Card> {
    Ok(Json(arena.card(&id, game, page.unwrap_or(1)).await?))
}
