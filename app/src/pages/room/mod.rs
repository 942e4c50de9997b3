//! A room: its game, who is expected, the clock and the chat.

mod chat;
mod clock;
mod seating;

use leptos::prelude::*;
use leptos_meta::Title;
use model::{BySide, HostedGame, Millis, Room, RoomId, Status, Topic};

use super::{loaded, missing, param, start};
use crate::boards::look;
use crate::browser::follow;
use crate::reads;
use crate::viewer::{Playback, Start, table};

#[component]
pub fn RoomPage() -> impl IntoView {
    let (id, start) = (param::<RoomId>("id"), start());
    let room = Resource::new(move || id.get(), |id| async { reads::flat(reads::room(id).await) });
    loaded(room, move |(room, game, read_at)| page(room, game, read_at, start.get()))
}

fn page(room: Room, game: HostedGame, read_at: Millis, start: Start) -> AnyView {
    let Some(look) = look(game.record.game) else { return missing::no_board(game.record.game) };
    let (id, cup) = (room.brief.id.clone(), room.brief.cup.clone());
    let (room, playback) = (RwSignal::new(room), Playback::new(look, game, start));
    let (topic, address) = (Topic::Room(id.clone()), format!("/rooms/{id}?"));
    follow(move || Some(topic.clone()), move |update| room.set(update));

    // The viewer reads its seats once, and they are settled only when the wait is over.
    let seated = Memo::new(move |_| {
        let game = playback.game.read();
        (game.record.status == Status::Queued, game.seats.clone().map(|seat| seat.name))
    });
    let title = move || match seated.get() {
        (false, BySide([first, second])) if !first.is_empty() && !second.is_empty() => {
            format!("{first} against {second}")
        }
        _ => format!("{} room", look.title),
    };
    let commitment = move || {
        let game = playback.game.read();
        let seed =
            game.dice_seed.clone().map(|seed| view! { <p>"The seed: "<code>{seed}</code></p> });
        game.dice_commitment.clone().map(|hash| {
            view! {
                <details>
                    <summary>"Check the dice"</summary>
                    <p>
                        "The SHA-256 of their seed, fixed before the first throw: "
                        <code>{hash}</code>
                    </p>
                    {seed}
                    <a href="/rules/baseball#checking-the-dice">"How to check them"</a>
                </details>
            }
        })
    };
    let drifts = crate::browser::Stored::new("outflank.drift");
    view! {
        <Title text=title />
        <header class="room-bar">
            <h1>{look.title}" "<small>"room "{id.0}</small></h1>
            {cup
                .map(|cup| {
                    view! {
                        <a class="button small" href=format!("/cups/{cup}")>
                            "To the cup"
                        </a>
                    }
                })}
            <clock::Clock room playback read_at />
        </header>
        <seating::Seating room />
        <div class="stage room">
            {move || {
                _ = seated.get();
                untrack(|| table(playback, address.clone()))
            }} <chat::Drift room on=drifts.value /> <div class="beside">
                <chat::Chat room drifts />
                <div class="about">
                    <p>
                        <a href=format!("/rules/{}", look.game)>"Rules"</a>
                        " · "
                        <a href="/lobby">"Lobby"</a>
                    </p>
                    {commitment}
                </div>
            </div>
        </div>
    }
    .into_any()
}
