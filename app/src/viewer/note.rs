//! Beside the board: what the move shown cost its agent, and why it was played.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::{MoveNote, Side, Verdict};

use super::Playback;
use crate::browser::{Logins, api};
use crate::parts::{costs, tries};
use crate::words::count;

/// Scrubbing past a move should not fetch it.
const SETTLE: Duration = Duration::from_millis(80);

/// The ply to explain and its side: the fault that ended the game, or else the latest move of an
/// agent that was asked.
fn subject(playback: Playback) -> Option<(usize, Side)> {
    let (game, moments, ply) = (playback.game.read(), playback.moments.read(), playback.ply.get());
    // Nothing is kept of moves that a person or a pull agent sends.
    let is_asked = |side: Side| game.seats[side].asked;
    if playback.shows_result() && game.record.verdict.is_some_and(Verdict::is_fault) {
        return Some((ply, !game.record.winner?)).filter(|subject| is_asked(subject.1));
    }
    let asked = |ply: usize| {
        Some((ply, moments[ply].to_move.filter(|&side| !moments[ply].forced && is_asked(side))?))
    };
    (game.record.opening_plies()..ply).rev().find_map(asked)
}

#[component]
pub fn Note(playback: Playback) -> impl IntoView {
    let (logins, subject) = (expect_context::<Logins>(), Memo::new(move |_| subject(playback)));
    let note = RwSignal::new(None::<(usize, MoveNote)>);
    Effect::new(move || {
        let Some((ply, side)) = subject.get() else { return note.set(None) };
        let game = playback.game.read_untracked();
        let path = format!("/games/{}/moves/{ply}", game.id);
        let token = game.seats[side].agent.as_ref().and_then(|agent| logins.token(agent));
        let fetch = async move {
            let fetched = api::get(&path, token.as_deref()).await;
            if subject.try_get_untracked() == Some(Some((ply, side))) {
                note.set(fetched.ok().map(|fetched| (ply, fetched)));
            }
        };
        if let Ok(pending) = set_timeout_with_handle(move || spawn_local(fetch), SETTLE) {
            on_cleanup(move || pending.clear());
        }
    });
    let panel = move |(ply, note): (usize, MoveNote)| {
        let seat = playback.game.read_untracked().seats[note.side].clone();
        let what =
            note.action.as_ref().map_or("failed".into(), |action| format!("played {action}"));
        let figures = costs(&note);
        let aside = match &note.exchanges {
            _ if seat.move_ms.is_none() => None,
            None => Some("Only its owner can read what it was sent and what it replied."),
            Some(exchanges) if exchanges.is_empty() => {
                Some("The request and the reply are no longer kept.")
            }
            Some(_) => None,
        };
        view! {
            <section class="note panel" aria-label="The agent's move">
                <header>
                    <h2>
                        {playback.look.commentary.is_none().then(|| format!("{}. ", ply / 2 + 1))}
                        <bdi>{seat.name}</bdi>" "{what}
                    </h2>
                    <p>{figures}</p>
                </header>
                {tries(note.exchanges.unwrap_or_default(), note.detail, false)}
                {aside.map(|aside| view! { <small>{aside}</small> })}
            </section>
        }
    };
    let set = playback.game.read_untracked().record.opening_plies();
    let opening = move || {
        (set > 0 && playback.ply.get() <= set).then(|| {
            let text =
                format!("The first {set} moves are the pair's opening: neither agent chose them.");
            view! { <p class="about">{text}</p> }
        })
    };
    let tokens = move |side: Side| {
        let seat = playback.game.read().seats[side].clone();
        (seat.tokens > 0).then(|| {
            view! {
                <p class="about">
                    <span>
                        <bdi>{seat.name}</bdi>
                        " used "
                        {count(seat.tokens, "token")}
                        " in this game."
                    </span>
                </p>
            }
        })
    };
    view! {
        {opening}
        {move || note.get().map(panel)}
        {move || Side::BOTH.map(tokens)}
    }
}
