//! The seats that this browser holds. Their tokens are all that a person's "account" is.

use gloo_storage::{LocalStorage, Storage};
use leptos::ev;
use leptos::prelude::*;
use model::{GameId, NewGame, Problem, SeatGrant};
use serde::{Deserialize, Serialize};

use super::api;

const KEY: &str = "outflank.seats";
/// Seats of games that are over are kept only to say "You" in their replays.
const KEPT_OVER: usize = 200;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Held {
    grant: SeatGrant,
    over: bool,
}

/// The latest first. Empty until the page is hydrated, as on the server.
#[derive(Clone, Copy)]
pub struct Seats(RwSignal<Vec<Held>>);

pub(super) fn provide() {
    let seats = Seats(RwSignal::default());
    provide_context(seats);
    Effect::new(move || {
        seats.read_storage();
        window_event_listener(ev::storage, move |_| seats.read_storage());
    });
}

impl Seats {
    pub fn of(self, game: &GameId) -> Option<SeatGrant> {
        self.0.read().iter().find(|held| held.grant.id == *game).map(|held| held.grant.clone())
    }

    pub fn open(self) -> Vec<GameId> {
        self.0.read().iter().filter(|held| !held.over).map(|held| held.grant.id.clone()).collect()
    }

    /// Starts a game, keeps its seat and gives its address.
    pub async fn take(self, game: NewGame) -> Result<String, Problem> {
        let grant: SeatGrant = api::post("/games", None, &game).await?;
        let address = format!("/games/{}", grant.id);
        self.change(|seats| seats.insert(0, Held { grant, over: false }));
        Ok(address)
    }

    pub fn mark_over(self, game: &GameId) {
        if self.0.read_untracked().iter().any(|held| held.grant.id == *game && !held.over) {
            self.change(|seats| {
                let mut over = 0;
                seats.retain_mut(|held| {
                    held.over |= held.grant.id == *game;
                    over += usize::from(held.over);
                    !held.over || over <= KEPT_OVER
                });
            });
        }
    }

    fn read_storage(self) {
        if let Ok(seats) = LocalStorage::get(KEY) {
            self.0.set(seats);
        }
    }

    fn change(self, change: impl FnOnce(&mut Vec<Held>)) {
        self.read_storage();
        self.0.update(change);
        // With full storage the seat lasts as long as the tab.
        let _ = LocalStorage::set(KEY, &*self.0.read_untracked());
    }
}
