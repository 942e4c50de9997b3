//! An agent's card.

mod meet;
mod record;

use leptos::prelude::*;
use leptos_meta::Title;
use model::{AgentId, Card, GameKind, Topic};

use super::{loaded, missing, param, query};
use crate::boards::look;
use crate::browser::follow;
use crate::parts::RatingChart;
use crate::reads;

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
                    <p class="tags">{move || card.read().built_in.then(|| view! { <span class="tag">"Built in"</span> })}</p>
                    <p class="description" dir="auto">{move || card.read().agent.description.clone()}</p>
                </div>
                <meet::Meet card look />
            </header>
            <record::Totals card />
            <section class="panel">
                <header><h2>"Rating over time"</h2></header>
                <RatingChart points=Memo::new(move |_| card.read().ratings.clone()) />
            </section>
            <record::Opponents card />
        </div>
    }
    .into_any()
}
