use leptos::prelude::*;
use model::GameKind;

use crate::boards::look;

/// Links to the same page for other games. `path` is the page's, without a query.
pub fn game_tabs(games: &[GameKind], shown: GameKind, path: &str) -> impl IntoView + use<> {
    let tab = |&game: &GameKind| {
        let title = look(game)?.title;
        Some(view! {
            <a href=format!("{path}?game={game}") aria-current=(game == shown).then_some("page")>
                {title}
            </a>
        })
    };
    let tabs = (games.len() > 1).then(|| games.iter().map(tab).collect_view());
    tabs.map(|tabs| {
        view! {
            <nav class="tabs" aria-label="Games">
                {tabs}
            </nav>
        }
    })
}
