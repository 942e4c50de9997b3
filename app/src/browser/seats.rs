//! The seats that this browser holds. Their tokens are all that a person's "account" is.

use leptos::prelude::*;
use model::{GameId, NewGame, Problem, SeatGrant};
use serde::{Deserialize, Serialize};

use super::{Logins, Stored, api};

/// Seats of games that are over are kept only to say "You" in their replays.
const KEPT_OVER: usize = 200;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Held {
    grant: SeatGrant,
    over: bool,
}

#[derive(Clone, Copy)]
pub struct Seats {
    /// The latest first.
    held: Stored<Vec<Held>>,
    logins: Logins,
}

pub(super) fn provide() {
    provide_context(Seats { held: Stored::new("outflank.seats"), logins: expect_context() });
}

impl Seats {
    pub fn of(self, game: &GameId) -> Option<SeatGrant> {
        self.held
            .value
            .read()
            .iter()
            .find(|held| held.grant.id == *game)
            .map(|held| held.grant.clone())
    }

    pub fn open(self) -> Vec<GameId> {
        self.held
            .value
            .read()
            .iter()
            .filter(|held| !held.over)
            .map(|held| held.grant.id.clone())
            .collect()
    }

    /// Starts a game, keeps its seat and gives its address.
    pub async fn take(self, game: NewGame) -> Result<String, Problem> {
        let owner = untrack(|| self.logins.token(&game.opponent));
        Ok(self.keep(api::post("/games", owner.as_deref(), &game).await?))
    }

    /// Gives the address at which the seat is.
    pub fn keep(self, grant: SeatGrant) -> String {
        let address = crate::words::address(&grant.id, grant.room.as_ref());
        self.held.change(|seats| seats.insert(0, Held { grant, over: false }));
        address
    }

    pub fn mark_over(self, game: &GameId) {
        if self.held.value.read_untracked().iter().any(|held| held.grant.id == *game && !held.over)
        {
            self.held.change(|seats| {
                let mut over = 0;
                seats.retain_mut(|held| {
                    held.over |= held.grant.id == *game;
                    over += usize::from(held.over);
                    !held.over || over <= KEPT_OVER
                });
            });
        }
    }
}
