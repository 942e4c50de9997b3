//! Whichever timer matters now.

use leptos::prelude::*;
use model::{MatchStatus, Millis, Room};

use crate::browser::arena_time;
use crate::viewer::Playback;
use crate::words::countdown;

const URGENT: Millis = 15_000;

#[component]
pub fn Clock(room: RwSignal<Room>, playback: Playback, read_at: Millis) -> impl IntoView {
    let now = arena_time(read_at);
    let timers = move || {
        let (room, game) = (&room.read().brief, playback.game.read());
        let mover = game.record.to_move.map(|side| game.seats[side].name.clone());
        let own = match room.status {
            MatchStatus::Waiting => "Waits for",
            MatchStatus::Live => "Time limit",
            MatchStatus::Ended => "Chat closes in",
        };
        [mover.zip(game.deadline), room.closes_at.map(|at| (own.into(), at))]
    };
    let timer = move |(whose, until): (String, Millis)| {
        let is_urgent = move || until - now.get() < URGENT && playback.is_live();
        view! {
            <p role="timer" class:urgent=is_urgent>
                <bdi>{whose}</bdi>
                " "
                <b>{move || countdown(until - now.get())}</b>
            </p>
        }
    };
    view! {
        <div class="clocks">
            {move || timers().into_iter().flatten().map(timer).collect_view()}
            {move || room.read().brief.closed_reason.is_some().then(|| view! { <p>"Closed"</p> })}
        </div>
    }
}
