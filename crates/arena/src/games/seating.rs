//! From recipes to players that are ready for one game.

use std::sync::Arc;
use std::time::Duration;

use futures::future::OptionFuture;
use model::{BySide, Problem, ProgramLimits, Purpose, Side};
use referee::{Answer, Asking, Player, Table};
use sandbox::Room;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::Occupant;
use super::lane::Lane;
use super::stored::StoredGame;
use crate::agents::Recipe;
use crate::error::refuse;
use crate::programs::{Built, NotBuilt};
use crate::store::sql;
use crate::{Arena, Error, Result};

pub(crate) struct Seated {
    player: Player,
    time_limit: Duration,
    cores: Arc<Semaphore>,
    /// Bounds the calls that a remote agent has open.
    calls: Option<Arc<Semaphore>>,
    built: Option<Built>,
    pub(super) uses_house_model: bool,
    _slow_game: Option<OwnedSemaphorePermit>,
}

impl Seated {
    pub async fn ask(&self, table: &dyn Table, side: Side, game_id: &str) -> Answer {
        let _call = OptionFuture::from(self.calls.as_ref().map(|calls| calls.acquire())).await;
        let asking = Asking {
            game_id,
            time_limit: self.time_limit,
            cores: &self.cores,
            luck: rand::random(),
        };
        self.player.ask(table, side, &asking).await
    }

    pub fn is_program(&self) -> bool {
        self.built.is_some()
    }
}

/// What the programs of one game share.
pub(crate) struct Quarters {
    programs: u32,
    limits: ProgramLimits,
    room: Option<Room>,
    slow_game: Option<OwnedSemaphorePermit>,
}

impl Quarters {
    pub fn new(programs: u32, limits: ProgramLimits) -> Quarters {
        Quarters { programs, limits, room: None, slow_game: None }
    }
}

impl Arena {
    /// Refuses a recipe that this arena cannot play, and a source that does not compile.
    pub(crate) async fn seat(
        &self,
        recipe: &Recipe,
        quarters: &mut Quarters,
        lane: &Lane,
    ) -> Result<Seated> {
        let time_limit = recipe
            .move_ms(quarters.limits)
            .map_or(Duration::MAX, |ms| Duration::from_millis(ms.into()));
        let Recipe::Program { language, source } = recipe else {
            let player = self.player(recipe)?;
            let line = if let Player::House(house) = &player { house.id() } else { String::new() };
            return Ok(Seated {
                player,
                time_limit,
                cores: lane.cores(line),
                calls: None,
                built: None,
                uses_house_model: recipe.house_model().is_some(),
                _slow_game: None,
            });
        };
        let built = match self.build(*language, source).await {
            Ok(built) => built,
            Err(NotBuilt::Rejected(errors)) => {
                return Err(Problem::in_field("source", errors).into());
            }
            Err(NotBuilt::Lacking(why)) => refuse!(Unavailable, "{why}"),
            Err(NotBuilt::Failed(why)) => return Err(Error::internal(why)),
        };
        let room =
            quarters.room.get_or_insert_with(|| built.room(quarters.programs, quarters.limits));
        let player = Player::program(&built.build, room);
        Ok(Seated {
            player,
            time_limit,
            cores: lane.cores("programs".into()),
            calls: None,
            built: Some(built),
            uses_house_model: false,
            _slow_game: quarters.slow_game.take(),
        })
    }

    /// Refuses a game that is not to be played after all.
    pub(super) async fn seat_players(
        &self,
        game: &StoredGame,
        lane: &Lane,
    ) -> Result<BySide<Seated>> {
        let fixture = &game.fixture;
        // A person's side is asked only on autopilot.
        let mut recipes = BySide::new(Recipe::Random, Recipe::Random);
        let mut calls = BySide::new(None, None);
        for side in Side::BOTH {
            if let Occupant::Agent { id, version, .. } = &fixture.seats[side] {
                let agent = self.roster.ever(id)?;
                if !agent.is_active(fixture.game) && self.pair_is_untouched(game).await? {
                    refuse!(Unavailable, "{} left the ladder before the pair began.", agent.name);
                }
                recipes[side] = match fixture.purpose {
                    Purpose::Test => self.tested_recipe(&agent, *version).await?,
                    _ => self.recipe(id, *version).await?,
                };
                calls[side] = recipes[side]
                    .manner()
                    .map(|_| lane.line(format!("calls to {id}"), agent.games_at_once as usize));
            }
        }
        let programs =
            recipes.0.iter().filter(|recipe| matches!(recipe, Recipe::Program { .. })).count();
        let mut quarters = Quarters::new(programs as u32, fixture.limits);
        if programs > 0 && recipes.find(|recipe| recipe.manner().is_some()).is_some() {
            quarters.slow_game = self.slow_game().await;
        }
        let seated = async {
            let first = self.seat(&recipes[Side::First], &mut quarters, lane).await?;
            let second = self.seat(&recipes[Side::Second], &mut quarters, lane).await?;
            let BySide([first_calls, second_calls]) = calls;
            Ok(BySide::new(
                Seated { calls: first_calls, ..first },
                Seated { calls: second_calls, ..second },
            ))
        };
        match seated.await {
            // The compiler quotes the source, and a void game's reason is public.
            Err(Error::Refused(problem)) if problem.field.is_some() => {
                refuse!(Unavailable, "A program no longer compiles on this arena.")
            }
            seated => seated,
        }
    }

    /// A pair that has begun is finished, or an owner could withdraw from a lost one.
    pub(crate) async fn pair_is_untouched(&self, game: &StoredGame) -> Result<bool> {
        let Some(pair) = &game.fixture.pair else { return Ok(false) };
        let begun = sql!(
            "SELECT replays FROM games WHERE pair = $1 AND status <> 'void' AND (
                 room IS NOT NULL AND status <> 'queued'
                 OR EXISTS (SELECT 1 FROM moves WHERE moves.game = id AND micros IS NOT NULL))",
            pair
        );
        Ok(begun.first::<i64>(&self.store).await?.is_none())
    }
}
