use leptos::prelude::*;
use model::{Card, Rivalry, Tally};

use crate::parts::{pager, rating, tally_bar, tally_cells, tally_heads};
use crate::words::{count, duration, memory};

fn figure(label: &'static str, value: AnyView, note: AnyView) -> impl IntoView {
    view! {
        <div class="panel">
            <dt>{label}</dt>
            <dd>{value}</dd>
            <dd class="note">{note}</dd>
        </div>
    }
}

fn tally(label: &'static str, tally: Tally) -> impl IntoView {
    let Tally { wins, draws, losses } = tally;
    let value = view! {
        {wins}
        <small>
            <abbr title="wins">"W"</abbr>
        </small>
        " "
        {draws}
        <small>
            <abbr title="draws">"D"</abbr>
        </small>
        " "
        {losses}
        <small>
            <abbr title="losses">"L"</abbr>
        </small>
    };
    figure(
        label,
        value.into_any(),
        view! {
            {count(tally.games(), "game")}
            {tally_bar(tally)}
        }
        .into_any(),
    )
}

#[component]
pub fn Totals(card: RwSignal<Card>) -> impl IntoView {
    move || {
        let card = card.read();
        let standing = card.standing.as_ref();
        let place = match standing {
            Some(standing) if standing.rating.is_none() => {
                "Its first games are on their way".into()
            }
            Some(standing) if standing.provisional => {
                format!("Rank {}, provisional", standing.rank)
            }
            Some(standing) => {
                format!("Rank {}, from {}", standing.rank, count(standing.opponents, "opponent"))
            }
            None => "Not on the ladder".into(),
        };
        let time = standing.and_then(|standing| standing.mean_ms).map_or("–".into(), duration);
        let memory = standing
            .and_then(|standing| standing.mean_kb)
            .map_or("Mean of its counted games".into(), |kb| {
                format!("Mean, with {} of memory", memory(kb))
            });
        view! {
            <dl class="figures">
                {figure(
                    "Rating",
                    standing.map_or_else(|| "–".into_any(), rating),
                    place.into_any(),
                )} {tally("Against agents", card.against_agents)}
                {tally("Against people", card.against_people)}
                {figure("Time a move", time.into_any(), memory.into_any())}
            </dl>
        }
    }
}

#[component]
pub fn Opponents(card: RwSignal<Card>) -> impl IntoView {
    let (id, game) = card.with_untracked(|card| (card.agent.id.clone(), card.game));
    let address = format!("/agents/{id}?game={game}&");
    let downloads =
        crate::parts::exports(&format!("/agents/{id}/export?game={game}&"), "All its games", game);
    let row = move |rivalry: &Rivalry| {
        view! {
            <tr>
                <th class="name" scope="row">
                    <a href=format!("/versus/{id}/{}?game={game}", rivalry.opponent) dir="auto">
                        {rivalry.name.clone()}
                    </a>
                </th>
                <td class="quiet">{rivalry.rating}</td>
                {tally_cells(rivalry.tally)}
            </tr>
        }
    };
    view! {
        <section class="panel opponents">
            <header>
                <h2>"Opponents"</h2>
                <p>"A row opens their games."</p>
            </header>
            <table class="rows" hidden=move || card.read().opponents.is_empty()>
                <thead>
                    <tr>
                        <th class="name">"Against"</th>
                        <th>"Rating"</th>
                        {tally_heads()}
                    </tr>
                </thead>
                <tbody>{move || card.read().opponents.iter().map(&row).collect_view()}</tbody>
            </table>
            {move || {
                card.read()
                    .opponents
                    .is_empty()
                    .then(|| {
                        view! {
                            <p class="empty">"It has not finished a game against an agent yet."</p>
                        }
                    })
            }}
            {move || pager(card.read().paging, &address)}
            <div class="panel-foot">{downloads}</div>
        </section>
    }
}
