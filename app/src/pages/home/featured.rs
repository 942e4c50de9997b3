use std::time::Duration;

use leptos::prelude::*;
use model::{GameKind, HostedGame, Topic};

use crate::boards::Look;
use crate::browser::follow;
use crate::viewer::{Playback, Players, Start, StatusLine, picture};

/// How long a result stays up before the next game comes on.
const LINGER: Duration = Duration::from_secs(4);

/// A game in play, else the latest. One that has come on is shown to its end.
#[component]
pub fn Featured(
    game: GameKind,
    look: &'static Look,
    featured: Option<HostedGame>,
) -> impl IntoView {
    let next = RwSignal::new(featured.clone());
    let shown = RwSignal::new(featured.map(|game| (game, Start::Latest)));
    let switch = move || shown.set(next.get_untracked().map(|game| (game, Start::Watch)));
    follow(
        move || Some(Topic::Featured(game)),
        move |game: Option<HostedGame>| {
            next.set(game);
            if shown.read_untracked().is_none() {
                switch();
            }
        },
    );
    let screen = move |(game, start): (HostedGame, Start)| {
        let (id, address) = (game.id.clone(), format!("/games/{}", game.id));
        let playback = Playback::new(look, game, start);
        let due = Memo::new(move |_| {
            playback.shows_result() && next.read().as_ref().is_some_and(|next| next.id != id)
        });
        Effect::new(move || {
            if let Some(Ok(pending)) = due.get().then(|| set_timeout_with_handle(switch, LINGER)) {
                on_cleanup(move || pending.clear());
            }
        });
        view! {
            <h2 class:live=move || {
                playback.is_live()
            }>{move || if playback.is_live() { "In play" } else { "Latest game" }}</h2>
            <Players playback />
            <a class="board" href=address aria-label="Open this game">
                {picture(playback)}
            </a>
            <StatusLine playback />
        }
        .into_any()
    };
    let waiting = move || {
        let board = crate::boards::picture(look, crate::boards::Line::default().into());
        view! {
            <h2>"The first games are about to start"</h2>
            <div class="board">{board}</div>
        }
        .into_any()
    };
    view! {
        <section class="featured">
            {move || {
                let shown = shown.get();
                untrack(|| shown.map_or_else(waiting, screen))
            }}
        </section>
    }
}
