//! The visitor's own seat: a move shows at once, and reaches the server when it can.

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::{Code, GameId, HostedGame, NewGame, NewMove, Problem, SeatGrant, Side, Status};
use rules::Game;
use rules::baseball::Baseball;

use super::Playback;
use crate::browser::{Seats, Stored, api};
use crate::parts::{Errand, Trouble};
use crate::reads;

const RETRY_MS: u32 = 1000;

#[derive(Clone, Copy)]
pub struct Seat {
    playback: Playback,
    grant: Memo<Option<SeatGrant>>,
    sending: StoredValue<bool>,
    /// A hidden action, which goes with every move so that it is made as soon as it may be.
    standing: StoredValue<Option<String>>,
    /// The line of the visitor's latest move, in case the page is left before the server has it.
    latest: Stored<Option<(GameId, Vec<String>)>>,
    trouble: RwSignal<Option<Problem>>,
}

impl Seat {
    pub fn new(playback: Playback) -> Seat {
        let (seats, id) = (expect_context::<Seats>(), playback.game.read_untracked().id.clone());
        let grant = Memo::new(move |_| seats.of(&id));
        Effect::new(move || {
            if let Some(grant) = grant.get().filter(|_| !playback.is_live()) {
                seats.mark_over(&grant.id);
            }
        });
        let seat = Seat {
            playback,
            grant,
            sending: StoredValue::new(false),
            standing: StoredValue::new(None),
            latest: Stored::new("outflank.move"),
            trouble: RwSignal::new(None),
        };
        Effect::new(move || {
            if let Some(grant) = grant.get() {
                untrack(|| seat.resend(&grant.id));
            }
        });
        seat
    }

    fn resend(self, game: &GameId) {
        let Some((_, line)) = self.latest.stored().filter(|latest| latest.0 == *game) else {
            return;
        };
        let moves = self.playback.moves.get();
        if self.playback.is_live() && line.len() > moves.len() && line.starts_with(&moves) {
            self.run_ahead(line, moves.len() + 1);
        }
    }

    /// `None` for a spectator.
    pub fn side(self) -> Option<Side> {
        self.grant.read().as_ref().map(|grant| grant.side)
    }

    pub fn is_to_move(self) -> bool {
        let playback = self.playback;
        playback.game.read().record.status == Status::Playing
            && !playback.game.read().autopilot
            && playback.at_end()
            && self.side().is_some_and(|side| playback.moment().to_move == Some(side))
    }

    pub fn play(self, action: &str) {
        let playback = self.playback;
        if action.parse().is_ok_and(Baseball::is_hidden) {
            return self.play_hidden(action.to_owned());
        }
        let shown = playback.shown_line().get_untracked();
        let Some(line) = (playback.look.extended)(&shown, action) else { return };
        let game = playback.game.read_untracked().id.clone();
        self.latest.change(|latest| *latest = Some((game, line.clone())));
        self.run_ahead(line, shown.moves.len() + 1);
    }

    /// Shows `line` up to `ply`, and has the server catch up.
    fn run_ahead(self, line: Vec<String>, ply: usize) {
        let playback = self.playback;
        playback.ahead.set(line);
        playback.show(ply);
        playback.playing.set(true);
        if !self.sending.get_value() {
            self.sending.set_value(true);
            spawn_local(async move {
                self.send().await;
                self.sending.try_set_value(false);
            });
        }
    }

    fn play_hidden(self, action: String) {
        self.standing.set_value(Some(action.clone()));
        let Some(grant) = self.grant.get_untracked() else { return };
        let (ply, to_move) = self
            .playback
            .game
            .with_untracked(|game| (game.record.moves.len(), game.record.to_move));
        let opens_half =
            ply == 0 || self.playback.moments.read_untracked()[ply - 1].to_move != to_move;
        if to_move == Some(!grant.side) && opens_half {
            let sent = NewMove { action, ply: ply as u32, then: None };
            // If it comes too late for this half, it holds from the next.
            spawn_local(async move {
                _ = api::post::<HostedGame>(
                    &format!("/games/{}/moves", grant.id),
                    Some(&grant.seat_token),
                    &sent,
                )
                .await
            });
        }
    }

