//! What only a browser has: the network, storage and a clock. On the server these stay idle.

mod address;
pub mod api;
mod clock;
mod entries;
mod live;
mod logins;
mod seats;
mod stored;

use leptos::prelude::*;

pub use address::{FollowHistory, current_address, show_address};
pub use clock::{arena_time, now, ticking_now};
pub use entries::{Entries, own_name};
pub use live::{Live, follow};
pub use logins::Logins;
pub use seats::Seats;
pub use stored::Stored;

pub fn provide() {
    live::provide();
    logins::provide();
    seats::provide();
    Effect::new(|| set_on_root("data-hydrated", ""));
}

pub fn set_on_root(attribute: &str, value: &str) {
    if let Some(root) = document().document_element() {
        // Only an invalid name can fail.
        let _ = root.set_attribute(attribute, value);
    }
}

/// Copies an element's text. The newer clipboard API is missing on plain HTTP in a LAN.
pub fn copy_text_of(element: &web_sys::Element) -> bool {
    use wasm_bindgen::JsCast;
    let Ok(Some(selection)) = window().get_selection() else { return false };
    let copied = selection.select_all_children(element).is_ok()
        && document().unchecked_into::<web_sys::HtmlDocument>().exec_command("copy") == Ok(true);
    copied && selection.remove_all_ranges().is_ok()
}
