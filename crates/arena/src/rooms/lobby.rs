//! Reading rooms.

use model::{AgentId, GameKind, Lobby, Room, RoomId};

use super::StoredRoom;
use crate::store::{Column, FromRow, Row, sql};
use crate::{Arena, Result};

const LISTED: i64 = 100;

/// Which of the rooms that are not closed an agent wants listed.
pub(crate) struct Wanted<'a> {
    pub game: Option<GameKind>,
    pub for_agents: bool,
    pub agent: &'a AgentId,
    /// Only those with a seat that the agent could take now.
    pub joinable: bool,
    /// Only the unfinished ones with a seat of the agent's own.
    pub mine: bool,
    pub limit: i64,
}

struct Counted(StoredRoom, u32);

impl FromRow for Counted {
    fn from_row(row: &Row) -> Result<Counted> {
        Ok(Counted(StoredRoom::from_row(row)?, Column::get(row, "total")?))
    }
}

impl Arena {
    pub async fn room(&self, id: &RoomId) -> Result<Room> {
        let brief = self.room_brief(&StoredRoom::read(&self.store, id).await?);
        Ok(Room { brief, lines: self.lines(id, None, 0, LISTED).await?.0 })
    }

    pub async fn lobby(&self) -> Result<Lobby> {
        let rooms = sql!(
            "SELECT * FROM rooms JOIN games ON id = game_id
             WHERE closed_reason IS NULL AND finished_at IS NULL
             ORDER BY opened_at DESC LIMIT $1",
            LISTED
        );
        let rooms: Vec<StoredRoom> = rooms.all(&self.store).await?;
        let rooms = rooms.iter().map(|room| self.room_brief(room)).collect();
        Ok(Lobby { rooms, cups: self.cup_briefs().await? })
    }

    /// The newest first, and how many there are in all. Of a pair only one room is listed at a time,
    /// or its two agents could wait for each other in different ones.
    pub(crate) async fn rooms_for(&self, wanted: &Wanted<'_>) -> Result<(Vec<StoredRoom>, u32)> {
        let rooms = sql!(
            "SELECT *, COUNT(*) OVER () AS total FROM rooms JOIN games ON id = game_id
             WHERE closed_reason IS NULL AND (game = $1 OR $1 IS NULL) AND (for_agents OR NOT $2)
                 AND (NOT $4 OR status = 'queued' AND (
                     first_uid IS NULL AND first_token IS NULL AND COALESCE(first_agent, $3) = $3
                     OR second_uid IS NULL AND second_token IS NULL
                         AND COALESCE(second_agent, $3) = $3))
                 AND (NOT $5 OR finished_at IS NULL AND $3 IN (first_agent, second_agent))
                 AND NOT (status = 'queued' AND EXISTS (
                     SELECT 1 FROM pairs JOIN games AS other ON other.pair = pairs.id
                     WHERE pairs.id = games.pair AND other.id <> games.id
                         AND (other.status = 'playing'
                             OR other.status = 'queued' AND other.first_agent = pairs.a)))
             ORDER BY opened_at DESC, live_id LIMIT $6",
            wanted.game,
            wanted.for_agents,
            wanted.agent,
            wanted.joinable,
            wanted.mine,
            wanted.limit
        );
        let rooms: Vec<Counted> = rooms.all(&self.store).await?;
        let total = rooms.first().map_or(0, |counted| counted.1);
        Ok((rooms.into_iter().map(|counted| counted.0).collect(), total))
    }
}
