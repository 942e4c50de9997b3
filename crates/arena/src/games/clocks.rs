//! The clocks of those who send their own moves: people and pull agents.

use model::{GameId, Millis, Side, Topic, Verdict};
use referee::Outcome;

use super::{Ending, Fixture, Stop};
use crate::store::sql;
use crate::{Arena, Result, now};

const FIRST_MOVE_MS: Millis = 600_000;

impl Arena {
    /// The time that a person or a pull agent has for a move.
    pub(crate) fn clock_ms(&self, fixture: &Fixture) -> Millis {
        let usual = match fixture.room {
            Some(_) => self.settings.room_patience,
            None => self.settings.patience,
        };
        fixture.clock_ms.map_or(usual.as_millis() as Millis, Millis::from)
    }

    /// How long the person or pull agent to move in a room has been at it.
    pub(crate) fn turn_ms(&self, game: &super::StoredGame) -> Option<Millis> {
        let deadline = game.progress.deadline.filter(|_| game.fixture.room.is_some())?;
        Some((now() - deadline + self.clock_ms(&game.fixture)).max(0))
    }

    /// Calls that are set aside for a visitor who has yet to move are not kept from others long.
    pub(crate) fn deadline_in(&self, fixture: &Fixture, has_moved: bool) -> Millis {
        let is_brief = !has_moved && !fixture.holds.is_empty() && fixture.room.is_none();
        now() + self.clock_ms(fixture).min(if is_brief { FIRST_MOVE_MS } else { Millis::MAX })
    }

    /// Acts on every clock and timer that has run out. One that ran while the arena was out of
    /// reach starts afresh first; `restarted` is when they last did.
    pub(super) async fn read_clocks(&self, restarted: &mut Millis) -> Result<()> {
        let in_reach = self.in_reach();
        if in_reach.start > *restarted {
            self.restart_clocks(in_reach.start).await?;
            self.restart_room_timers(in_reach.start).await?;
            self.live.touch_all(|topic| matches!(topic, Topic::Game(_) | Topic::Room(_)));
            *restarted = in_reach.start;
        }
        self.expire_abandoned(in_reach.end).await?;
        self.expire_rooms(in_reach.end).await?;
        self.refresh_presence().await
    }

    async fn restart_clocks(&self, at: Millis) -> Result<()> {
        let patience = self.settings.patience.as_millis() as Millis;
        let afresh = sql!(
            "UPDATE games SET deadline = afresh.deadline FROM (
                 SELECT id, $1 + CASE
                     WHEN clock_ms IS NOT NULL THEN clock_ms
                     WHEN room IS NOT NULL THEN $3
                     WHEN holds <> '[]' AND NOT EXISTS (
                         SELECT 1 FROM moves WHERE moves.game = games.id AND seq > 0) THEN $4
                     ELSE $2 END AS deadline
                 FROM games WHERE deadline IS NOT NULL) AS afresh
             WHERE games.id = afresh.id AND games.deadline < afresh.deadline",
            at,
            patience,
            self.settings.room_patience.as_millis() as Millis,
            patience.min(FIRST_MOVE_MS)
        );
        afresh.run(&self.store).await.map(drop)
    }

    /// Ends the games whose person or pull agent is past the deadline.
    async fn expire_abandoned(&self, until: Millis) -> Result<()> {
        let due = sql!("SELECT id FROM games WHERE deadline < $1 LIMIT 1000", until);
        for id in due.all::<GameId>(&self.store).await? {
            // The deadline is read after the moves, or a new turn could be held to the old one.
            let Some(table) = self.load(&id).await?.table else { continue };
            let game = self.stored_game(&id).await?;
            let late = |&side: &Side| {
                game.fixture.sends_moves(side)
                    && game.progress.deadline.is_some_and(|deadline| deadline < until)
            };
            let Some(side) = table.to_move().filter(late) else { continue };
            let lost = |verdict, why: &str| {
                Ending::Finished(Outcome {
                    winner: Some(!side),
                    verdict,
                    message: Some(why.into()),
                })
            };
            let ending = if game.fixture.room.is_some() {
                lost(Verdict::TimeLimit, "No move came before the deadline.")
            } else if table.log_from(0).iter().all(|entry| entry.side != side) {
                // Opening a board and walking away is no game, and no win for the agent.
                Ending::void("The visitor never moved.")
            } else {
                lost(Verdict::Abandoned, "The visitor left the game.")
            };
            self.commit_stop(&game, &*table, Stop { side, ending, closes: Some("timeout") })
                .await?;
        }
        Ok(())
    }
}
