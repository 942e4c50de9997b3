//! A room as the store holds it, with its game's row.

use model::{
    BySide, Code, CupId, MatchStatus, Millis, RoomBrief, RoomId, RoomSeat, SeatState, Side, Topic,
};

use crate::games::{Occupant, StoredGame};
use crate::store::{Column, FromRow, Row, Tx, Via, record, sql};
use crate::{Arena, Result};

/// Who is at a seat. Whom it is for is the game's [`Occupant`].
#[derive(Default)]
pub(crate) struct Chair {
    /// Set while the seat is taken.
    pub uid: Option<String>,
    /// The hash of a pull agent's session key.
    pub key: Option<String>,
    /// A pull agent's latest call, rounded up.
    pub seen: Millis,
}

record! {
    pub(crate) struct RoomRow {
        live_id: RoomId,
        opened_at: Millis,
        started_at: Option<Millis>,
        host: Option<model::AgentId>,
        limit_ms: Option<Millis>,
        for_agents: bool,
        bot_exclusive: bool,
        closes_at: Option<Millis>,
        closed_reason: Option<String>,
        cup: Option<CupId>,
    }
}

pub(crate) struct StoredRoom {
    row: RoomRow,
    pub game: StoredGame,
    pub chairs: BySide<Chair>,
}

impl std::ops::Deref for StoredRoom {
    type Target = RoomRow;

    fn deref(&self) -> &RoomRow {
        &self.row
    }
}

impl FromRow for StoredRoom {
    fn from_row(row: &Row) -> Result<StoredRoom> {
        let chair = |[uid, key, seen]: [&str; 3]| -> Result<Chair> {
            let (uid, key) = (Column::get(row, uid)?, Column::get(row, key)?);
            Ok(Chair { uid, key, seen: Column::get(row, seen)? })
        };
        Ok(StoredRoom {
            row: RoomRow::from_row(row)?,
            game: StoredGame::from_row(row)?,
            chairs: BySide::new(
                chair(["first_uid", "first_key", "first_seen"])?,
                chair(["second_uid", "second_key", "second_seen"])?,
            ),
        })
    }
}

impl StoredRoom {
    pub async fn read<'a>(via: impl Into<Via<'a>>, id: &RoomId) -> Result<StoredRoom> {
        let room = sql!("SELECT * FROM rooms JOIN games ON id = game_id WHERE live_id = $1", id);
        room.first(via).await?.ok_or_else(|| {
            Code::NotFound.because(format!("There is no room \"{:.40}\".", id.0)).into()
        })
    }

    /// Reads a room that nobody else changes until `tx` ends. The lock is on its game's row, which
    /// the end of a game takes first too.
    pub async fn lock(tx: &mut Tx, id: &RoomId) -> Result<StoredRoom> {
        sql!(
            "UPDATE games SET room = room WHERE id = (SELECT game_id FROM rooms WHERE live_id = $1)",
            id
        )
        .run(&mut *tx)
        .await?;
        StoredRoom::read(tx, id).await
    }

    /// Stores one seat as it is here.
    pub async fn save_seat(&self, tx: &mut Tx, side: Side) -> Result<()> {
        self.game.save_seats(tx).await?;
        let Chair { uid, key, seen } = &self.chairs[side];
        let text = BySide::new(
            "UPDATE rooms SET first_uid = $2, first_key = $3, first_seen = $4 WHERE live_id = $1",
            "UPDATE rooms SET second_uid = $2, second_key = $3, second_seen = $4 WHERE live_id = $1",
        );
        sql!(text[side], self.live_id, uid, key, seen).run(tx).await.map(drop)
    }

    pub fn status(&self) -> MatchStatus {
        self.game.progress.status.into()
    }

    pub fn seat(&self, side: Side) -> &Occupant {
        &self.game.fixture.seats[side]
    }

    pub fn seat_state(&self, side: Side) -> SeatState {
        match (self.seat(side), &self.chairs[side].uid) {
            (Occupant::Vacant, _) => SeatState::Free,
            (_, None) => SeatState::Held,
            (_, Some(_)) => SeatState::Taken,
        }
    }

    /// Whether its players were named for it, so that a seat stays theirs when they leave it.
    pub fn is_arranged(&self) -> bool {
        self.cup.is_some() || self.game.fixture.pair.is_some()
    }
}

impl Arena {
    pub(crate) fn room_brief(&self, room: &StoredRoom) -> RoomBrief {
        RoomBrief {
            id: room.live_id.clone(),
            game: room.game.fixture.game,
            game_id: room.game.id.clone(),
            status: room.status(),
            seats: BySide::from_fn(|side| RoomSeat {
                state: room.seat_state(side),
                name: self.seat_name(&room.game.fixture, side),
                agent: room.seat(side).agent().cloned(),
            }),
            bot_exclusive: room.bot_exclusive,
            cup: room.cup.clone(),
            created_at: room.opened_at,
            closes_at: room.closes_at,
            closed_reason: room.closed_reason.clone(),
        }
    }

    /// Tells everyone concerned that a room's seats or status have changed.
    pub(crate) fn announce_room(&self, room: &StoredRoom) {
        self.announce(&room.game.fixture);
        self.live.touch(&Topic::Game(room.game.id.clone()));
        if let Some(cup) = &room.cup {
            self.live.touch(&Topic::Cup(cup.clone()));
        }
        self.queue.people.wake.notify_one();
        self.queue.agents.wake.notify_one();
    }
}
