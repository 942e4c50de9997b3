use arena::Arena;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use model::{Cup, CupGrant, CupId, EntrantGrant, HostedGame, NewCup, NewEntrant};

use super::Reply;
use super::operator::OPERATOR_TOKEN;
use crate::http::Refusal;
use crate::http::extract::{Bearer, Json, Path, Visitor};

fn sheet(csv: Vec<u8>) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "text/csv; charset=utf-8")], csv)
}

/// Create a cup or a series, with the operator's token as bearer
#[utoipa::path(
    post, path = "/cups", tag = "cups", security(("bearer" = [])),
    request_body = NewCup,
    responses((status = OK, body = CupGrant))
)]
pub async fn create(
    State(arena): State<Arena>,
    bearer: Bearer,
    Json(new): Json<NewCup>,
) -> Reply<CupGrant> {
    Ok(Json(arena.create_cup(bearer.required(OPERATOR_TOKEN)?, &new).await?))
}

/// A cup with its entrants, ties and table
#[utoipa::path(
    get, path = "/cups/{id}", tag = "cups",
    params(("id" = CupId, Path)),
    responses((status = OK, body = Cup))
)]
pub async fn cup(State(arena): State<Arena>, Path(id): Path<CupId>) -> Reply<Cup> {
    Ok(Json(arena.cup(&id).await?))
}

/// Call a cup off, with the operator's token as bearer
///
/// Calling off the coming edition of a series ends the series.
#[utoipa::path(
    delete, path = "/cups/{id}", tag = "cups", security(("bearer" = [])),
    params(("id" = CupId, Path)),
    responses((status = OK, body = Cup))
)]
pub async fn cancel(
    State(arena): State<Arena>,
    Path(id): Path<CupId>,
    bearer: Bearer,
) -> Reply<Cup> {
    Ok(Json(arena.cancel_cup(bearer.required(OPERATOR_TOKEN)?, &id).await?))
}

/// End signup and make the draw now, with the operator's token as bearer
#[utoipa::path(
    post, path = "/cups/{id}/start", tag = "cups", security(("bearer" = [])),
    params(("id" = CupId, Path)),
    responses((status = OK, body = Cup))
)]
pub async fn start(
    State(arena): State<Arena>,
    Path(id): Path<CupId>,
    bearer: Bearer,
) -> Reply<Cup> {
    Ok(Json(arena.start_cup(bearer.required(OPERATOR_TOKEN)?, &id).await?))
}

/// Enter a cup as a person, or enter an agent with its owner's or the operator's token as bearer
#[utoipa::path(
    post, path = "/cups/{id}/entrants", tag = "cups", security((), ("bearer" = [])),
    params(("id" = CupId, Path)),
    request_body = NewEntrant,
    responses((status = OK, body = EntrantGrant))
)]
pub async fn sign_up(
    State(arena): State<Arena>,
    Path(id): Path<CupId>,
    Visitor(origin): Visitor,
    Bearer(token): Bearer,
    Json(new): Json<NewEntrant>,
) -> Reply<EntrantGrant> {
    Ok(Json(arena.sign_up(&id, token.as_deref(), &new, origin).await?))
}

/// Withdraw before the draw, with the entrant's, its owner's or the operator's token as bearer
#[utoipa::path(
    delete, path = "/cups/{id}/entrants/{number}", tag = "cups", security(("bearer" = [])),
    params(("id" = CupId, Path), ("number" = u32, Path)),
    responses((status = OK, body = Cup))
)]
pub async fn withdraw(
    State(arena): State<Arena>,
    Path((id, number)): Path<(CupId, u32)>,
    bearer: Bearer,
) -> Reply<Cup> {
    Ok(Json(arena.withdraw(&id, number, bearer.required("the entrant's token")?).await?))
}

/// A cup's games that are over
#[utoipa::path(
    get, path = "/cups/{id}/games", tag = "cups",
    params(("id" = CupId, Path)),
    responses((status = OK, body = Vec<HostedGame>))
)]
pub async fn games(State(arena): State<Arena>, Path(id): Path<CupId>) -> Reply<Vec<HostedGame>> {
    Ok(Json(arena.cup_games(&id).await?))
}

/// The same as a spreadsheet
#[utoipa::path(
    get, path = "/cups/{id}/games.csv", tag = "cups",
    params(("id" = CupId, Path)),
    responses((status = OK, body = String, content_type = "text/csv"))
)]
pub async fn games_csv(
    State(arena): State<Arena>,
    Path(id): Path<CupId>,
) -> Result<impl IntoResponse, Refusal> {
    Ok(sheet(arena.cup_games_csv(&id).await?))
}

/// A cup's table as a spreadsheet
#[utoipa::path(
    get, path = "/cups/{id}/results.csv", tag = "cups",
    params(("id" = CupId, Path)),
    responses((status = OK, body = String, content_type = "text/csv"))
)]
pub async fn results_csv(
    State(arena): State<Arena>,
    Path(id): Path<CupId>,
) -> Result<impl IntoResponse, Refusal> {
    Ok(sheet(arena.cup_results_csv(&id).await?))
}
