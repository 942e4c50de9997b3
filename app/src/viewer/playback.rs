//! Which position of a game is shown, and the pace at which it moves on.

use std::time::Duration;

use leptos::prelude::*;
use model::{HostedGame, Millis, Side, Topic};
use serde::{Deserialize, Serialize};

use crate::boards::{Line, Look, Moment, told_moves};
use crate::browser::{follow, now};

/// Agents can finish a game in a blink; the eye needs this long for a move, and more for a pass.
const PACE: Millis = 550;
const COMMENTED_PACE: Millis = 900;
const PASS_PACE: Millis = 1100;
const AUTOPILOT_PACE: Millis = 120;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Start {
    /// At the latest move, keeping up with the game if it goes on.
    Latest,
    /// From the first move, playing.
    Watch,
    /// Paused after this many moves.
    At(usize),
}

#[derive(Clone, Copy)]
pub struct Playback {
    pub look: &'static Look,
    /// As the server last told it.
    pub game: RwSignal<HostedGame>,
    /// The visitor's own line, while it is ahead of the server's.
    pub ahead: RwSignal<Vec<String>>,
    pub moves: Memo<Vec<String>>,
    pub moments: Memo<Vec<Moment>>,
    /// The number of moves shown.
    pub ply: Memo<usize>,
    pub playing: RwSignal<bool>,
    cursor: RwSignal<usize>,
    stepped_at: StoredValue<Millis>,
}

impl Playback {
    pub fn new(look: &'static Look, game: HostedGame, start: Start) -> Playback {
        let (cursor, playing) = match start {
            Start::Latest => (game.record.moves.len(), game.record.status.is_live()),
            Start::Watch => (0, true),
            Start::At(ply) => (ply.min(game.record.moves.len()), false),
        };
        let (game, ahead, cursor) =
            (RwSignal::new(game), RwSignal::<Vec<String>>::default(), RwSignal::new(cursor));
        let moves = Memo::new(move |_| {
            let (game, ahead) = (game.read(), ahead.read());
            if game.record.status.is_live() && ahead.len() > game.record.moves.len() {
                ahead.clone()
            } else {
                told_moves(&game)
            }
        });
        let moments = Memo::new(move |_| {
            (look.moments)(&Line {
                options: game.read_untracked().record.options.clone(),
                moves: moves.get(),
            })
        });
        let ply = Memo::new(move |_| cursor.get().min(moments.read().len() - 1));
        let (playing, stepped_at) = (RwSignal::new(playing), StoredValue::new(now()));
        let playback =
            Playback { look, game, ahead, moves, moments, ply, playing, cursor, stepped_at };
        playback.keep_pace();
        follow(
            move || {
                game.with(|game| game.record.status.is_live().then(|| Topic::Game(game.id.clone())))
            },
            move |update| playback.hear(update),
        );
        playback
    }

    /// Takes the server's word, unless a later one has overtaken it.
    pub fn hear(self, update: HostedGame) {
        self.game.maybe_update(|game| {
            let progress = |game: &HostedGame| {
                let status = game.record.status;
                (!status.is_live(), game.record.moves.len(), status != model::Status::Queued)
            };
            let news = progress(&update) >= progress(game) && update != *game;
            if news {
                *game = update;
            }
            news
        });
    }

    pub fn len(self) -> usize {
        self.moves.read().len()
    }

    pub fn at_end(self) -> bool {
        // In this order. An effect that checks `ply` first misses a change of the moves behind it.
        self.len() == self.ply.get()
    }

    pub fn is_live(self) -> bool {
        self.game.read().record.status.is_live()
    }

    /// Whether the game is over and its last position is the one shown.
    pub fn shows_result(self) -> bool {
        self.at_end() && !self.is_live()
    }

    pub fn moment(self) -> Moment {
        self.moments.read()[self.ply.get()]
    }

    pub fn shown_line(self) -> Signal<Line> {
        Signal::derive(move || self.line_so_far())
    }

    pub fn line_so_far(self) -> Line {
        let options = self.game.read_untracked().record.options.clone();
        Line { options, moves: self.moves.read()[..self.ply.get()].to_vec() }
    }

    /// The side that has just passed, for as long as that is news.
    pub fn passer(self) -> Option<Side> {
        let (moments, ply) = (self.moments.read(), self.ply.get());
        moments[ply.saturating_sub(1)..=ply].iter().find(|moment| moment.forced)?.to_move
    }

    pub fn go_to(self, ply: usize) {
        let len = untrack(|| self.len());
        self.show(ply.min(len));
        self.playing.set(ply >= len && untrack(|| self.is_live()));
    }

    pub fn toggle(self) {
        match untrack(|| self.shows_result()) {
            true => self.replay(),
            false => self.playing.update(|playing| *playing = !*playing),
        }
    }

    pub fn replay(self) {
        self.show(0);
        self.playing.set(true);
    }

    pub(super) fn show(self, ply: usize) {
        self.stepped_at.try_set_value(now());
        self.cursor.try_set(ply);
    }

    fn keep_pace(self) {
        Effect::new(move || {
            if !self.playing.get() || self.at_end() {
                return;
            }
            let usual = match self.look.commentary {
                _ if self.moment().forced => PASS_PACE,
                Some(_) => COMMENTED_PACE,
                None => PACE,
            };
            let pace = if self.game.read().autopilot { AUTOPILOT_PACE } else { usual };
            let wait = (self.stepped_at.get_value() + pace - now()).clamp(0, pace);
            let next = self.ply.get() + 1;
            if let Ok(step) =
                set_timeout_with_handle(move || self.show(next), Duration::from_millis(wait as u64))
            {
                on_cleanup(move || step.clear());
            }
        });
    }
}
