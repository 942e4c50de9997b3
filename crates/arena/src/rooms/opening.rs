//! Opening a room, and starting its game once both seats are taken.

use std::ops::RangeInclusive;
use std::sync::Arc;

use model::{
    BySide, CupId, GameKind, Guest, NewRoom, Problem, Purpose, RoomGrant, RoomId, SeatGrant,
    SeatState, Side,
};

use super::StoredRoom;
use super::chat::note;
use super::seats::fresh_uid;
use crate::agents::Agent;
use crate::error::{at, refuse};
use crate::games::{Fixture, Occupant};
use crate::owners::fields::number;
use crate::store::{Tx, sql};
use crate::{Arena, Error, Origin, Result, now, tokens};

const MOVE_SECONDS: RangeInclusive<u32> = 1..=3600;

#[derive(Default)]
pub(crate) struct Setting {
    /// Drawn unless given.
    pub id: Option<RoomId>,
    /// The pull agent that opens it.
    pub host: Option<model::AgentId>,
    /// Its free seat is not one that a person keeps for a friend.
    pub for_agents: bool,
    pub bot_exclusive: bool,
    /// Whose seat is only held for them, until they come.
    pub absent: BySide<bool>,
    /// How long it waits, if not as long as usual.
    pub wait_ms: Option<i64>,
    pub limit_ms: Option<i64>,
    pub cup: Option<CupPlace>,
}

impl Setting {
    /// A room in which only the pull agents are still to come.
    pub fn for_pull_agents(fixture: &Fixture) -> Setting {
        let absent = BySide::from_fn(|side| fixture.seats[side].pulls());
        Setting { for_agents: true, absent, ..Setting::default() }
    }
}

pub(crate) struct CupPlace {
    pub cup: CupId,
    pub round: u32,
    pub tie: u32,
    pub leg: u32,
    pub swapped: bool,
}

/// The options of a game whose players choose its innings.
pub(crate) fn rules_options(game: GameKind, innings: i64, start: i64) -> Result<Option<String>> {
    let options = rules::baseball::Options::new(innings, start).map_err(at("innings"))?;
    let chosen = (game == GameKind::Baseball).then(|| serde_json::to_string(&options));
    chosen.transpose().map_err(Error::internal)
}

impl Arena {
    pub(crate) fn must_offer_game(&self, game: GameKind) -> Result<(), Problem> {
        match self.games().contains(&game) {
            true => Ok(()),
            false => Err(Problem::in_field("game", format!("This arena does not offer {game}."))),
        }
    }

    /// The house's engine at a level, or else a middle one.
    pub(crate) fn house_bot(&self, game: GameKind, level: Option<u32>) -> Result<Arc<Agent>> {
        let levels = self.levels(game);
        if levels.is_empty() {
            refuse!(Unavailable, "This arena has no house bot for {game}.");
        }
        let level = number("level", level, 1..=levels.len() as u32)?;
        self.roster.get(&levels[level.map_or(levels.len().div_ceil(2), |at| at as usize) - 1].id)
    }

