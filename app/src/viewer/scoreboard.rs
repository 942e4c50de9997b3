//! Who plays, how they stand, and what is happening.

use leptos::prelude::*;
use model::{Side, Status, Verdict};

use super::{Playback, Seat};
use crate::words;

fn name(playback: Playback, seat: Option<Seat>, side: Side) -> String {
    match seat.and_then(Seat::side) == Some(side) {
        true => "You".into(),
        false => Some(playback.game.read().seats[side].name.clone())
            .filter(|name| !name.is_empty())
            .unwrap_or("Free seat".into()),
    }
}

#[component]
pub fn Players(playback: Playback, #[prop(optional)] seat: Option<Seat>) -> impl IntoView {
    let player = move |side: Side| {
        let taken = playback.game.read_untracked().seats[side].clone();
        let to_move = move || !playback.shows_result() && playback.moment().to_move == Some(side);
        let colour = playback.look.sides[side];
        view! {
            <div class="player" class:to-move=to_move data-side=side.to_string()>
                <span class="score">{move || playback.moment().scores[side]}</span>
                <span class="who">
                    <a href=taken
                        .agent
                        .map(|id| format!("/agents/{id}?game={}", playback.look.game))>
                        <bdi>{move || name(playback, seat, side)}</bdi>
                    </a>
                    <small>
                        {taken
                            .rating
                            .map_or(colour.into(), |rating| format!("{colour} · {rating}"))}
                    </small>
                </span>
            </div>
        }
    };
    view! {
        <div class="players" data-game=playback.look.game.to_string()>
            {player(Side::First)}
            {player(Side::Second)}
        </div>
    }
}

/// The headline and what there is to add to it.
fn news(playback: Playback, seat: Option<Seat>) -> (String, String) {
    let (game, own) = (playback.game.read(), seat.and_then(Seat::side));
    let (record, sides) = (&game.record, playback.look.sides);
    if playback.shows_result() {
        let headline = match (record.status, record.winner) {
            (Status::Void, _) => "Void game".into(),
            (_, None) => "Draw".into(),
            (_, Some(side)) if own == Some(side) => "You win".into(),
            (_, Some(side)) => format!("{} wins", game.seats[side].name),
        };
        let how = match (record.verdict, &record.message, record.winner) {
            (Some(Verdict::Resigned), _, Some(winner)) => {
                format!("{} resigned.", name(playback, seat, !winner))
            }
            (Some(Verdict::Adjudicated), Some(why), _) => why.clone(),
            (Some(verdict), Some(why), Some(winner)) => {
                format!("{}, {}: {why}", sides[!winner], words::verdict(verdict))
            }
            (_, Some(why), _) => why.clone(),
            _ => words::margin(&game),
        };
        return (headline, how);
    }
    let (ply, moment) = (playback.ply.get(), playback.moment());
    let headline = match moment.to_move {
        _ if record.status == Status::Queued && game.room.is_some() => {
            "Waiting for the players…".into()
        }
        _ if record.status == Status::Queued => "Waiting for its turn in the queue…".into(),
        None if playback.look.commentary.is_some() => "The die is rolling…".into(),
        None => "Counting…".into(),
        Some(side) if moment.forced => format!("{} must pass", sides[side]),
        Some(_) if seat.is_some_and(Seat::is_to_move) => "Your move".into(),
        Some(side) if playback.is_live() && playback.playing.get() && own != Some(side) => {
            format!("{} is thinking…", game.seats[side].name)
        }
        Some(side) => format!("{} to move", sides[side]),
    };
    let detail = match (playback.passer(), ply.checked_sub(1)) {
        _ if let Some(commentary) = playback.look.commentary => commentary(&playback.line_so_far()),
        (Some(side), _) if own == Some(side) => "You have no legal move, so you pass.".into(),
        (Some(side), _) => format!("{} has no legal move and passes.", sides[side]),
        (None, Some(last)) => {
            let mover = playback.moments.read()[last].to_move.map_or("", |side| sides[side]);
            format!("{mover} played {}.", playback.moves.read()[last])
        }
        (None, None) => format!("{} starts.", sides[Side::First]),
    };
    (headline, detail)
}

#[component]
pub fn StatusLine(playback: Playback, #[prop(optional)] seat: Option<Seat>) -> impl IntoView {
    let news = Memo::new(move |_| news(playback, seat));
    view! {
        // A board that nobody asked to watch must not chatter in a screen reader.
        <p
            class="status"
            class:passed=move || playback.passer().is_some()
            role=seat.map(|_| "status")
        >
            <strong>{move || news.read().0.clone()}</strong>
            <span>{move || news.read().1.clone()}</span>
        </p>
    }
}
