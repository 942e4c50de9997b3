use arena::Arena;
use axum::extract::State;
use model::{AgentId, Draft, Exam, NewVersionTest, VersionTest};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::owners::OWNER_TOKEN;
use super::{PageQuery, Reply};
use crate::http::extract::{Bearer, Json, Path, Query, Visitor};

pub fn routes() -> OpenApiRouter<Arena> {
    OpenApiRouter::new()
        .routes(routes!(examine_draft))
        .routes(routes!(examine_agent, exams))
        .routes(routes!(exam))
        .routes(routes!(stop_exam))
        .routes(routes!(start_version_test, version_tests))
        .routes(routes!(version_test))
        .routes(routes!(stop_version_test))
}

/// Start the Othello exam of an unsaved draft
#[utoipa::path(
    post, path = "/exams", tag = "improving",
    request_body = Draft,
    responses((status = OK, body = Exam))
)]
async fn examine_draft(
    State(arena): State<Arena>,
    Visitor(origin): Visitor,
    Json(draft): Json<Draft>,
) -> Reply<Exam> {
    Ok(Json(arena.start_exam(&draft, None, origin).await?))
}

/// Start an agent's Othello exam, with the owner's token as bearer
///
/// `{}` examines the newest version, `from_version` an earlier one, and other fields unsaved changes.
#[utoipa::path(
    post, path = "/agents/{id}/exams", tag = "improving", security(("bearer" = [])),
    params(("id" = AgentId, Path)),
    request_body = Draft,
    responses((status = OK, body = Exam))
)]
async fn examine_agent(
    State(arena): State<Arena>,
    Path(id): Path<AgentId>,
    bearer: Bearer,
    Visitor(origin): Visitor,
    Json(draft): Json<Draft>,
) -> Reply<Exam> {
    Ok(Json(arena.start_exam(&draft, Some((&id, bearer.required(OWNER_TOKEN)?)), origin).await?))
}

/// An agent's last 20 exams, with the owner's token as bearer
#[utoipa::path(
    get, path = "/agents/{id}/exams", tag = "improving", security(("bearer" = [])),
    params(("id" = AgentId, Path)),
    responses((status = OK, body = Vec<Exam>))
)]
async fn exams(
    State(arena): State<Arena>,
    Path(id): Path<AgentId>,
    bearer: Bearer,
) -> Reply<Vec<Exam>> {
    Ok(Json(arena.exams(&id, bearer.required(OWNER_TOKEN)?).await?))
}

/// An exam's answers so far, and at the end its score
#[utoipa::path(
    get, path = "/exams/{id}", tag = "improving",
    params(("id" = String, Path)),
    responses((status = OK, body = Exam))
)]
async fn exam(State(arena): State<Arena>, Path(id): Path<String>) -> Reply<Exam> {
    Ok(Json(arena.exam(&id).await?))
}

/// Stop an exam. An agent's takes the owner's token as bearer
#[utoipa::path(
    post, path = "/exams/{id}/stop", tag = "improving", security((), ("bearer" = [])),
    params(("id" = String, Path)),
    responses((status = OK, body = Exam))
)]
async fn stop_exam(
    State(arena): State<Arena>,
    Path(id): Path<String>,
    Bearer(token): Bearer,
) -> Reply<Exam> {
    Ok(Json(arena.stop_exam(&id, token.as_deref()).await?))
}

/// Play a version against another, or any agent, until it is clear whether it is better
///
/// It takes the owner's token as bearer. The games stay off the ladder.
#[utoipa::path(
    post, path = "/agents/{id}/version-tests", tag = "improving", security(("bearer" = [])),
    params(("id" = AgentId, Path)),
    request_body = NewVersionTest,
    responses((status = OK, body = VersionTest))
)]
async fn start_version_test(
    State(arena): State<Arena>,
    Path(id): Path<AgentId>,
    bearer: Bearer,
    Visitor(origin): Visitor,
    Json(new): Json<NewVersionTest>,
) -> Reply<VersionTest> {
    Ok(Json(arena.start_version_test(&id, bearer.required(OWNER_TOKEN)?, &new, origin).await?))
}

/// An agent's last 20 version tests, with the owner's token as bearer
#[utoipa::path(
    get, path = "/agents/{id}/version-tests", tag = "improving", security(("bearer" = [])),
    params(("id" = AgentId, Path)),
    responses((status = OK, body = Vec<VersionTest>))
)]
async fn version_tests(
    State(arena): State<Arena>,
    Path(id): Path<AgentId>,
    bearer: Bearer,
) -> Reply<Vec<VersionTest>> {
    Ok(Json(arena.version_tests(&id, bearer.required(OWNER_TOKEN)?).await?))
}

/// A version test's figures and a page of its pairs
#[utoipa::path(
    get, path = "/version-tests/{id}", tag = "improving",
    params(("id" = String, Path), PageQuery),
    responses((status = OK, body = VersionTest))
)]
async fn version_test(
    State(arena): State<Arena>,
    Path(id): Path<String>,
    Query(query): Query<PageQuery>,
) -> Reply<VersionTest> {
    Ok(Json(arena.version_test(&id, query.page.unwrap_or(1)).await?))
}

/// Stop a version test, with the owner's token as bearer
#[utoipa::path(
    post, path = "/version-tests/{id}/stop", tag = "improving", security(("bearer" = [])),
    params(("id" = String, Path)),
    responses((status = OK, body = VersionTest))
)]
async fn stop_version_test(
    State(arena): State<Arena>,
    Path(id): Path<String>,
    bearer: Bearer,
) -> Reply<VersionTest> {
    Ok(Json(arena.stop_version_test(&id, bearer.required(OWNER_TOKEN)?).await?))
}
