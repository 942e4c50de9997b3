//! `/api/v1`. Each handler carries its own part of the OpenAPI document.

mod agents;
mod cups;
mod donations;
mod events;
mod games;
mod improving;
mod ladder;
mod operator;
mod owners;
mod programs;
mod review;
mod rooms;

use arena::Arena;
use axum::Router;
use axum::extract::OriginalUri;
use axum::http::Method;
use axum::routing::get;
use model::{Code, GameKind, Problem, ProgramStyle};
use serde::Deserialize;
use utoipa::openapi::schema::AnyOfBuilder;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, Object, Ref, RefOr, ResponseBuilder, Schema};
use utoipa::{IntoParams, OpenApi};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Refusal;
use super::extract::Json;

type Reply<T> = Result<Json<T>, Refusal>;

#[derive(OpenApi)]
#[openapi(
    info(title = "Outflank", description = "Whatever the pages can do, this API can."),
    servers((url = "/api/v1")),
    components(schemas(model::ExportFormat, Problem, ProgramStyle))
)]
struct Api;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct PageQuery {
    /// From 1.
    page: Option<u32>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct GameQuery {
    game: Option<GameKind>,
}

pub fn router() -> Router<Arena> {
    let (routes, mut document) = OpenApiRouter::with_openapi(Api::openapi())
        .routes(routes!(ladder::leaderboard))
        .routes(routes!(ladder::pair))
        .routes(routes!(ladder::versus))
        .routes(routes!(agents::search, owners::enter))
        .routes(routes!(agents::card, owners::edit))
        .routes(routes!(owners::offer))
        .routes(routes!(owners::setup))
        .routes(routes!(owners::fork))
        .routes(routes!(owners::log_in, owners::log_out))
        .routes(routes!(owners::check_again))
        .routes(routes!(owners::preview))
        .routes(routes!(owners::test))
        .routes(routes!(owners::test_edit))
        .merge(improving::routes())
        .routes(routes!(operator::check))
        .routes(routes!(operator::rule))
        .routes(routes!(donations::support, donations::donate))
        .routes(routes!(donations::donation))
        .routes(routes!(programs::judging))
        .routes(routes!(programs::starter))
        .routes(routes!(games::start))
        .routes(routes!(games::featured))
        .routes(routes!(games::game))
        .routes(routes!(games::play))
        .routes(routes!(games::resign))
        .routes(routes!(games::autopilot))
        .routes(routes!(games::note))
        .routes(routes!(owners::rotate_key))
        .routes(routes!(rooms::lobby, rooms::host))
        .routes(routes!(rooms::room))
        .routes(routes!(rooms::sit))
        .routes(routes!(rooms::chat))
        .routes(routes!(cups::create))
        .routes(routes!(cups::cup, cups::cancel))
        .routes(routes!(cups::start))
        .routes(routes!(cups::sign_up))
        .routes(routes!(cups::withdraw))
        .routes(routes!(cups::games))
        .routes(routes!(cups::games_csv))
        .routes(routes!(cups::results_csv))
        .routes(routes!(events::news))
        .routes(routes!(review::export_game))
        .routes(routes!(review::export_games))
        .routes(routes!(review::ask))
        .routes(routes!(events::follow))
        .split_for_parts();
    add_what_routes_share(&mut document);
    allow_absent_parts(&mut document);
    routes
        .route("/openapi.json", get(async move || Json(document)))
        .fallback(async |OriginalUri(uri): OriginalUri| {
            Refusal::from(Code::NotFound.because(format!(
                "There is no route {:.100}. See /api/v1/openapi.json.",
                uri.path()
            )))
        })
        .method_not_allowed_fallback(async |method: Method| {
            Refusal::from(
                Code::MethodNotAllowed.because(format!("This route does not take {method}.")),
            )
        })
}

fn add_what_routes_share(document: &mut utoipa::openapi::OpenApi) {
    document.info.license = None;
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("bearer", bearer);
    let problem = Content::new(Some(Ref::from_schema_name("Problem")));
    let refusal =
        ResponseBuilder::new().description("Refused").content("application/json", problem).build();
    for path in document.paths.paths.values_mut() {
        for operation in
            [&mut path.get, &mut path.post, &mut path.patch, &mut path.delete].into_iter().flatten()
        {
            operation.responses.responses.insert("default".into(), refusal.clone().into());
        }
    }
}

/// utoipa describes a flattened `Option` as its fields or null, which an object without them fails.
fn allow_absent_parts(document: &mut utoipa::openapi::OpenApi) {
    for schema in document.components.iter_mut().flat_map(|all| all.schemas.values_mut()) {
        let RefOr::T(Schema::AllOf(whole)) = schema else { continue };
        for part in &mut whole.items {
            let RefOr::T(Schema::OneOf(optional)) = part else { continue };
            let fields = optional.items.iter().find(|item| matches!(item, RefOr::Ref(_)));
            if let Some(fields) = fields.cloned() {
                *part = AnyOfBuilder::new().item(fields).item(Object::new()).into();
            }
        }
    }
}
