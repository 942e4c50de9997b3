//! Plays a claimed game for as long as agents are to move.

use std::time::{Duration, Instant};

use model::{BySide, GameId, Side};
use referee::{Answer, Fault, Table, Void};

use super::Seated;
use super::commit::Step;
use super::lane::Slot;
use super::settle::Voided;
use super::stored::{Loaded, StoredGame};
use crate::nodes::clock::stalled_at;
use crate::{Arena, Error, Result, now};

impl Arena {
    /// Returns when the game is over, waits for a person or belongs to another node. A database
    /// that fails meanwhile costs nobody the game: play goes on from the last stored move.
    pub(super) async fn run(self, id: GameId, mut slot: Slot) {
        let mut pause = Duration::from_millis(250);
        let mut played = self.resume(&id, &mut slot).await;
        while let Err(error) = played {
            tracing::warn!(game = %id, %error, "a game is held up");
            let _ = tokio::time::timeout(pause, self.nodes.reconnected.notified()).await;
            pause = (pause * 2).min(Duration::from_secs(60));
            played = match self.holds_lease(&id).await {
                Ok(true) => self.resume(&id, &mut slot).await,
                lost => lost.map(drop),
            };
        }
    }

    async fn resume(&self, id: &GameId, slot: &mut Slot) -> Result<()> {
        let Loaded { game, table: Some(mut table) } = self.load(id).await? else { return Ok(()) };
        // A room announces its own start, and its game is resumed after every move that is sent.
        if game.fixture.room.is_none() {
            self.announce(&game.fixture);
        }
        let mut players = match self.programs.parked.take(id) {
            Some(players) => Ok(players),
            None => self.seat_players(&game, &slot.lane).await,
        };
        if self.store.is_shared() && matches!(players, Err(Error::Refused(_))) {
            // The game may have reached this node before the news of its agents did.
            for agent in game.fixture.seats.0.iter().filter_map(|seat| seat.agent()) {
                self.load_roster(Some(agent)).await?;
            }
            players = self.seat_players(&game, &slot.lane).await;
        }
        match players {
            Ok(players) => self.play_agents(&game, &mut *table, players, slot).await,
            Err(Error::Refused(why)) => {
                // As an answer, it is stored only if the game is still this node's.
                let fault = Fault::Arena(Void { message: why.message.clone(), detail: None });
                let answer = Some(&Answer::new(Err(fault), Duration::ZERO));
                let void = Some(Voided { why: why.message, passing: false });
                self.commit(
                    &game,
                    &*table,
                    Step { seq: table.seq(), side: Side::First, answer, void },
                )
                .await?;
                self.release_lease(id).await
            }
            Err(error) => Err(error),
        }
    }

    /// Asks for a move. The operator's model server has its slots for all nodes together.
    pub(crate) async fn ask(
        &self,
        seated: &Seated,
        table: &dyn Table,
        side: Side,
        id: &str,
    ) -> Result<Answer> {
        let mut _slot = None;
        if seated.uses_house_model && self.store.is_shared() {
            let slots = self.settings.model_slots.max(1);
            let here =
                self.queue.agents.line("the model server".into(), slots).acquire_owned().await;
            _slot = Some((self.turn("the model server", slots).await?, here));
        }
        Ok(seated.ask(table, side, id).await)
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
            if self.is_stopping() {
                self.release_lease(id).await?;
                slot.lane.wake.tell_others();
                return Ok(());
            }
            let agent = game.fixture.seats[side].agent().and_then(|id| self.roster.ever(id).ok());
            let asked_at = now();
            let answer = slot.wait_for(side, self.ask(&seated[side], table, side, id)).await?;
            // The signal that stops this node may have reached a program too.
            if answer.action.is_err() && (stalled_at() > asked_at || self.is_stopping()) {
                self.charge(&game.fixture.holds, side, answer.calls).await?;
                return Err(Error::internal(
                    "this node may have caused a fault, so it is not counted",
                ));
            }
            if let Some(kind) = agent.map(|agent| agent.recipe.kind()) {
                self.measures.answered(kind, answer.time);
            }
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
            let storing = Instant::now();
            let stored =
                self.commit(game, table, Step { seq, side, answer: Some(&answer), void }).await?;
            self.measures.storing.observe(storing.elapsed().as_secs_f64());
            if !stored {
                self.programs.parked.take(id);
                // The person resigned meanwhile, say, but the calls were made all the same.
                self.charge(&game.fixture.holds, side, answer.calls).await?;
                return self.release_lease(id).await;
            }
        }
        Ok(())
    }
}
