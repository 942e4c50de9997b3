use leptos::html;
use leptos::prelude::*;
use model::{GameId, HostedGame, Millis, Side, Versus};

use crate::browser::ticking_now;
use crate::viewer::{CopyButton, transcript};
use crate::words;

#[component]
pub fn Games(
    versus: RwSignal<Versus>,
    shown: Memo<Option<GameId>>,
    /// The address of this page of the history.
    here: String,
    /// The address of its first page.
    latest: String,
) -> impl IntoView {
    let (now, is_latest) = (ticking_now(), here == latest);
    let link = Callback::new(move |id: GameId| {
        let address = format!("{here}&show={id}");
        (address, Signal::derive(move || (shown.read().as_ref() == Some(&id)).then_some("true")))
    });
    let in_play = move |id: GameId| {
        let (address, current) = link.run(id);
        view! {
            <li>
                <a class="live" href=address aria-current=current>
                    "In play: watch"
                </a>
            </li>
        }
    };
    let newest = (!is_latest).then(|| {
        view! {
            <a class="button small" href=latest.clone() data-noscroll>
                "Latest games"
            </a>
        }
    });
    let older = move || {
        let older = versus.read().older.clone()?;
        Some(view! {
            <a class="button small" href=format!("{latest}&before={older}") data-noscroll>
                "Older games"
            </a>
        })
    };
    view! {
        <section class="games panel">
            <header>
                <h2>{if is_latest { "Last 15 games" } else { "Older games" }}</h2>
            </header>
            <ol>
                {move || versus.read().live.iter().cloned().map(in_play).collect_view()}
                <For
                    each=move || versus.read().games.clone()
                    key=|game| game.id.clone()
                    children=move |game| row(link.run(game.id.clone()), game, now)
                />
            </ol>
            {move || {
                versus
                    .read()
                    .games
                    .is_empty()
                    .then(|| view! { <p class="empty">"They have not finished a game yet."</p> })
            }}
            <nav class="pager" aria-label="Pages">
                {newest}
                {older}
            </nav>
        </section>
    }
}

fn row(
    (address, current): (String, Signal<Option<&'static str>>),
    game: HostedGame,
    now: Signal<Millis>,
) -> impl IntoView {
    let (open, text) = (RwSignal::new(false), NodeRef::<html::P>::new());
    let (winner, finished_at) = (game.record.winner, game.finished_at.unwrap_or(game.created_at));
    let name = winner.map_or("Draw".into(), |side| game.seats[side].name.clone());
    let (margin, purpose) = (words::margin(&game), words::purpose(game.purpose));
    let log = move || {
        let seats = format!(
            "{} moved first, {} second.",
            game.seats[Side::First].name,
            game.seats[Side::Second].name
        );
        view! {
            <div class="log">
                <p class="transcript" node_ref=text>
                    {transcript(&game)}
                </p>
                <small>{seats}</small>
                <CopyButton text />
            </div>
        }
    };
    view! {
        <li>
            <a href=address aria-current=current data-side=winner.map(<&str>::from)>
                <span class="disc"></span>
                <span>
                    <bdi>{name}</bdi>
                    {winner.map(|_| " won")}
                </span>
                <b>{margin}</b>
                <small>
                    {move || format!("{purpose} · {}", words::ago(finished_at, now.get()))}
                </small>
            </a>
            <button
                class="small"
                aria-expanded=move || open.get().to_string()
                on:click=move |_| open.update(|open| *open = !*open)
            >
                "Log"
            </button>
            {move || open.get().then(&log)}
        </li>
    }
}
