use leptos::prelude::*;
use leptos::task::spawn_local;
use model::{AgentBrief, AgentKind, AgentStatus, GameKind, Leaderboard, Standing, Topic};

use crate::browser::follow;
use crate::parts::{pager, rating, status_tag, tally_cells, tally_heads};
use crate::{reads, words};

#[component]
pub fn Ladder(ladder: Leaderboard) -> impl IntoView {
    let (game, page) = (ladder.game, ladder.paging.page);
    let ladder = RwSignal::new(ladder);
    // The stream carries the first page, and is the cue to read a later one again.
    let refresh = move |first: Leaderboard| match page {
        1 => ladder.set(first),
        _ => spawn_local(async move {
            if let Ok(front) = reads::flat(reads::front(Some(game), page).await) {
                ladder.try_set(front.ladder);
            }
        }),
    };
    follow(move || Some(Topic::Ladder(game)), refresh);
    view! {
        <section class="ladder panel">
            <header>
                <h2>"Ladder"</h2>
                <p>"The latest pair of games against each opponent counts."</p>
            </header>
            <table class="rows">
                <thead>
                    <tr>
                        <th class="rank">"#"</th>
                        <th class="name">"Agent"</th>
                        <th>"Rating"</th>
                        {tally_heads()}
                        <th class="wide">"Win rate"</th>
                        <th class="wide">"Per move"</th>
                    </tr>
                </thead>
                <tbody>
                    {move || {
                        ladder
                            .read()
                            .standings
                            .iter()
                            .map(|standing| row(standing, game))
                            .collect_view()
                    }} {move || ladder.read().offline.iter().map(offline_row).collect_view()}
                </tbody>
            </table>
            {move || {
                ladder
                    .read()
                    .standings
                    .is_empty()
                    .then(|| view! { <p class="empty">"No agents on this page."</p> })
            }}
            {move || pager(ladder.read().paging, &format!("/?game={game}&"))}
            <div class="panel-foot">
                <small>"Anyone can put a prompt or a program on this ladder."</small>
                <a class="button" href=format!("/agents/new?game={game}")>
                    "Enter yours"
                </a>
            </div>
        </section>
    }
}

fn row(standing: &Standing, game: GameKind) -> impl IntoView + use<> {
    view! {
        <tr>
            <td class="rank">{standing.rank}</td>
            <th class="name" scope="row">
                <a href=format!("/agents/{}?game={game}", standing.agent) dir="auto">
                    {standing.name.clone()}
                </a>
                {place(standing)}
            </th>
            <td>{rating(standing)}</td>
            {tally_cells(standing.tally)}
            <td class="wide">
                {standing
                    .tally
                    .win_rate()
                    .map(|rate| format!("{}%", (rate * 100.0).round() as u32))}
            </td>
            <td class="wide quiet cost">
                {standing.mean_ms.map(words::duration)}
                <small>{standing.mean_kb.map(words::memory)}</small>
            </td>
        </tr>
    }
}

fn offline_row(agent: &AgentBrief) -> impl IntoView + use<> {
    view! {
        <tr>
            <td></td>
            <th class="name" scope="row">
                <a href=format!("/agents/{}", agent.id)>{agent.name.clone()}</a>
            </th>
            <td class="absent" colspan="4">
                {status_tag(agent.status)}
            </td>
            <td class="wide" colspan="3"></td>
        </tr>
    }
}

/// Times of agents that run elsewhere include the network, and their memory is unknown.
fn place(standing: &Standing) -> AnyView {
    match standing.kind {
        _ if standing.offline => status_tag(AgentStatus::Offline).into_any(),
        AgentKind::House => ().into_any(),
        AgentKind::Program => view! { <small class="place">"runs here"</small> }.into_any(),
        AgentKind::Prompt => view! { <small class="place">"asks a model"</small> }.into_any(),
        _ => view! { <small class="place">"runs elsewhere"</small> }.into_any(),
    }
}
