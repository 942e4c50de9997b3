//! One game: played, watched or replayed.

use leptos::prelude::*;
use leptos_meta::Title;
use model::{BySide, GameId, HostedGame, Purpose};

use super::{loaded, missing, param, start};
use crate::boards::look;
use crate::browser::ticking_now;
use crate::parts::exports;
use crate::viewer::{Playback, Start, Viewer};
use crate::{reads, words};

#[component]
pub fn GamePage() -> impl IntoView {
    let (id, start) = (param::<GameId>("id"), start());
    let game = Resource::new(move || id.get(), |id| async { reads::flat(reads::game(id).await) });
    loaded(game, move |game| page(game, start.get()))
}

fn page(game: HostedGame, start: Start) -> AnyView {
    let Some(look) = look(game.record.game) else { return missing::no_board(game.record.game) };
    let (address, created_at, now) =
        (format!("/games/{}?", game.id), game.created_at, ticking_now());
    let BySide([first, second]) = game.seats.clone();
    let title = format!("{} against {}", first.name, second.name);
    let history = first
        .agent
        .zip(second.agent)
        .filter(|(a, b)| a != b && game.purpose != Purpose::Test)
        .map(|(a, b)| format!("/versus/{a}/{b}?game={}", game.record.game));
    let kind = match game.purpose {
        Purpose::Ladder => "A ladder game: its pair counts until a later one replaces it.",
        Purpose::Friendly if history.is_some() || game.room.is_some() => {
            "A friendly: it does not count on the ladder."
        }
        Purpose::Friendly => {
            "Games with people are counted on the agent's card, apart from the ladder."
        }
        Purpose::Test => "Part of a version test: it counts nowhere else.",
        Purpose::Cup => "A cup game: it does not count on the ladder.",
        Purpose::Check => "A check: it shows whether the agent can finish a game.",
    };
    let limits =
        game.limits.map(|limits| format!("A program has {} for each move.", words::limits(limits)));
    let room = game.room.as_ref().map(|room| {
        view! {
            <p>
                <a href=format!("/rooms/{room}")>"Its room and chat"</a>
            </p>
        }
    });
    let downloads = exports(&format!("/games/{}/export?", game.id), "Download", look.game);
    let playback = Playback::new(look, game, start);
    view! {
        <Title text=title.clone() />
        <h1 class="unseen">{title}</h1>
        <Viewer playback address>
            <div class="about">
                <p>
                    <a href=format!("/rules/{}", look.game)>{look.title}</a>
                    " · started "
                    {move || words::ago(created_at, now.get())}
                </p>
                <p>{kind}</p>
                {room}
                {limits.map(|limits| view! { <p>{limits}</p> })}
                {history
                    .map(|history| {
                        view! {
                            <p>
                                <a href=history>"All games of these two"</a>
                            </p>
                        }
                    })}
                {downloads}
            </div>
        </Viewer>
    }
    .into_any()
}
