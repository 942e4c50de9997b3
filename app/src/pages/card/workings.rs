//! How an agent works, and how it has failed.

use leptos::prelude::*;
use model::{Card, FaultCount};

use crate::words::{count, duration, verdict};

#[component]
pub fn Faults(card: RwSignal<Card>) -> impl IntoView {
    let row = |FaultCount { verdict: fault, games, latest }| {
        view! { <li><span>{verdict(fault)}</span><b>{count(games, "game")}</b><a href=format!("/games/{latest}")>"See the latest"</a></li> }
    };
    move || {
        let card = card.read();
        let limit = format!("{} for a move", duration(card.move_ms? as f32));
        let tries = format!(
            "Asked again {} in {}.",
            count(card.second_tries, "time"),
            count(card.answers, "move")
        );
        Some(view! {
            <section class="panel">
                <header><h2>"Faults"</h2><p>{limit}</p></header>
                <ul class="entries">{card.faults.iter().cloned().map(row).collect_view()}</ul>
                <p class="panel-foot quiet">{card.faults.is_empty().then_some("It has lost no game by a fault. ")}{tries}</p>
            </section>
        })
    }
}

#[component]
pub fn Text(card: RwSignal<Card>) -> impl IntoView {
    let (id, prompt) =
        (card.read_untracked().agent.id.clone(), Memo::new(move |_| card.read().prompt.clone()));
    move || {
        let prompt = prompt.get()?;
        Some(view! {
            <section class="note panel">
                <header><h2>"Prompt"</h2><a class="button small" href=format!("/agents/new?fork={id}")>"Fork"</a></header>
                <pre tabindex="0" dir="auto">{prompt}</pre>
            </section>
        })
    }
}