    /// Opens a room for a person, who takes one of its seats.
    pub async fn host(&self, new: &NewRoom, origin: Origin) -> Result<RoomGrant> {
        self.must_offer_game(new.game)?;
        let (side, guest) = (new.side.unwrap_or(Side::First), new.guest.unwrap_or(Guest::Anyone));
        let (seat_token, invite) =
            (tokens::secret(), (guest == Guest::Friend).then(tokens::secret));
        let mut seats = BySide::new(Occupant::Vacant, Occupant::Vacant);
        seats[side] = Occupant::person(&seat_token);
        if let Some(invite) = &invite {
            seats[!side] = Occupant::person(invite);
        } else if guest == Guest::House {
            seats[!side] = self.playing(&*self.house_bot(new.game, new.level)?);
        }
        let mut fixture = self.fixture(new.game, Purpose::Friendly, seats);
        fixture.names[side] = Some(self.person_name(new.name.as_deref())?);
        fixture.names[!side] = invite.as_ref().map(|_| String::new());
        fixture.clock_ms =
            number("move_seconds", new.move_seconds, MOVE_SECONDS)?.map(|s| s * 1000);
        if let Some(options) = rules_options(new.game, new.innings.unwrap_or(9).into(), 1)? {
            fixture.options = options;
        }
        self.game_starts.spend(origin)?;

        let setting = Setting {
            for_agents: guest != Guest::Friend,
            bot_exclusive: guest == Guest::House,
            absent: BySide::from_fn(|seat| seat != side && guest == Guest::Friend),
            ..Setting::default()
        };
        let mut tx = self.store.begin().await?;
        let room = self.open_room(&mut tx, &fixture, setting).await?;
        tx.commit().await?;
        self.announce_room(&room);
        let (id, room) = (room.game.id.clone(), Some(room.live_id.clone()));
        Ok(RoomGrant { seat: SeatGrant { id, side, seat_token, room }, invite })
    }

    /// Stores a room and its game, which starts if nobody is missing.
    pub(crate) async fn open_room(
        &self,
        tx: &mut Tx,
        fixture: &Fixture,
        setting: Setting,
    ) -> Result<StoredRoom> {
        let id = setting.id.unwrap_or_else(|| RoomId(tokens::random_id()[..8].to_uppercase()));
        // With a clock, a rated game is never closed because its players are silent.
        let usual = fixture.pair.as_ref().map(|_| self.settings.room_patience.as_millis() as u32);
        let (room, clock_ms) = (Some(id.clone()), fixture.clock_ms.or(usual));
        let fixture = &Fixture { room, clock_ms, ..fixture.clone() };
        let game = self.insert_row(tx, fixture, None).await?;
        let BySide([first, second]) = BySide::from_fn(|side| match &fixture.seats[side] {
            Occupant::Vacant => None,
            seat => (!setting.absent[side]).then(|| fresh_uid(seat)),
        });
        let wait_ms = setting.wait_ms.unwrap_or(self.settings.room_patience.as_millis() as i64);
        let cup = setting.cup.as_ref();
        let opened = sql!(
            "INSERT INTO rooms (live_id, game_id, opened_at, for_agents, bot_exclusive, first_uid,
                 second_uid, limit_ms, closes_at, timer_ms, cup, cup_round, cup_tie, cup_leg,
                 swapped, unreported, host)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)
             ON CONFLICT DO NOTHING",
            id,
            game,
            now(),
            setting.for_agents,
            setting.bot_exclusive,
            first,
            second,
            setting.limit_ms,
            now() + wait_ms,
            wait_ms,
            cup.map(|place| &place.cup),
            cup.map(|place| place.round),
            cup.map(|place| place.tie),
            cup.map(|place| place.leg),
            cup.is_some_and(|place| place.swapped),
            cup.is_some(),
            setting.host,
        );
        if opened.run(&mut *tx).await? == 0 {
            refuse!(RoomConflict, "There is a room {id} already. Choose another id, or none.");
        }
        let room = StoredRoom::read(&mut *tx, &id).await?;
        self.start_if_full(tx, room).await
    }

    /// Gives the room as it then is.
    pub(super) async fn start_if_full(&self, tx: &mut Tx, room: StoredRoom) -> Result<StoredRoom> {
        if room.started_at.is_some()
            || Side::BOTH.iter().any(|&side| room.seat_state(side) != SeatState::Taken)
        {
            return Ok(room);
        }
        self.release_game(tx, &room.game).await?;
        sql!(
            "UPDATE rooms SET started_at = $2, closes_at = limit_ms + $2, timer_ms = limit_ms
             WHERE live_id = $1",
            room.live_id,
            now()
        )
        .run(&mut *tx)
        .await?;
        note(tx, &room.live_id, "The game has begun.").await?;
        StoredRoom::read(tx, &room.live_id).await
    }
}
