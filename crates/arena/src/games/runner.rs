//! Plays a claimed game for as long as agents are to move.

use std::time::Duration;

use model::{BySide, GameId, Side};
use referee::Table;

use super::Seated;
use super::commit::Step;
use super::lane::Slot;
use super::settle::Voided;
use super::stored::{Loaded, StoredGame};
use crate::{Arena, Error, Result};

impl Arena {
    /// Returns when the game is over, waits for a person or belongs to another node. A database
    /// that fails meanwhile costs nobody the game: play goes on from the last stored move.
    pub(super) async fn run(self, id: GameId, mut slot: Slot) {
        let mut pause = Duration::from_millis(250);
        while let Err(error) = self.resume(&id, &mut slot).await {
            tracing::warn!(game = %id, %error, "a game is held up");
            tokio::time::sleep(pause).await;
            pause = (pause * 2).min(Duration::from_secs(60));
        }
    }

    async fn resume(&self, id: &GameId, slot: &mut Slot) -> Result<()> {
        let Loaded { game, table: Some(mut table) } = self.load(id).await? else { return Ok(()) };
        self.announce(&game.fixture);
        let players = match self.programs.parked.take(id) {
            Some(players) => Ok(players),
            None => self.seat_players(&game, &slot.lane).await,
        };
        match players {
            Ok(players) => self.play_agents(&game, &mut *table, players, slot).await,
            Err(Error::Refused(why)) => {
                let void = Some(Voided { why: why.message, passing: false });
                self.commit(
                    &game,
                    &*table,
                    Step { seq: table.seq(), side: Side::First, answer: None, void },
                )
                .await?;
                self.release_lease(id).await
            }
            Err(error) => Err(error),
        }
    }

    async fn play_agents(
        &self,
        game: &StoredGame,
        table: &mut dyn Table,
        players: BySide<Seated>,
        slot: &mut Slot,
    ) -> Result<()> {
        let (id, mut players) = (&game.id, Some(players));
        while let Some((side, seated)) = game.fixture.agent_to_ask(table).zip(players.as_ref()) {
            let answer = slot.wait_for(side, seated[side].ask(table, side, id)).await;
            let seq = table.seq();
            let void = answer.apply(table, side).err().map(|void| {
                tracing::warn!(game = %id, why = void.message, detail = void.detail, "a game is void");
                Voided { why: void.message, passing: true }
            });
            // Before the move is stored, since the person may answer it at once.
            let waits = table.to_move().is_some() && game.fixture.agent_to_ask(table).is_none();
            let leaving = players.take_if(|_| waits || void.is_some());
            if let Some(seated) =
                leaving.filter(|seated| waits && seated.find(Seated::is_program).is_some())
            {
                self.programs.parked.park(id, seated);
            }
            if !self.commit(game, table, Step { seq, side, answer: Some(&answer), void }).await? {
                self.programs.parked.take(id);
                // The person resigned meanwhile, say, but the calls were made all the same.
                self.charge(&game.fixture.holds, side, answer.calls).await?;
                return self.release_lease(id).await;
            }
        }
        Ok(())
    }
}
