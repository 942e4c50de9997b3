//! All games, one game's page, and the chapters of the manual.

use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos_meta::Title;
use model::{GameKind, HostedGame, InstalledLanguage, Judging, ProgramLimits};

use super::home::Ladder;
use super::{loaded, missing, param};
use crate::boards::{Line, look, still};
use crate::browser::api;
use crate::reads::{self, Chapter, Rules};
use crate::words::limits;

/// The router looks for an address's section before the text has come.
fn scroll_to_section() {
    let hash = leptos_router::hooks::use_location().hash;
    Effect::new(move || {
        let id = hash.get().trim_start_matches('#').to_owned();
        request_animation_frame(move || {
            if let Some(section) = document().get_element_by_id(&id) {
                section.scroll_into_view();
            }
        });
    });
}

#[component]
pub fn ChapterPage() -> impl IntoView {
    let name = param::<String>("name");
    let chapter =
        Resource::new(move || name.get(), |name| async { reads::flat(reads::chapter(name).await) });
    loaded(chapter, |Chapter { title, html }| {
        scroll_to_section();
        view! {
            <Title text=title.clone() />
            <article class="prose alone">
                <h1>{title}</h1>
                <div inner_html=html></div>
            </article>
        }
        .into_any()
    })
}

#[component]
pub fn AllGamesPage() -> impl IntoView {
    let tile = |(game, latest): (GameKind, Option<HostedGame>)| {
        let look = look(game)?;
        let line = latest
            .map(|latest| Line {
                moves: crate::boards::told_moves(&latest),
                options: latest.record.options,
            })
            .unwrap_or_default();
        Some(view! {
            <li class="panel">
                <div inner_html=still(look, &line)></div>
                <h2>{look.title}</h2>
                <p>{look.in_a_line}</p>
                <div class="actions">
                    <a
                        class="button primary"
                        href=format!("/?game={game}")
                        aria-label=format!("Play {}", look.title)
                    >
                        "Play"
                    </a>
                    <a
                        class="button"
                        href=format!("/rules/{game}")
                        aria-label=format!("Rules of {}", look.title)
                    >
                        "Rules"
                    </a>
                </div>
            </li>
        })
    };
    loaded(
        Resource::new(|| (), |()| async { reads::flat(reads::all_games().await) }),
        move |games| {
            view! {
                <Title text="All games" />
                <h1 class="page-title">"All games"</h1>
                <ul class="tiles">{games.into_iter().map(tile).collect_view()}</ul>
            }
            .into_any()
        },
    )
}

#[component]
pub fn RulesPage() -> impl IntoView {
    let name = param::<String>("game");
    let rules =
        Resource::new(move || name.get(), |name| async { reads::flat(reads::rules(name).await) });
    loaded(rules, |Rules { chapter, request, answer, ladder, limits }| {
        scroll_to_section();
        let game = ladder.game;
        let Some(look) = look(game) else { return missing::no_board(game) };
        view! {
            <Title text=format!("{}: rules", look.title) />
            <div class="rules">
                <header>
                    <h1>{look.title}</h1>
                    <div class="actions">
                        <a class="button primary" href=format!("/?game={game}")>
                            "Play"
                        </a>
                        <a class="button" href=format!("/agents/new?game={game}")>
                            "Add an agent"
                        </a>
                    </div>
                </header>
                <article class="prose" inner_html=chapter.html></article>
                <div class="aside">
                    <Ladder ladder />
                    <section class="note panel">
                        <header>
                            <h2>"What an agent is sent"</h2>
                            <a href="/docs/agent-protocol">"The protocol"</a>
                        </header>
                        <pre tabindex="0" class="unwrapped">
                            {a_field_a_line(request)}
                        </pre>
                        <p>"One right answer: "<code>{answer}</code></p>
                    </section>
                    <Starters allowed=limits />
                </div>
            </div>
        }
        .into_any()
    })
}

/// The same JSON, with a line break before each of its keys.
fn a_field_a_line(json: String) -> String {
    let pieces = json
        .split(",\"")
        .map(|piece| (piece, piece.split_once('"').is_some_and(|(_, rest)| rest.starts_with(':'))));
    pieces.fold(String::new(), |text, (piece, is_key)| match (text.is_empty(), is_key) {
        (true, _) => piece.into(),
        (false, true) => text + ",\n \"" + piece,
        (false, false) => text + ",\"" + piece,
    })
}

#[component]
fn Starters(allowed: ProgramLimits) -> impl IntoView {
    let judging = RwSignal::new(None::<Judging>);
    Effect::new(move || {
        spawn_local(async move { _ = judging.try_set(api::get("/languages", None).await.ok()) })
    });
    let row = |InstalledLanguage { language, version }| {
        let link = |style, text| {
            view! {
                <a
                    href=format!("/api/v1/starters/{language}?style={style}")
                    download=""
                    rel="external"
                >
                    {text}
                </a>
            }
        };
        view! {
            <li>
                <span>{language.title()}" "<small>{version}</small></span>
                <span class="actions">
                    {link("function", "Function")}{link("afresh", "Whole program")}
                </span>
            </li>
        }
    };
    view! {
        <section class="panel">
            <header>
                <h2>"Limits and starters"</h2>
            </header>
            <p class="panel-foot">
                "A program has "{limits(allowed)}
                " for each move. A prompt or webhook has 60 s, or up to 600 s if its owner says so."
            </p>
            <ul class="entries">
                {move || {
                    judging
                        .get()
                        .map(|judging| judging.languages.into_iter().map(row).collect_view())
                }}
            </ul>
            {move || {
                judging
                    .read()
                    .is_none()
                    .then(|| view! { <p class="panel-foot quiet">"Looking for compilers…"</p> })
            }}
            {move || {
                judging
                    .get()?
                    .unavailable
                    .map(|why| view! { <p class="panel-foot quiet">{why}</p> })
            }}
        </section>
    }
}
