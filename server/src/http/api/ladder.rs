use arena::Arena;
use axum::extract::State;
use model::{AgentId, GameId, GameKind, Leaderboard, NewPair, Pair, Versus};
use serde::Deserialize;
use utoipa::IntoParams;

use super::{GameQuery, PageQuery, Reply};
use crate::http::extract::{Bearer, Json, Path, Query, Visitor};

/// A game's ladder, 50 agents a page
#[utoipa::path(
    get, path = "/leaderboard/{game}", tag = "ladder",
    params(("game" = GameKind, Path), PageQuery),
    responses((status = OK, body = Leaderboard))
)]
pub async fn leaderboard(
    State(arena): State<Arena>,
    Path(game): Path<GameKind>,
    Query(query): Query<PageQuery>,
) -> Json<Leaderboard> {
    Json(arena.leaderboard(game, query.page.unwrap_or(1)))
}

/// Start two agents playing a pair of games, with sides swapped
///
/// If the two have a pair under way, that pair is the answer. With an owner's token as bearer, it
/// may use the owner's share of that agent's budget.
#[utoipa::path(
    post, path = "/pairs", tag = "ladder",
    request_body = NewPair,
    responses((status = OK, body = Pair))
)]
pub async fn pair(
    State(arena): State<Arena>,
    Visitor(origin): Visitor,
    Bearer(token): Bearer,
    Json(new): Json<NewPair>,
) -> Reply<Pair> {
    Ok(Json(arena.request_pair(&new, token.as_deref(), origin).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Before {
    /// The `older` of the page before.
    before: Option<GameId>,
}

/// The last 15 games of two agents
#[utoipa::path(
    get, path = "/versus/{a}/{b}", tag = "ladder",
    params(("a" = AgentId, Path), ("b" = AgentId, Path), GameQuery, Before),
    responses((status = OK, body = Versus))
)]
pub async fn versus(
    State(arena): State<Arena>,
    Path((a, b)): Path<(AgentId, AgentId)>,
    Query(GameQuery { game }): Query<GameQuery>,
    Query(Before { before }): Query<Before>,
) -> Reply<Versus> {
    Ok(Json(arena.versus(game.unwrap_or_default(), &a, &b, before.as_ref()).await?))
}
