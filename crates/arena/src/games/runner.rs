//! Plays a claimed game for as long as agents are to move.

use std::sync::Arc;
use std::time::Duration;

use model::{BySide, GameId, Side};
use referee::{Asking, Player};
use tokio::sync::Semaphore;

use super::Occupant;
use super::commit::Step;
use super::queue::Lane;
use super::stored::Loaded;
use crate::{Arena, Result};

impl Arena {
    /// Returns when the game is over, waits for a person or belongs to another node. A database
    /// that fails meanwhile costs nobody the game: play goes on from the last stored move.
    pub(super) async fn run(&self, id: &GameId, lane: &Lane) {
        let mut pause = Duration::from_millis(250);
        while let Err(error) = self.play_agents(id, lane).await {
            tracing::warn!(game = %id, %error, "a game is held up");
            tokio::time::sleep(pause).await;
            pause = (pause * 2).min(Duration::from_secs(30));
        }
    }

    async fn play_agents(&self, id: &GameId, lane: &Lane) -> Result<()> {
        let Loaded { game, table: Some(mut table) } = self.load(id).await? else { return Ok(()) };
        self.announce(&game.fixture);
        let mut players: BySide<Option<(Player, Duration, Arc<Semaphore>)>> = BySide::default();
        for side in Side::BOTH {
            if let Occupant::Agent { id, version, move_ms } = &game.fixture.seats[side] {
                let time_limit =
                    move_ms.map_or(Duration::MAX, |ms| Duration::from_millis(ms.into()));
                players[side] =
                    Some((self.player(id, *version).await?, time_limit, lane.cores(id)));
            }
        }
        while let Some(side) = game.fixture.agent_to_ask(&*table)
            && let Some((player, time_limit, cores)) = &players[side]
        {
            let asking =
                Asking { game_id: id, time_limit: *time_limit, cores, luck: rand::random() };
            let answer = player.ask(&*table, side, &asking).await;
            let seq = table.seq();
            let void = answer.apply(&mut *table, side).err().map(|void| {
                tracing::warn!(game = %id, why = void.message, detail = void.detail, "a game is void");
                void.message
            });
            let voided = void.is_some();
            if !self.commit(&game, &*table, Step { seq, side, answer: Some(&answer), void }).await?
            {
                // If the game goes on, as after a person's hidden move, it is claimed afresh.
                return self.release_lease(id).await;
            }
            if voided {
                break;
            }
        }
        Ok(())
    }
}
