//! The WASM entry point, which brings the server's page to life.
#![cfg(target_arch = "wasm32")]

#[wasm_bindgen::prelude::wasm_bindgen(start)]
pub fn hydrate() {
    console_error_panic_hook::set_once();
    leptos::mount::hydrate_lazy(app::App);
}
