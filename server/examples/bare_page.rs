//! The least that a Leptos server can do, as the yardstick of `scripts/bench/pages`.

use axum::Router;
use axum::serve::ListenerExt;
use leptos::prelude::*;
use leptos_axum::{LeptosRoutes, generate_route_list};
use leptos_router::components::{FlatRoutes, Route, Router};
use leptos_router::path;
use tokio::net::TcpListener;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn app() -> impl IntoView {
    view! {
        <Router>
            <FlatRoutes fallback=|| ()>
                <Route path=path!("/") view=|| view! { <h1>"A bare page"</h1> } />
            </FlatRoutes>
        </Router>
    }
}

fn shell() -> impl IntoView {
    view! {
        <!DOCTYPE html>
        <html lang="en">
            <head><meta charset="utf-8" /></head>
            <body>{app()}</body>
        </html>
    }
}

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let options = LeptosOptions::builder().output_name("bare").build();
    let site =
        Router::new().leptos_routes(&options, generate_route_list(app), shell).with_state(options);
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    println!("A bare page is running at http://{}", listener.local_addr()?);
    axum::serve(listener.tap_io(|stream| _ = stream.set_nodelay(true)), site).await
}