    /// Sends the moves that the server lacks, in order. `None` ends it, also when the page is gone.
    async fn send(self) -> Option<()> {
        let playback = self.playback;
        loop {
            let grant = self.grant.try_get_untracked()??;
            let ply = playback.game.read_untracked().record.moves.len();
            let Some(action) = playback.moves.read_untracked().get(ply).cloned() else {
                // The stream can confirm a move whose answer was lost.
                self.trouble.set(None);
                return None;
            };
            let sent = NewMove { action, ply: ply as u32, then: self.standing.get_value() };
            match api::post(&format!("/games/{}/moves", grant.id), Some(&grant.seat_token), &sent)
                .await
            {
                Ok(game) => {
                    playback.hear(game);
                    self.trouble.try_set(None);
                }
                Err(problem) if problem.error == Code::Internal => {
                    self.trouble.try_set(Some(
                        Code::Internal
                            .because("Your move has not reached the arena yet. Trying again…"),
                    ));
                    TimeoutFuture::new(RETRY_MS).await;
                }
                Err(problem) => {
                    self.latest.value.try_set(None);
                    self.latest.keep();
                    playback.ahead.try_set(Vec::new());
                    self.trouble.try_set(Some(problem));
                    playback.hear(reads::flat(reads::game(grant.id).await).ok()?);
                    return None;
                }
            }
        }
    }
}

/// Resign while the game goes on, and rematch after it.
#[component]
pub fn SeatActions(seat: Seat) -> impl IntoView {
    let (playback, seats, errand) = (seat.playback, expect_context::<Seats>(), Errand::new());
    let sure = RwSignal::new(false);
    let resign = move |_| {
        let Some(grant) = seat.grant.get_untracked() else { return };
        errand.run(async move {
            let path = format!("/games/{}/resign", grant.id);
            let game: HostedGame = api::post(&path, Some(&grant.seat_token), &()).await?;
            playback.hear(game);
            playback.show(usize::MAX);
            Ok(())
        });
    };
    let rematch = move |side: Side| {
        let game = playback.game.get_untracked();
        let Some(opponent) = game.seats[!side].agent.clone() else { return };
        errand.go(seats.take(NewGame { game: game.record.game, opponent, side: Some(!side) }));
    };
    let (waits, has_rematch) = playback.game.with_untracked(|game| {
        let waits = game.room.is_some() && game.record.status == Status::Queued;
        let has_agent = game.seats.find(|seat| seat.agent.is_some()).is_some();
        (usize::from(waits), has_agent && game.purpose != model::Purpose::Cup)
    });
    let live = Memo::new(move |_| playback.is_live());
    // One button takes the other's place, so that the controls below stay under the finger.
    let behind = move || !playback.playing.get() && !playback.at_end() && !sure.get();
    let actions = move |side: Side| match live.get() {
        true => view! {
            <button
                class="primary"
                hidden=move || !behind()
                on:click=move |_| playback.go_to(usize::MAX)
            >
                "Back to the game"
            </button>
            <button hidden=behind on:click=move |_| sure.update(|sure| *sure = !*sure)>
                {move || {
                    if sure.get() {
                        ["Keep playing", "Keep waiting"][waits]
                    } else {
                        ["Resign", "Leave"][waits]
                    }
                }}
            </button>
            <button class="danger" hidden=move || !sure.get() on:click=resign>
                {["Yes, resign", "Yes, leave"][waits]}
            </button>
        }
        .into_any(),
        false if !has_rematch => ().into_any(),
        false => view! {
            <button class="primary" on:click=move |_| rematch(side)>
                "Rematch as "
                {playback.look.sides[!side]}
            </button>
        }
        .into_any(),
    };
    view! {
        <div class="actions">{move || seat.side().map(actions)}</div>
        <Trouble problem=Signal::derive(move || errand.trouble.get().or(seat.trouble.get())) />
    }
}
