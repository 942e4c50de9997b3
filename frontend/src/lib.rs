//! The WASM entry point, which brings the server's page to life.
#![cfg(target_arch = "wasm32")]
#![recursion_limit = "512"]

#[wasm_bindgen::prelude::wasm_bindgen(start)]
pub async fn hydrate() {
    console_error_panic_hook::set_once();
    if app::fetch_page_code().await {
        leptos::mount::hydrate_body(app::App);
    }
}
