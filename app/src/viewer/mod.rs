//! One viewer serves playing, watching and replaying.

mod check;
mod controls;
mod history;
mod note;
mod playback;
mod scoreboard;
mod seat;

use std::time::Duration;

use leptos::prelude::*;

pub use controls::Controls;
pub use history::{CopyButton, History, transcript};
pub use note::Note;
pub use playback::{Playback, Start};
pub use scoreboard::{Players, StatusLine};
use seat::{Seat, SeatActions};

use crate::boards;
use crate::browser::{current_address, show_address};

#[component]
pub fn Viewer(
    playback: Playback,
    /// The page's address up to where `ply=` can follow.
    address: String,
    /// What stands beside the board.
    children: Children,
) -> impl IntoView {
    view! { <div class="stage">{table(playback, address)}<div class="beside">{children()}</div></div> }
}

/// The part of a `stage` that belongs to one game.
pub fn table(playback: Playback, address: String) -> impl IntoView {
    let seat = Seat::new(playback);
    let seats_a_person =
        playback.game.read_untracked().seats.find(|seat| seat.agent.is_none()).is_some();
    let board = if seats_a_person && untrack(|| playback.is_live()) {
        let (open, on_move) = (
            Signal::derive(move || seat.is_to_move()),
            Callback::new(move |action: String| seat.play(&action)),
        );
        boards::playable(playback.look, playback.shown_line(), open, on_move)
    } else {
        picture(playback)
    };
    link_to_move(playback, address.into());
    view! {
        <Players playback seat />
        <div class="board" class:seated=move || seat.side().is_some() && !playback.shows_result()>
            {board}
        </div>
        <div class="turn">
            <StatusLine playback seat />
            <SeatActions seat />
            <button
                class="small"
                hidden=move || playback.is_live() || seat.side().is_some()
                on:click=move |_| playback.replay()
            >
                "Replay"
            </button>
            {review_link(playback)}
            <check::CheckNotice playback />
        </div>
        <Controls playback />
        <History playback />
        <div class="notes">
            <note::Note playback />
        </div>
    }
}

fn review_link(playback: Playback) -> impl IntoView {
    let address = move || {
        let ply = (!playback.at_end()).then(|| format!("?ply={}", playback.ply.get()));
        format!("/games/{}/review{}", playback.game.read().id, ply.unwrap_or_default())
    };
    let hidden = move || playback.is_live() || playback.look.game != model::GameKind::Othello;
    view! {
        <a class="button small" href=address hidden=hidden>
            "Review"
        </a>
    }
}

/// Keeps the address bar on the move shown, so that it can be shared or reloaded.
pub fn link_to_move(playback: Playback, address: Signal<String>) {
    let linked = Memo::new(move |_| {
        (!playback.playing.get() && !playback.at_end()).then(|| playback.ply.get())
    });
    Effect::new(move |opened: Option<()>| {
        let address = address.get();
        let address = match linked.get() {
            // The router may not have put up this page's own address yet.
            _ if opened.is_none() => return,
            Some(ply) => format!("{address}ply={ply}"),
            None => address.trim_end_matches(['?', '&']).to_owned(),
        };
        // A page stays up while the next one loads, and must not take that one's address.
        let from = current_address();
        let show = move || {
            if current_address() == from {
                show_address(&address);
            }
        };
        if let Ok(pending) = set_timeout_with_handle(show, Duration::from_millis(150)) {
            on_cleanup(move || pending.clear());
        }
    });
}

/// A board to look at, with no controls.
pub fn picture(playback: Playback) -> AnyView {
    boards::picture(playback.look, playback.shown_line())
}
