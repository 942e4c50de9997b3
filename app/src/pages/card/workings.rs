//! How an agent works, and how it has failed.

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::{Card, Draft, FaultCount};

use crate::browser::api;
use crate::words::{count, duration, verdict};

#[component]
pub fn Faults(card: RwSignal<Card>) -> impl IntoView {
    let row = |FaultCount { verdict: fault, games, latest }| {
        view! {
            <li>
                <span>{verdict(fault)}</span>
                <b>{count(games, "game")}</b>
                <a href=format!("/games/{latest}")>"See the latest"</a>
            </li>
        }
    };
    move || {
        let card = card.read();
        let limit = format!("{} for a move", duration(card.move_ms? as f32));
        let tries = (card.answers > 0 && card.language.is_none()).then(|| {
            format!(
                "Asked again {} in {}.",
                count(card.second_tries, "time"),
                count(card.answers, "move")
            )
        });
        Some(view! {
            <section class="panel">
                <header>
                    <h2>"Faults"</h2>
                    <p>{limit}</p>
                </header>
                <ul class="entries">{card.faults.iter().cloned().map(row).collect_view()}</ul>
                <p class="panel-foot quiet">
                    {card.faults.is_empty().then_some("It has lost no game by a fault. ")}{tries}
                </p>
            </section>
        })
    }
}

/// A public agent's prompt or source.
#[component]
pub fn Text(card: RwSignal<Card>) -> impl IntoView {
    let (id, source) = (card.read_untracked().agent.id.clone(), RwSignal::new(None::<String>));
    // A source is too long to come along with every update of the card.
    let program = Memo::new(move |_| {
        card.with(|card| (card.public && card.language.is_some()).then_some(card.version))
    });
    let path = format!("/agents/{id}/fork");
    Effect::new(move || {
        let (path, is_shown) = (path.clone(), program.read().is_some());
        spawn_local(async move {
            let draft = if is_shown { api::get::<Draft>(&path, None).await.ok() } else { None };
            source.try_set(draft.and_then(|draft| draft.source));
        });
    });
    let text = Memo::new(move |_| {
        card.read()
            .prompt
            .clone()
            .map(|prompt| ("Prompt", prompt))
            .or(source.get().map(|source| ("Source", source)))
    });
    move || {
        let (heading, text) = text.get()?;
        Some(view! {
            <section class="note panel">
                <header>
                    <h2>{heading}</h2>
                    <a class="button small" href=format!("/agents/new?fork={id}")>
                        "Fork"
                    </a>
                </header>
                <pre tabindex="0" dir="auto">
                    {text}
                </pre>
            </section>
        })
    }
}
