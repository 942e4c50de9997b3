//! The history of two agents: one game on the board, beside a list of their last 15.

mod list;

use leptos::prelude::*;
use leptos_meta::Title;
use model::{
    AgentId, AgentStatus, GameId, GameKind, HostedGame, NewPair, Pair, Problem, Purpose, Topic,
    Versus,
};

use super::{loaded, missing, param, query, start};
use crate::boards::look;
use crate::browser::{api, follow};
use crate::parts::{Errand, Trouble};
use crate::reads;
use crate::viewer::{Playback, Start, Viewer};
use crate::words::count;

/// Starts two agents playing, and gives the address at which to watch them.
pub async fn start_pair(new: NewPair) -> Result<String, Problem> {
    let pair: Pair = api::post("/pairs", None, &new).await?;
    let first = pair.games.first().cloned().unwrap_or_default();
    Ok(format!("/versus/{}/{}?game={}&show={first}&watch", new.a, new.b, new.game))
}

#[component]
pub fn VersusPage() -> impl IntoView {
    let (a, b, game) = (param::<AgentId>("a"), param::<AgentId>("b"), query::<GameKind>("game"));
    let (before, show, start) = (query::<String>("before"), query::<String>("show"), start());
    let history = Resource::new(
        move || {
            (
                game.get().unwrap_or_default(),
                a.get(),
                b.get(),
                before.get().map(GameId),
                show.get().map(GameId),
                start.get(),
            )
        },
        |(game, a, b, before, show, start)| async move {
            let (versus, shown) =
                reads::flat(reads::versus(game, a, b, before.clone(), show).await)?;
            Ok((versus, shown, before, start))
        },
    );
    loaded(history, |(versus, shown, before, start)| page(versus, shown, before, start))
}

fn page(
    versus: Versus,
    shown: Option<HostedGame>,
    before: Option<GameId>,
    start: Start,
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
    let list = {
        let (here, shown) = (here.clone(), shown.as_ref().map(|game| game.id.clone()));
        move || view! { <list::Games versus shown here latest /> }
    };
    let body = match shown {
        Some(game) => {
            let address = format!("{here}&show={}&", game.id);
            view! { <Viewer playback=Playback::new(look, game, start) address>{list()}</Viewer> }
                .into_any()
        }
        None => list().into_any(),
    };
    view! { <Title text=title /><Heading versus />{body} }.into_any()
}

#[component]
fn Heading(versus: RwSignal<Versus>) -> impl IntoView {
    let (errand, Versus { game, a, b, .. }) = (Errand::new(), versus.get_untracked());
    let new = NewPair { game, a: a.id.clone(), b: b.id.clone() };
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
                    <a href=format!("/agents/{}", a.id)><bdi>{a.name}</bdi></a>
                    <small>" against "</small>
                    <a href=format!("/agents/{}", b.id)><bdi>{b.name}</bdi></a>
                </h1>
                <p>{totals}</p>
            </div>
            <p class="stakes">{stakes}</p>
            <button class="primary" disabled=move || !can_meet() on:click=move |_| errand.go(start_pair(new.clone()))>"Play"</button>
        </header>
        <Trouble problem=errand.trouble />
    }
}
