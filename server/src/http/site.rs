//! The pages and the files that they load.

use std::sync::Arc;

use arena::Arena;
use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::{self, Next};
use axum::response::Response;
use leptos::prelude::{LeptosOptions, provide_context};
use leptos_axum::{LeptosRoutes, generate_route_list, render_app_async_with_context};
use memory_serve::{Asset, CacheControl, MemoryServe};
use tokio::sync::Semaphore;

const ASSETS: &str = env!("OUTFLANK_ASSETS");
const RENDERS_AT_ONCE: usize = 256;

pub fn pages(arena: &Arena) -> Router {
    let options = LeptosOptions::builder().output_name("outflank").build();
    let arena = arena.clone();
    let context = move || provide_context(arena.clone());
    let shell = || app::shell(ASSETS);
    Router::new()
        .leptos_routes_with_context(&options, generate_route_list(app::App), context.clone(), shell)
        .fallback(render_app_async_with_context(context, shell))
        .with_state(options)
        .layer(middleware::from_fn_with_state(
            Arc::new(Semaphore::new(RENDERS_AT_ONCE)),
            render_whole,
        ))
}

/// A render starts tasks of its own, which panic if it is dropped under them. So it runs to the end
/// of its body even if the client hangs up; one that still waits for its turn goes with its client.
async fn render_whole(
    State(renders): State<Arc<Semaphore>>,
    request: Request,
    next: Next,
) -> Result<Response, StatusCode> {
    // Pages only read, and a body that trickles in would hold a turn.
    let request = request.map(|_| Body::empty());
    let turn = renders.acquire_owned().await;
    let render = tokio::spawn(async move {
        let _turn = turn;
        let (head, body) = next.run(request).await.into_parts();
        Some(Response::from_parts(head, to_bytes(body, usize::MAX).await.ok()?.into()))
    });
    render.await.ok().flatten().ok_or(StatusCode::INTERNAL_SERVER_ERROR)
}

pub fn assets() -> Router {
    const FILES: &[Asset] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));
    let files = MemoryServe::new(FILES).index_file(None).cache_control(CacheControl::Long);
    Router::new().nest(ASSETS, files.into_router())
}
