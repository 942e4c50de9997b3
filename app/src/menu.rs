//! The masthead, and the menu that Esc opens.

use gloo_storage::{LocalStorage, Storage};
use leptos::ev::{self, KeyboardEvent};
use leptos::prelude::*;
use model::{AgentBrief, Site};

use crate::browser::{Live, set_on_root};
use crate::parts::{AgentSearch, Errand, Glyph, Sheet, icon};

const THEME_KEY: &str = "outflank.theme";

#[component]
pub fn Masthead() -> impl IntoView {
    let (open, live, errand) = (RwSignal::new(false), expect_context::<Live>(), Errand::new());
    let on_key = move |event: KeyboardEvent| {
        if event.key() != "Escape"
            || event.is_composing()
            || event.repeat()
            || event.default_prevented()
        {
            return;
        }
        // Any other sheet that is open gets the key, and closes itself.
        if open.get_untracked() || matches!(document().query_selector("dialog[open]"), Ok(None)) {
            event.prevent_default();
            open.update(|open| *open = !*open);
        }
    };
    Effect::new(move || _ = window_event_listener(ev::keydown, on_key));
    let on_pick = Callback::new(move |agent: AgentBrief| {
        open.set(false);
        errand.go(async move { Ok(format!("/agents/{}", agent.id)) });
    });
    let Site { name, support } = crate::site::site();
    let support = move || {
        support.clone().map(|link| {
            view! {
                <a href=link rel="external">
                    "Support"
                </a>
            }
        })
    };
    view! {
        <header class="masthead">
            <a class="brand" href="/">
                <span class="logo"></span>
                <span class="name">{name}</span>
            </a>
            <nav aria-label="Site">
                <a href="/lobby">"Lobby"</a>
                <a href="/games">"All games"</a>
                <a href="/docs/guide">"Guide"</a>
                <a href="/agents/new">"Add an agent"</a>
                {support()}
            </nav>
            <span class="offline" role="status">
                {move || {
                    live.offline.get().then(|| view! { <span>"Offline. Reconnecting…"</span> })
                }}
            </span>
            <button
                class="menu"
                aria-haspopup="dialog"
                aria-label="Search and menu"
                on:click=move |_| open.set(true)
            >
                {icon(Glyph::Search)}
                "Search and menu"
                <kbd>"Esc"</kbd>
            </button>
        </header>
        <Sheet open label="Menu">
            <AgentSearch placeholder="Search agents" on_pick />
            <nav class="menu-items" aria-label="Menu" on:click=move |_| open.set(false)>
                <a href="/agents/new">"Add/disable AI agent"</a>
                <a href="/mine">"My agents"</a>
                <a href="/">"Ladder"</a>
                <a href="/lobby">"Lobby and cups"</a>
                <a href="/games">"All games"</a>
                <a href="/docs/guide">"Guide"</a>
                <a href="/review">"Review a record"</a>
                <a href="/docs/tutorial">"Tutorial"</a>
                <a href="/docs/api">"API"</a>
                {support()}
                <button on:click=|_| switch_theme()>"Light or dark"</button>
            </nav>
        </Sheet>
    }
}

fn switch_theme() {
    let prefers_dark = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
    let system_is_dark = prefers_dark.is_some_and(|query| query.matches());
    let is_dark =
        LocalStorage::get::<String>(THEME_KEY).map_or(system_is_dark, |theme| theme == "dark");
    let theme = if is_dark { "light" } else { "dark" };
    set_on_root("data-theme", theme);
    // With full storage the choice lasts as long as the page.
    let _ = LocalStorage::set(THEME_KEY, theme);
}
