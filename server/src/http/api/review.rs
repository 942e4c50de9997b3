use arena::Arena;
use axum::body::Body;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures::TryStreamExt;
use model::{AgentId, AskedPosition, ExportFormat, GameId, MoveNote};
use serde::Deserialize;
use utoipa::IntoParams;

use super::{GameQuery, Reply};
use crate::http::Refusal;
use crate::http::extract::{Bearer, Json, Path, Query, Visitor};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct FormatQuery {
    /// `json` unless given. The others are for Othello.
    format: Option<ExportFormat>,
}

/// `name` must be an id that the arena knows: those are safe in a header.
fn download(name: &str, format: ExportFormat, body: Body) -> Response {
    let (ending, kind) = match format {
        ExportFormat::Transcript => ("txt", "text/plain; charset=utf-8"),
        ExportFormat::Pgn => ("pgn", "text/plain; charset=utf-8"),
        ExportFormat::Ggf => ("ggf", "text/plain; charset=utf-8"),
        ExportFormat::Json => ("jsonl", "application/jsonl"),
    };
    let file = format!("attachment; filename=\"{name}.{ending}\"");
    ([(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, &file)], body).into_response()
}

/// A game as a file
#[utoipa::path(
    get, path = "/games/{id}/export", tag = "games",
    params(("id" = GameId, Path), FormatQuery),
    responses((status = OK, content((String = "application/jsonl"), (String = "text/plain"))))
)]
pub async fn export_game(
    State(arena): State<Arena>,
    Path(id): Path<GameId>,
    Query(FormatQuery { format }): Query<FormatQuery>,
) -> Result<Response, Refusal> {
    let format = format.unwrap_or(ExportFormat::Json);
    Ok(download(&id, format, arena.export_game(&id, format).await?.into()))
}

/// All of an agent's finished games as a file, oldest first
#[utoipa::path(
    get, path = "/agents/{id}/export", tag = "agents",
    params(("id" = AgentId, Path), GameQuery, FormatQuery),
    responses((status = OK, content((String = "application/jsonl"), (String = "text/plain"))))
)]
pub async fn export_games(
    State(arena): State<Arena>,
    Path(id): Path<AgentId>,
    Query(GameQuery { game }): Query<GameQuery>,
    Query(FormatQuery { format }): Query<FormatQuery>,
    Visitor(origin): Visitor,
) -> Result<Response, Refusal> {
    let (game, format) = (game.unwrap_or_default(), format.unwrap_or(ExportFormat::Json));
    // A failure breaks the connection off, so that half a file is not taken for all.
    let games = arena.export_games(&id, game, format, origin)?;
    let games = games.map_err(|error| error.into_problem().message);
    Ok(download(&format!("{id}-{game}"), format, Body::from_stream(games)))
}

/// Ask an agent what it plays in a position, with the owner's token as bearer
#[utoipa::path(
    post, path = "/agents/{id}/ask", tag = "owners", security(("bearer" = [])),
    params(("id" = AgentId, Path)),
    request_body = AskedPosition,
    responses((status = OK, body = MoveNote))
)]
pub async fn ask(
    State(arena): State<Arena>,
    Path(id): Path<AgentId>,
    bearer: Bearer,
    Visitor(origin): Visitor,
    Json(asked): Json<AskedPosition>,
) -> Reply<MoveNote> {
    let token = bearer.required(super::owners::OWNER_TOKEN)?;
    Ok(Json(arena.ask_agent(&id, token, &asked, origin).await?))
}
