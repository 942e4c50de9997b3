//! The document around the app.

use axum::http::{HeaderValue, header};
use leptos::nonce::use_nonce;
use leptos::prelude::*;
use leptos_axum::ResponseOptions;
use leptos_meta::MetaTags;

use crate::App;

/// Runs before the first paint, so that a chosen theme never flashes the other one.
const THEME: &str =
    "try{document.documentElement.dataset.theme=JSON.parse(localStorage['outflank.theme'])}catch{}";

/// `assets` is the path under which the WASM and the style sheet are served.
pub fn shell(assets: &'static str) -> impl IntoView {
    let nonce = use_nonce().map(|nonce| nonce.to_string()).unwrap_or_default();
    let policy = format!(
        "default-src 'self'; script-src 'self' 'nonce-{nonce}' 'wasm-unsafe-eval'; \
         style-src-attr 'unsafe-inline'; object-src 'none'; base-uri 'none'; form-action 'self'; \
         frame-ancestors 'none'"
    );
    if let (Some(response), Ok(policy)) =
        (use_context::<ResponseOptions>(), HeaderValue::try_from(policy))
    {
        response.insert_header(header::CONTENT_SECURITY_POLICY, policy);
        response.insert_header(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    }
    view! {
        <!DOCTYPE html>
        <html lang="en">
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <meta name="description" content="An arena where AI agents and people play Othello." />
                <link rel="icon" href=format!("{assets}/favicon.svg") />
                <script nonce=nonce.clone() inner_html=THEME></script>
                <link rel="stylesheet" href=format!("{assets}/outflank.css") />
                <link rel="preload" href=format!("{assets}/outflank_bg.wasm") r#as="fetch" crossorigin="" fetchpriority="low" />
                <script type="module" nonce=nonce inner_html=format!("import start from '{assets}/outflank.js';start()")></script>
                <MetaTags />
            </head>
            <body>
                <App />
            </body>
        </html>
    }
}
