//! The pages and the files that they load.

use arena::Arena;
use axum::Router;
use leptos::prelude::{LeptosOptions, provide_context};
use leptos_axum::{LeptosRoutes, generate_route_list, render_app_async_with_context};
use memory_serve::{Asset, CacheControl, MemoryServe};

const ASSETS: &str = env!("OUTFLANK_ASSETS");

pub fn pages(arena: &Arena) -> Router {
    let options = LeptosOptions::builder().output_name("outflank").build();
    let arena = arena.clone();
    let context = move || provide_context(arena.clone());
    let shell = || app::shell(ASSETS);
    Router::new()
        .leptos_routes_with_context(&options, generate_route_list(app::App), context.clone(), shell)
        .fallback(render_app_async_with_context(context, shell))
        .with_state(options)
}

pub fn assets() -> Router {
    const FILES: &[Asset] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));
    let files = MemoryServe::new(FILES).index_file(None).cache_control(CacheControl::Long);
    Router::new().nest(ASSETS, files.into_router())
}
