//! An agent's titles, and for its owner the cups that it could enter.

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::{Card, CupBrief, CupStatus, EntrantGrant, Lobby, NewEntrant, Title};

use crate::browser::{Logins, api, now};
use crate::parts::{Errand, Trouble};

#[component]
pub fn Cups(card: RwSignal<Card>) -> impl IntoView {
    let (logins, errand, open) =
        (expect_context::<Logins>(), Errand::new(), RwSignal::new(Vec::new()));
    let (agent, game) =
        card.with_untracked(|card| (StoredValue::new(card.agent.id.clone()), card.game));
    let token = Memo::new(move |_| logins.token(&agent.read_value()));
    Effect::new(move || {
        let is_open = move |cup: &CupBrief| {
            cup.game == game && cup.status == CupStatus::Signup && cup.signup_at <= now()
        };
        if token.read().is_some() {
            spawn_local(async move {
                let cups = api::get::<Lobby>("/rooms", None).await.map(|lobby| lobby.cups);
                open.try_set(cups.unwrap_or_default().into_iter().filter(is_open).collect());
            });
        }
    });
    let offer = move |cup: CupBrief| {
        let address = StoredValue::new(format!("/cups/{}", cup.id));
        let enter = move |_| {
            let (address, token) = (address.get_value(), token.get_untracked());
            let new = NewEntrant { agent: Some(agent.get_value()), ..NewEntrant::default() };
            errand.go(async move {
                api::post::<EntrantGrant>(&format!("{address}/entrants"), token.as_deref(), &new)
                    .await?;
                Ok(address)
            });
        };
        view! {
            <li>
                <a href=address.get_value()>
                    <bdi>{cup.title()}</bdi>
                </a>
                <button class="small" on:click=enter>
                    "Enter this cup"
                </button>
            </li>
        }
    };
    let title = |Title { cup, name }| {
        view! {
            <li class="title">
                <a href=format!("/cups/{cup}")>
                    <bdi>{name}</bdi>
                </a>
                <small>"Champion"</small>
            </li>
        }
    };
    let titles = Memo::new(move |_| card.read().titles.clone());
    move || {
        (!titles.read().is_empty() || !open.read().is_empty()).then(|| {
            view! {
                <section class="panel">
                    <header>
                        <h2>"Cups"</h2>
                    </header>
                    <ul class="entries">
                        {open.get().into_iter().map(offer).collect_view()}
                        {titles.get().into_iter().map(title).collect_view()}
                    </ul>
                    <Trouble problem=errand.trouble />
                </section>
            }
        })
    }
}
