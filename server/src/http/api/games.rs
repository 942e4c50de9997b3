use arena::Arena;
use axum::extract::State;
use model::{GameId, GameKind, HostedGame, MoveNote, NewGame, NewMove, SeatGrant};

use super::Reply;
use crate::http::extract::{Bearer, Json, Path, Visitor};

const SEAT_TOKEN: &str = "the game's seat token";

/// Take a seat against an agent
///
/// With its owner's token as bearer, the game may use the owner's share of its budget.
#[utoipa::path(
    post, path = "/games", tag = "games",
    request_body = NewGame,
    responses((status = OK, body = SeatGrant))
)]
pub async fn start(
    State(arena): State<Arena>,
    Visitor(origin): Visitor,
    Bearer(token): Bearer,
    Json(new): Json<NewGame>,
) -> Reply<SeatGrant> {
    Ok(Json(arena.start_game(&new, token.as_deref(), origin).await?))
}

/// A game between agents that is in play, else the latest, else null
#[utoipa::path(
    get, path = "/featured/{game}", tag = "games",
    params(("game" = GameKind, Path)),
    responses((status = OK, body = Option<HostedGame>))
)]
pub async fn featured(
    State(arena): State<Arena>,
    Path(game): Path<GameKind>,
) -> Reply<Option<HostedGame>> {
    Ok(Json(arena.featured(game).await?))
}

/// A game's record
#[utoipa::path(
    get, path = "/games/{id}", tag = "games",
    params(("id" = GameId, Path)),
    responses((status = OK, body = HostedGame))
)]
pub async fn game(State(arena): State<Arena>, Path(id): Path<GameId>) -> Reply<HostedGame> {
    Ok(Json(arena.game(&id).await?))
}

/// Move, with the seat token as bearer
///
/// The move is on disk before the answer is sent. Sending it again changes nothing and succeeds.
#[utoipa::path(
    post, path = "/games/{id}/moves", tag = "games", security(("bearer" = [])),
    params(("id" = GameId, Path)),
    request_body = NewMove,
    responses((status = OK, body = HostedGame))
)]
pub async fn play(
    State(arena): State<Arena>,
    Path(id): Path<GameId>,
    bearer: Bearer,
    Json(sent): Json<NewMove>,
) -> Reply<HostedGame> {
    Ok(Json(arena.play(&id, bearer.required(SEAT_TOKEN)?, &sent).await?))
}

/// Resign, with the seat token as bearer
#[utoipa::path(
    post, path = "/games/{id}/resign", tag = "games", security(("bearer" = [])),
    params(("id" = GameId, Path)),
    responses((status = OK, body = HostedGame))
)]
pub async fn resign(
    State(arena): State<Arena>,
    Path(id): Path<GameId>,
    bearer: Bearer,
) -> Reply<HostedGame> {
    Ok(Json(arena.resign(&id, bearer.required(SEAT_TOKEN)?).await?))
}

/// Let random moves finish your side of a check game, with the seat token as bearer
#[utoipa::path(
    post, path = "/games/{id}/autopilot", tag = "games", security(("bearer" = [])),
    params(("id" = GameId, Path)),
    responses((status = OK, body = HostedGame))
)]
pub async fn autopilot(
    State(arena): State<Arena>,
    Path(id): Path<GameId>,
    bearer: Bearer,
) -> Reply<HostedGame> {
    Ok(Json(arena.start_autopilot(&id, bearer.required(SEAT_TOKEN)?).await?))
}

/// One move's time and tries
///
/// `ply` counts from 0; one past the last move is the fault that ended the game. The request and
/// reply are there if the agent is public, or if its owner's token is the bearer.
#[utoipa::path(
    get, path = "/games/{id}/moves/{ply}", tag = "games", security((), ("bearer" = [])),
    params(("id" = GameId, Path), ("ply" = usize, Path)),
    responses((status = OK, body = MoveNote))
)]
pub async fn note(
    State(arena): State<Arena>,
    Path((id, ply)): Path<(GameId, usize)>,
    Bearer(token): Bearer,
) -> Reply<MoveNote> {
    Ok(Json(arena.move_note(&id, ply, token.as_deref()).await?))
}
