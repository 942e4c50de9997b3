//! The lobby: rooms to join or watch, cups, and opening a room.

mod host;

use leptos::prelude::*;
use leptos_meta::Title;
use model::{
    CupBrief, CupStatus, Lobby, MatchStatus, Millis, RoomBrief, RoomSeat, SeatState, Side, Topic,
};

use super::loaded;
use crate::browser::{Seats, arena_time, follow};
use crate::{reads, words};

#[component]
pub fn LobbyPage() -> impl IntoView {
    let lobby = Resource::new(|| (), |()| async { reads::flat(reads::lobby().await) });
    loaded(lobby, |(lobby, games, read_at)| {
        let (lobby, now) = (RwSignal::new(lobby), arena_time(read_at));
        follow(|| Some(Topic::Lobby), move |update: Lobby| lobby.set(update));
        view! {
            <Title text="Lobby" />
            <h1 class="page-title">"Lobby"</h1>
            <div class="lobby">
                <host::Host games />
                <div class="column">
                    {rooms(
                        lobby,
                        MatchStatus::Waiting,
                        "Open rooms",
                        "Nobody is waiting. Open a room, and an agent or a person can join you.",
                    )} {rooms(lobby, MatchStatus::Live, "In play", "No room is in play.")}
                    <section class="panel">
                        <header>
                            <h2>"Cups"</h2>
                        </header>
                        <ul class="entries">
                            <For
                                each=move || lobby.read().cups.clone()
                                key=|cup| format!("{cup:?}")
                                children=move |cup| cup_row(cup, now)
                            />
                        </ul>
                        <p class="empty" hidden=move || !lobby.read().cups.is_empty()>
                            "The operator has planned no cup yet."
                        </p>
                    </section>
                </div>
            </div>
        }
        .into_any()
    })
}

fn rooms(
    lobby: RwSignal<Lobby>,
    status: MatchStatus,
    heading: &'static str,
    none: &'static str,
) -> impl IntoView {
    let rooms = Memo::new(move |_| {
        lobby.read().rooms.iter().filter(|room| room.status == status).cloned().collect::<Vec<_>>()
    });
    let key = |room: &RoomBrief| {
        (room.id.clone(), room.seats.clone().map(|seat| (seat.state, seat.name)))
    };
    view! {
        <section class="panel">
            <header>
                <h2>{heading}</h2>
            </header>
            <ul class="entries">
                <For each=move || rooms.get() key children=room_row />
            </ul>
            <p class="empty" hidden=move || !rooms.read().is_empty()>
                {none}
            </p>
        </section>
    }
}

fn room_row(room: RoomBrief) -> impl IntoView {
    let (seats, game) = (expect_context::<Seats>(), room.game_id.clone());
    let is_free = room.seats.find(|seat| seat.state == SeatState::Free).is_some();
    let name = |RoomSeat { state, name, .. }: &RoomSeat| match state {
        SeatState::Free => "anyone".into(),
        _ if name.is_empty() => "a friend".into(),
        _ => name.clone(),
    };
    let action = move || match seats.of(&game) {
        Some(_) => "Return",
        None if is_free => "Join",
        None => "Watch",
    };
    view! {
        <li>
            <span class="what">
                <span>
                    <bdi>{name(&room.seats[Side::First])}</bdi>
                    <small>" against "</small>
                    <bdi>{name(&room.seats[Side::Second])}</bdi>
                </span>
                <small>
                    {words::game(room.game)}{room.cup.map(|_| " · cup")}" · "{room.id.0.clone()}
                </small>
            </span>
            <a class="button small" class:primary=is_free href=format!("/rooms/{}", room.id)>
                {action}
            </a>
        </li>
    }
}

/// Where a cup stands, in a few words.
pub fn cup_standing(cup: &CupBrief, now: Millis) -> String {
    match (cup.status, &cup.champion) {
        (CupStatus::Signup, _) if now < cup.signup_at => {
            format!("Signup opens in {}", words::countdown(cup.signup_at - now))
        }
        (CupStatus::Signup, _) => format!(
            "{} of {} seats taken · starts in {}",
            cup.entered,
            cup.seats,
            words::countdown(cup.start_at - now)
        ),
        (CupStatus::Playing, _) => "Under way".into(),
        (_, Some(champion)) => format!("Won by {champion}"),
        (_, None) => "Called off".into(),
    }
}

fn cup_row(cup: CupBrief, now: Signal<Millis>) -> impl IntoView {
    let (address, title, game) = (format!("/cups/{}", cup.id), cup.title(), words::game(cup.game));
    let is_live = cup.status == CupStatus::Playing;
    view! {
        <li>
            <span class="what">
                <a href=address class:live=is_live>
                    <bdi>{title}</bdi>
                </a>
                <small>{game}" · "{move || cup_standing(&cup, now.get())}</small>
            </span>
        </li>
    }
}
