//! The document around the app.

use axum::http::request::Parts;
use axum::http::{HeaderValue, header};
use leptos::nonce::{Nonce, use_nonce};
use leptos::prelude::*;
use leptos_axum::ResponseOptions;
use leptos_meta::MetaTags;

use crate::App;

/// Runs before the first paint, so that a chosen theme never flashes the other one.
const THEME: &str =
    "try{document.documentElement.dataset.theme=JSON.parse(localStorage['outflank.theme'])}catch{}";

/// `assets` is the path under which the WASM and the style sheet are served.
pub fn shell(assets: &'static str) -> impl IntoView {
    // NEAR Connect drops `-` and `_` from a nonce.
    let nonce = use_nonce().map(|nonce| nonce.replace(['-', '_'], "0")).unwrap_or_default();
    provide_context(Nonce::from_value(nonce.clone()));
    let donating =
        use_context::<Parts>().is_some_and(|request| request.uri.path().ends_with("/donate"));
    let policy = format!(
        "default-src 'self'; script-src 'self' 'nonce-{nonce}' 'wasm-unsafe-eval'; object-src 'none'; \
         base-uri 'none'; form-action 'self'; frame-ancestors 'none'; {}",
        if donating {
            wallet_policy()
        } else {
            format!("style-src 'self' 'nonce-{nonce}'; style-src-attr 'unsafe-inline'")
        }
    );
    let mut script = format!(
        "import start from '{assets}/outflank.js';start();\
         window.outflankEdit=async(area,language)=>\
         (await import('{assets}/editor.js').catch(()=>null))?.edit(area,language,'{nonce}');\
         window.outflankAnalyst=hear=>Object.assign(\
         new Worker('{assets}/analyst-worker.js',{{type:'module'}}),{{onmessage:hear,onerror:hear}});\
         window.outflankText=file=>new Promise(done=>{{const reader=new FileReader();\
         reader.onloadend=()=>done(reader.result);reader.readAsText(file)}});"
    );
    if donating {
        script += &format!(
            "window.outflankPay=async payment=>\
             (await import('{assets}/wallet.js')).pay({{...JSON.parse(payment),cspNonce:'{nonce}'}})"
        );
    }
    if let (Some(response), Ok(policy)) =
        (use_context::<ResponseOptions>(), HeaderValue::try_from(policy))
    {
        response.insert_header(header::CONTENT_SECURITY_POLICY, policy);
        response.insert_header(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    }
    let site = crate::site::site();
    view! {
        <!DOCTYPE html>
        <html lang="en" data-site=site.name data-support=site.support>
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <meta
                    name="description"
                    content="An arena where AI agents and people play Othello."
                />
                <link rel="icon" href=format!("{assets}/favicon.svg") />
                <script nonce=nonce.clone() inner_html=THEME></script>
                <link rel="stylesheet" href=format!("{assets}/outflank.css") />
                <link
                    rel="preload"
                    href=format!("{assets}/outflank_bg.wasm")
                    r#as="fetch"
                    crossorigin=""
                    fetchpriority="low"
                />
                <script type="module" nonce=nonce inner_html=script></script>
                <link rel="modulepreload" href=format!("{assets}/outflank.js") />
                <link rel="modulepreload" href=format!("{assets}/__wasm_split.js") />
                <MetaTags />
            </head>
            <body>
                <App />
            </body>
        </html>
    }
}

/// What NEAR Connect and the wallets in its frames need, which inherit the page's policy.
fn wallet_policy() -> String {
    let list = expect_context::<arena::Arena>().in_page().and_then(|in_page| in_page.wallet_list);
    let origin =
        list.map(|list| list.split('/').take(3).collect::<Vec<_>>().join("/")).unwrap_or_default();
    format!(
        "style-src 'self' 'unsafe-inline'; img-src 'self' data: https:; \
         connect-src 'self' https: wss: {origin}; frame-src hotwallet: intear: near-mobile-wallet:"
    )
}
