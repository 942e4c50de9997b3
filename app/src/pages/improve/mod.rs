//! How good an agent is, and whether its new version is better.

pub mod exam;
mod owner;
mod version_test;

use leptos::prelude::*;
use leptos_meta::Title;
use model::{AgentId, Card, RunState};

use super::form::PinForm;
use super::{loaded, param};
use crate::browser::Logins;
use crate::reads;

pub use exam::ExamPage;
pub use version_test::VersionTestPage;

#[component]
pub fn ImprovePage() -> impl IntoView {
    let id = param::<AgentId>("id");
    let card =
        Resource::new(move || id.get(), |id| async { reads::flat(reads::card(id, None, 1).await) });
    loaded(card, page)
}

fn page(card: Card) -> AnyView {
    let (logins, id) = (expect_context::<Logins>(), StoredValue::new(card.agent.id.clone()));
    let (token, name) =
        (Memo::new(move |_| logins.token(&id.read_value())), card.agent.name.clone());
    view! {
        <Title text=format!("Improve {name}") />
        <h1 class="page-title">
            "Improve "<a href=format!("/agents/{}", card.agent.id)>
                <bdi>{name}</bdi>
            </a>" "<small>
                <a href="/docs/improving">"How it is measured"</a>
            </small>
        </h1>
        {move || match token.get() {
            Some(token) => untrack(|| owner::panels(&card, token)),
            None => view! { <PinForm id /> }.into_any(),
        }}
    }
    .into_any()
}

/// Being finished needs no tag.
fn state_tag(state: RunState) -> AnyView {
    match state {
        RunState::Running => view! { <span class="tag live">"Running"</span> }.into_any(),
        RunState::Finished => ().into_any(),
        RunState::Stopped => view! { <span class="tag">"Stopped"</span> }.into_any(),
        RunState::CutShort => view! { <span class="tag">"Cut short"</span> }.into_any(),
    }
}

fn signed(elo: i32) -> String {
    format!("{}{}", if elo < 0 { '−' } else { '+' }, elo.unsigned_abs())
}

fn percent(share: f32) -> String {
    format!("{}%", (100.0 * share).round() as i32)
}
