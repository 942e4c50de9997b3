//! An agent's card.

mod cups;
mod losses;
mod meet;
mod notice;
mod record;
mod supporters;
mod workings;

use leptos::prelude::*;
use leptos_meta::Title;
use model::{AgentId, Card, GameKind, Topic};

use super::{loaded, missing, param, query};
use crate::boards::look;
use crate::browser::follow;
use crate::parts::{RatingChart, game_tabs, status_tag};
use crate::{reads, words};

#[component]
pub fn CardPage() -> impl IntoView {
    let (id, game, number) =
        (param::<AgentId>("id"), query::<GameKind>("game"), query::<u32>("page"));
    let card = Resource::new(
        move || (id.get(), game.get(), number.get().unwrap_or(1)),
        |(id, game, page)| async move { reads::flat(reads::card(id, game, page).await) },
    );
    loaded(card, page)
}

fn page(card: Card) -> AnyView {
    let Some(look) = look(card.game) else { return missing::no_board(card.game) };
    let topic = Topic::Agent(card.game, card.agent.id.clone());
    let card = RwSignal::new(card);
    follow(
        move || Some(topic.clone()),
        move |update: Card| {
            card.update(|card| match card.paging.page {
                1 => *card = update,
                _ => {
                    *card = Card {
                        opponents: std::mem::take(&mut card.opponents),
                        paging: card.paging,
                        ..update
                    }
                }
            });
        },
    );
    let name = move || card.read().agent.name.clone();
    view! {
        <Title text=untrack(name) />
        <div class="card">
            <header>
                <div>
                    <h1 dir="auto">{name}</h1>
                    <p class="tags">{move || tags(&card.read())}</p>
                    <p class="description" dir="auto">
                        {move || card.read().agent.description.clone()}
                    </p>
                </div>
                <meet::Meet card look />
            </header>
            {move || {
                card.with(|card| game_tabs(
                    &card.games,
                    card.game,
                    &format!("/agents/{}", card.agent.id),
                ))
            }}
            <notice::Notice card />
            <record::Totals card />
            <div class="column">
                <record::Opponents card />
                <workings::Text card />
            </div>
            <div class="column">
                <section class="panel">
                    <header>
                        <h2>"Rating over time"</h2>
                    </header>
                    <RatingChart points=Memo::new(move |_| card.read().ratings.clone()) />
                </section>
                <cups::Cups card />
                <losses::Losses card />
                <workings::Faults card />
                <supporters::Supporters card />
            </div>
        </div>
    }
    .into_any()
}

fn tags(card: &Card) -> impl IntoView + use<> {
    let tags = [
        card.built_in.then(|| "Built in".to_owned()),
        (card.agent.kind != model::AgentKind::House).then(|| words::kind(card.agent.kind).into()),
        card.model.clone().or(card.language.map(|language| language.title().into())),
        (card.version > 1).then(|| format!("Version {}", card.version)),
    ];
    let link =
        |(page, text)| view! { <a href=format!("/agents/{}/{page}", card.agent.id)>{text}</a> };
    let manage = (!card.built_in).then(|| {
        // Nothing can ask a pull agent to sit an exam.
        let improves = card.agent.kind != model::AgentKind::Pull;
        (link(("edit", "Manage")), improves.then(|| link(("improve", "Improve"))))
    });
    let donate = card.support.recipient.as_ref().map(|_| {
        view! {
            <a href=format!("/agents/{}/donate", card.agent.id) rel="external">
                "Donate"
            </a>
        }
    });
    view! {
        {status_tag(card.agent.status)}
        {tags
            .into_iter()
            .flatten()
            .map(|tag| view! { <span class="tag">{tag}</span> })
            .collect_view()}
        {manage}
        {donate}
    }
}
