//! Entering an agent, and changing it with its PIN.

mod editor;
mod fields;
mod kinds;
mod login;
mod program;
mod pull;
mod trial;
mod unsaved;

use leptos::prelude::*;
use leptos_meta::Title;
use model::{AgentBrief, AgentId, AgentKind, Draft, Offer};

use super::mine::MyAgents;
use super::{loaded, param, query};
use crate::reads;
use editor::Editor;
pub use login::PinForm;

#[component]
pub fn NewAgentPage() -> impl IntoView {
    let (fork, game) = (query::<String>("fork"), query("game"));
    let start = Resource::new(
        move || fork.get().map(AgentId),
        |fork| async {
            let (offer, draft) = reads::flat(reads::offer(fork.clone()).await)?;
            let original = match fork {
                Some(id) => Some(reads::flat(reads::card(id, None, 1).await)?.agent),
                None => None,
            };
            Ok((offer, draft, original))
        },
    );
    loaded(start, move |(offer, fork, original): (Offer, Option<Draft>, Option<AgentBrief>)| {
        let origin = original.map(|AgentBrief { id, name, .. }| {
            view! {
                <p class="lead">
                    "This starts as a copy of "<a href=format!("/agents/{id}")>
                        <bdi>{name}</bdi>
                    </a> ". You can try changes before you save."
                </p>
            }
        });
        let fork = fork.unwrap_or_default();
        let draft = Draft {
            kind: fork.kind.or(Some(AgentKind::Prompt)),
            games: fork.games.clone().or(Some(vec![game.get().unwrap_or(offer.games[0].game)])),
            pin: Some(offer.pin.clone()),
            ..fork
        };
        view! {
            <Title text="Add an AI agent" />
            <h1 class="page-title">
                "Add an AI agent "<small>
                    <a href="/mine">"or edit or disable one"</a>
                </small>
            </h1>
            {origin}
            <Editor offer draft>
                <MyAgents />
            </Editor>
        }
        .into_any()
    })
}

#[component]
pub fn EditAgentPage() -> impl IntoView {
    let id = param::<AgentId>("id");
    let start = Resource::new(
        move || id.get(),
        |id| async {
            Ok((
                reads::flat(reads::card(id, None, 1).await)?.agent,
                reads::flat(reads::offer(None).await)?.0,
            ))
        },
    );
    loaded(start, |(agent, offer)| view! { <login::Owned agent offer /> }.into_any())
}
