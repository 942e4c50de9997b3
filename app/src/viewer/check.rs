//! What a check game adds to the viewer.

use leptos::prelude::*;
use model::{Purpose, Verdict};

use super::Playback;
use crate::browser::{Seats, api};
use crate::parts::{Errand, Trouble};

#[component]
pub fn CheckNotice(playback: Playback) -> impl IntoView {
    let (seats, errand, game) =
        (expect_context::<Seats>(), Errand::new(), playback.game.get_untracked());
    let checked =
        game.seats.0.iter().find_map(|seat| seat.agent.clone().filter(|_| seat.move_ms.is_some()));
    let agent = checked.filter(|_| game.purpose == Purpose::Check)?;
    let grant = Memo::new(move |_| seats.of(&game.id));
    let autopilot = move |_| {
        let Some(grant) = grant.get_untracked() else { return };
        playback.playing.set(true);
        errand.run(async move {
            api::post(&format!("/games/{}/autopilot", grant.id), Some(&grant.seat_token), &())
                .await
                .map(|game| playback.hear(game))
        });
    };
    let verdict =
        Memo::new(move |_| (!playback.is_live()).then(|| playback.game.read().record.verdict));
    let news = move || match verdict.get() {
        None if playback.game.read().autopilot => "Random moves are finishing the visitor's side.",
        None => {
            "The agent passes this check by finishing the game without a fault. Resigning does \
             not pass it."
        }
        Some(Some(Verdict::Ok)) => "The agent has passed its check.",
        Some(Some(verdict)) if verdict.is_fault() => "The agent has failed its check.",
        Some(_) => "The game ended early, which does not pass the check.",
    };
    let may_hand_over =
        move || playback.is_live() && grant.read().is_some() && !playback.game.read().autopilot;
    Some(view! {
        <section
            class="notice"
            class:good=move || verdict.get() == Some(Some(Verdict::Ok))
            aria-label="Check"
        >
            <div>
                <p>{news}</p>
                <Trouble problem=errand.trouble />
            </div>
            <button hidden=move || !may_hand_over() on:click=autopilot>
                "Finish with random moves"
            </button>
            <a
                class="button"
                hidden=move || playback.is_live()
                href=format!("/agents/{agent}?game={}", game.record.game)
            >
                "Open its card"
            </a>
        </section>
    })
}
