use arena::Arena;
use axum::extract::State;
use model::{ChatLine, Lobby, NewLine, NewRoom, NewSeat, Room, RoomGrant, RoomId, SeatGrant};

use super::Reply;
use crate::http::extract::{Bearer, Json, Path, Visitor};

/// The rooms that are waiting or in play, and the cups
#[utoipa::path(get, path = "/rooms", tag = "rooms", responses((status = OK, body = Lobby)))]
pub async fn lobby(State(arena): State<Arena>) -> Reply<Lobby> {
    Ok(Json(arena.lobby().await?))
}

/// Open a room and take a seat in it
///
/// Moves go to its game, as in any other. Resigning before the start closes the room.
#[utoipa::path(
    post, path = "/rooms", tag = "rooms",
    request_body = NewRoom,
    responses((status = OK, body = RoomGrant))
)]
pub async fn host(
    State(arena): State<Arena>,
    Visitor(origin): Visitor,
    Json(new): Json<NewRoom>,
) -> Reply<RoomGrant> {
    Ok(Json(arena.host(&new, origin).await?))
}

/// A room's seats and its latest lines
#[utoipa::path(
    get, path = "/rooms/{id}", tag = "rooms",
    params(("id" = RoomId, Path)),
    responses((status = OK, body = Room))
)]
pub async fn room(State(arena): State<Arena>, Path(id): Path<RoomId>) -> Reply<Room> {
    Ok(Json(arena.room(&id).await?))
}

/// Take a free seat, or the one that an invitation is for
#[utoipa::path(
    post, path = "/rooms/{id}/seats", tag = "rooms",
    params(("id" = RoomId, Path)),
    request_body = NewSeat,
    responses((status = OK, body = SeatGrant))
)]
pub async fn sit(
    State(arena): State<Arena>,
    Path(id): Path<RoomId>,
    Json(new): Json<NewSeat>,
) -> Reply<SeatGrant> {
    Ok(Json(arena.sit(&id, &new).await?))
}

/// Say something, with the seat token as bearer or else as a spectator
#[utoipa::path(
    post, path = "/rooms/{id}/chat", tag = "rooms", security((), ("bearer" = [])),
    params(("id" = RoomId, Path)),
    request_body = NewLine,
    responses((status = OK, body = ChatLine))
)]
pub async fn chat(
    State(arena): State<Arena>,
    Path(id): Path<RoomId>,
    Visitor(origin): Visitor,
    Bearer(token): Bearer,
    Json(new): Json<NewLine>,
) -> Reply<ChatLine> {
    Ok(Json(arena.chat(&id, token.as_deref(), &new, origin).await?))
}
