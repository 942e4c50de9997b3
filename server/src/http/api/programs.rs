use arena::Arena;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use model::{Judging, Language, ProgramStyle};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::http::extract::{Json, Path, Query};

/// The languages that this arena runs, and a program's limits for one move
#[utoipa::path(get, path = "/languages", tag = "programs", responses((status = OK, body = Judging)))]
pub async fn judging(State(arena): State<Arena>) -> Json<Judging> {
    Json(arena.judging().await)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Style {
    /// `function` unless given.
    style: Option<ProgramStyle>,
}

/// A source that already plays every game
#[utoipa::path(
    get, path = "/starters/{language}", tag = "programs",
    params(("language" = Language, Path), Style),
    responses((status = OK, body = String, content_type = "text/plain"))
)]
pub async fn starter(
    State(arena): State<Arena>,
    Path(language): Path<Language>,
    Query(Style { style }): Query<Style>,
) -> impl IntoResponse {
    let name = format!("attachment; filename=bot.{}", language.extensions()[0]);
    (
        [(header::CONTENT_DISPOSITION, name)],
        arena.starter(language, style.unwrap_or(ProgramStyle::Function)),
    )
}
