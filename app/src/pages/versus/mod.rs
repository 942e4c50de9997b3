//! The history of two agents: one game on the board, beside a list of their last 15.

mod list;
mod screen;

use leptos::prelude::*;
use leptos_meta::Title;
use model::{
    AgentId, AgentStatus, GameId, GameKind, HostedGame, NewPair, Pair, Problem, Purpose, Topic,
    Versus,
};

use super::{loaded, missing, param, query, start};
use crate::boards::look;
use crate::browser::{Logins, api, follow};
use crate::parts::{Errand, Trouble};
use crate::reads;
use crate::viewer::Start;
use crate::words::count;
use screen::{Pick, Screen};

/// Starts two agents playing, and gives the address at which to watch them.
pub async fn start_pair(new: NewPair, logins: Logins) -> Result<String, Problem> {
    let owner = untrack(|| logins.token(&new.a).or(logins.token(&new.b)));
    let pair: Pair = api::post("/pairs", owner.as_deref(), &new).await?;
    let first = pair.games.first().cloned().unwrap_or_default();
    let then = pair.games.get(1).map(|second| format!("&then={second}")).unwrap_or_default();
    Ok(format!("/versus/{}/{}?game={}&show={first}{then}&watch", new.a, new.b, new.game))
}

#[component]
pub fn VersusPage() -> impl IntoView {
    let (a, b, game) = (param::<AgentId>("a"), param::<AgentId>("b"), query::<GameKind>("game"));
    let (before, show, start) = (query::<String>("before"), query::<String>("show"), start());
    let listing = Memo::new(move |_| {
        (game.get().unwrap_or_default(), a.get(), b.get(), before.get().map(GameId))
    });
    let pick = move || (show.get().map(GameId), start.get());
    // Picking a game changes only the board: the list keeps its scroll, its focus and its logs.
    let history = Resource::new(
        move || listing.get(),
        move |listed| {
            let ((game, a, b, before), (show, start)) = (listed.clone(), untrack(pick));
            async move {
                let (versus, shown) = reads::flat(reads::versus(game, a, b, before, show).await)?;
                Ok((listed, versus, shown.map(|game| (game, start))))
            }
        },
    );
    loaded(history, move |(listed, versus, shown)| {
        let before = listed.3.clone();
        // A pick that comes with another list is not for this one.
        page(versus, shown, before, Signal::derive(move || (listing.get() == listed).then(pick)))
    })
}

fn page(
    versus: Versus,
    shown: Option<(HostedGame, Start)>,
    before: Option<GameId>,
    pick: Signal<Option<Pick>>,
) -> AnyView {
    let Some(look) = look(versus.game) else { return missing::no_board(versus.game) };
    let title = format!("{} against {}", versus.a.name, versus.b.name);
    let topic = Topic::Versus(versus.game, versus.a.id.clone(), versus.b.id.clone());
    let latest = format!("/versus/{}/{}?game={}", versus.a.id, versus.b.id, versus.game);
    let here = before.as_ref().map_or(latest.clone(), |before| format!("{latest}&before={before}"));
    let versus = RwSignal::new(versus);
    let is_latest = before.is_none();
    follow(
        move || Some(topic.clone()),
        move |update: Versus| {
            versus.update(|versus| match is_latest {
                true => *versus = update,
                false => {
                    *versus = Versus {
                        games: std::mem::take(&mut versus.games),
                        older: versus.older.take(),
                        ..update
                    }
                }
            });
        },
    );
    let screen = Screen::new(versus, shown, pick);
    let shown = Memo::new(move |_| screen.shown.read().as_ref().map(|(game, _)| game.id.clone()));
    let (table, pair) = (screen.table(look, here.clone()), screen.pair(latest.clone()));
    view! {
        <Title text=title />
        <Heading versus />
        <Trouble problem=screen.trouble />
        <div class:stage=move || {
            shown.read().is_some()
        }>{table} <div class="beside">{pair}<list::Games versus shown here latest /></div></div>
    }
    .into_any()
}

#[component]
fn Heading(versus: RwSignal<Versus>) -> impl IntoView {
    let (errand, Versus { game, a, b, .. }) = (Errand::new(), versus.get_untracked());
    let new = NewPair { game, a: a.id.clone(), b: b.id.clone() };
    let logins = expect_context();
    let totals = move || {
        let tally = versus.read().tally;
        format!("{}–{} in wins, {}", tally.wins, tally.losses, count(tally.draws, "draw"))
    };
    let can_meet = move || {
        versus.with(|versus| {
            [&versus.a, &versus.b].iter().all(|agent| agent.status == AgentStatus::Active)
        })
    };
    let stakes = move || match (versus.read().live.is_empty(), versus.read().next_purpose) {
        _ if !can_meet() => "One of the two cannot play now.",
        (false, _) => "They are playing now.",
        (true, Purpose::Ladder) => "The next pair counts on the ladder.",
        (true, _) => "The next pair is a friendly: a new one counts after a day or a new version.",
    };
    view! {
        <header class="versus">
            <div>
                <h1>
                    <a href=format!("/agents/{}?game={game}", a.id)>
                        <bdi>{a.name}</bdi>
                    </a>
                    <small>" against "</small>
                    <a href=format!("/agents/{}?game={game}", b.id)>
                        <bdi>{b.name}</bdi>
                    </a>
                </h1>
                <p>{totals}</p>
            </div>
            <p class="stakes">{stakes}</p>
            <button
                class="primary"
                disabled=move || !can_meet()
                on:click=move |_| errand.go(start_pair(new.clone(), logins))
            >
                "Play"
            </button>
        </header>
        <Trouble problem=errand.trouble />
    }
}
