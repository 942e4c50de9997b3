//! Plays a claimed game for as long as agents are to move.

use std::sync::Arc;
use std::time::Duration;

use engine::House;
use model::{BySide, GameId, Side};
use referee::{Asking, Player, Table};
use tokio::sync::Semaphore;

use super::Occupant;
use super::commit::Step;
use super::queue::Lane;
use super::settle::Voided;
use super::stored::{Loaded, StoredGame};
use crate::error::refuse;
use crate::store::sql;
use crate::{Arena, Error, Result};

struct Seated {
    player: Player,
    time_limit: Duration,
    cores: Arc<Semaphore>,
}

impl Arena {
    /// Returns when the game is over, waits for a person or belongs to another node. A database
    /// that fails meanwhile costs nobody the game: play goes on from the last stored move.
    pub(super) async fn run(&self, id: &GameId, lane: &Lane) {
        let mut pause = Duration::from_millis(250);
        while let Err(error) = self.resume(id, lane).await {
            tracing::warn!(game = %id, %error, "a game is held up");
            tokio::time::sleep(pause).await;
            pause = (pause * 2).min(Duration::from_secs(60));
        }
    }

    async fn resume(&self, id: &GameId, lane: &Lane) -> Result<()> {
        let Loaded { game, table: Some(mut table) } = self.load(id).await? else { return Ok(()) };
        self.announce(&game.fixture);
        match self.seat_players(&game, lane).await {
            Ok(players) => self.play_agents(&game, &mut *table, &players).await,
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

    /// Refuses a game that is not to be played after all.
    async fn seat_players(&self, game: &StoredGame, lane: &Lane) -> Result<BySide<Seated>> {
        let seat = async |side: Side| {
            let (agent, player) = match &game.fixture.seats[side] {
                Occupant::Agent { id, version, .. } => {
                    let agent = self.roster.ever(id)?;
                    if !agent.is_active(game.fixture.game) && self.pair_is_untouched(game).await? {
                        refuse!(
                            Unavailable,
                            "{} left the ladder before the pair began.",
                            agent.name
                        );
                    }
                    (id.clone(), self.player(&self.recipe(id, *version).await?)?)
                }
                // Asked only on autopilot.
                Occupant::Person { .. } => (crate::RANDOM.into(), Player::House(House::Random)),
            };
            let time_limit = game.fixture.seats[side]
                .move_ms()
                .map_or(Duration::MAX, |ms| Duration::from_millis(ms.into()));
            Ok::<_, Error>(Seated { player, time_limit, cores: lane.cores(&agent) })
        };
        Ok(BySide::new(seat(Side::First).await?, seat(Side::Second).await?))
    }

    /// A pair that has begun is finished, or an owner could withdraw from a lost one.
    async fn pair_is_untouched(&self, game: &StoredGame) -> Result<bool> {
        let Some(pair) = &game.fixture.pair else { return Ok(false) };
        let begun = sql!(
            "SELECT seq FROM games JOIN moves ON moves.game = games.id AND seq = 0
             WHERE pair = $1 AND status <> 'void'",
            pair
        );
        Ok(begun.first::<i64>(&self.store).await?.is_none())
    }

    async fn play_agents(
        &self,
        game: &StoredGame,
        table: &mut dyn Table,
        players: &BySide<Seated>,
    ) -> Result<()> {
        let id = &game.id;
        while let Some(side) = game.fixture.agent_to_ask(table) {
            let Seated { player, time_limit, cores } = &players[side];
            let asking =
                Asking { game_id: id, time_limit: *time_limit, cores, luck: rand::random() };
            let answer = player.ask(table, side, &asking).await;
            let seq = table.seq();
            let void = answer.apply(table, side).err().map(|void| {
                tracing::warn!(game = %id, why = void.message, detail = void.detail, "a game is void");
                Voided { why: void.message, passing: true }
            });
            let voided = void.is_some();
            if !self.commit(game, table, Step { seq, side, answer: Some(&answer), void }).await? {
                // The person resigned meanwhile, say, but the calls were made all the same.
                self.charge(&game.fixture.holds, side, answer.calls).await?;
                return self.release_lease(id).await;
            }
            if voided {
                break;
            }
        }
        Ok(())
    }
}
