//! The address bar.

use leptos::ev;
use leptos::prelude::*;
use leptos_router::NavigateOptions;
use leptos_router::hooks::use_navigate;

pub fn current_address() -> String {
    window().location().href().unwrap_or_default()
}

/// Changes the address bar without loading anything or adding to the history.
pub fn show_address(address: &str) {
    // A browser refuses when asked too often, and the old address still works.
    let _ = window()
        .history()
        .and_then(|history| history.replace_state_with_url(&history.state()?, "", Some(address)));
}

/// The router only guesses where Back and Forward lead, and a link to the page of a wrong guess
/// then leaves the address bar as it was. This tells it.
#[component]
pub fn FollowHistory() -> impl IntoView {
    let navigate = use_navigate();
    Effect::new(move || {
        let navigate = navigate.clone();
        window_event_listener(ev::popstate, move |_| {
            let origin = window().location().origin().unwrap_or_default();
            let in_place = NavigateOptions { replace: true, scroll: false, ..Default::default() };
            navigate(current_address().trim_start_matches(&origin), in_place);
        });
    });
}
