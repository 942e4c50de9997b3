//! An owner asks their agent what it plays in the position on the board.

use leptos::prelude::*;
use model::{AskedPosition, GameKind, Login, MoveNote};

use super::analysis::Values;
use crate::browser::{Logins, api};
use crate::parts::{Errand, Trouble, costs, tries};
use crate::viewer::Playback;

/// Buttons for so many of the visitor's agents: those in the game, then the latest used.
const OFFERED: usize = 4;

#[component]
pub fn Ask(playback: Playback, values: Values) -> impl IntoView {
    let (logins, errand, line) = (expect_context::<Logins>(), Errand::new(), playback.shown_line());
    let answer = RwSignal::new(None::<(Vec<String>, String, MoveNote)>);
    let button = move |login: Login| {
        let label = format!("Ask {}", login.name);
        let on_click = move |_| {
            let (Login { id, name, token, .. }, moves) =
                (login.clone(), line.get_untracked().moves);
            errand.run(async move {
                let asked = AskedPosition { game: GameKind::Othello, options: None, moves };
                let note = api::post(&format!("/agents/{id}/ask"), Some(&token), &asked).await?;
                answer.try_set(Some((asked.moves, name, note)));
                Ok(())
            });
        };
        let is_off = move || {
            let moment = playback.moment();
            errand.busy.get() || moment.forced || moment.to_move.is_none()
        };
        view! {
            <button class="small" disabled=is_off on:click=on_click>
                {label}
            </button>
        }
    };
    let buttons = move || {
        let (mut own, seats) = (logins.all(), playback.game.read_untracked().seats.clone());
        own.sort_by_key(|login| {
            seats.find(|seat| seat.agent.as_ref() == Some(&login.id)).is_none()
        });
        own.into_iter().take(OFFERED).map(button).collect_view()
    };
    let reply = move || {
        let (_, name, note) = answer.get().filter(|(moves, ..)| *moves == line.read().moves)?;
        let (figures, action) = (costs(&note), note.action);
        let plays = move || {
            let Some(action) = &action else { return " gives no move here".into() };
            let moves = values.moves.read();
            let worth = moves.iter().find(|valued| valued.action == *action);
            let worth = worth.map(|valued| format!(", worth {}", valued.figure()));
            format!(" plays {action} here{}", worth.unwrap_or_default())
        };
        Some(view! {
            <header>
                <h2>
                    <bdi>{name}</bdi>
                    {plays}
                </h2>
                <p>{figures}</p>
            </header>
            {tries(note.exchanges.unwrap_or_default(), note.detail, false)}
        })
    };
    view! {
        <section class="note panel" aria-label="Your agent" hidden=move || logins.all().is_empty()>
            <div class="actions">{buttons}</div>
            <small aria-live="polite">
                {move || errand.busy.get().then_some("Waiting for its move…")}
            </small>
            <Trouble problem=errand.trouble />
            {reply}
        </section>
    }
}
