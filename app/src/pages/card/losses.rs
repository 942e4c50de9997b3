//! Where an agent gives discs away.

use leptos::prelude::*;
use model::{Blunder, Card, PhaseLoss};

use crate::words::{count, discs};

#[component]
pub fn Losses(card: RwSignal<Card>) -> impl IntoView {
    let losses = Memo::new(move |_| card.read().discs_lost.clone());
    let phase = |(name, PhaseLoss { moves, lost }): (&'static str, PhaseLoss)| {
        view! {
            <div>
                <dt>{name}</dt>
                <dd>{if moves == 0 { "–".into() } else { discs(lost) }}</dd>
            </div>
        }
    };
    let blunder = |Blunder { game, ply, action, best, lost }| {
        view! {
            <li>
                <span class="what">
                    {format!("{}. {action}", ply / 2 + 1)}<small>{best}" was best"</small>
                </span>
                <b>{format!("{} discs", discs(lost))}</b>
                <a href=format!("/games/{game}/review?ply={}", ply + 1)>"Review"</a>
            </li>
        }
    };
    move || {
        let losses = losses.get()?;
        let phases = ["Opening", "Middle game", "Endgame"].into_iter().zip(losses.phases);
        Some(view! {
            <section class="panel" aria-label="Discs lost">
                <header>
                    <h2>"Discs lost a move"</h2>
                    <p>{format!("In {} reviewed", count(losses.games, "game"))}</p>
                </header>
                <dl class="figures phases">{phases.map(phase).collect_view()}</dl>
                <ul class="entries worst" aria-label="Worst moves">
                    {losses.worst.into_iter().map(blunder).collect_view()}
                </ul>
            </section>
        })
    }
}
