//! A room's one log: what players and spectators say, and what the arena notes.

use model::{ChatLine, LineKind, Millis, NewLine, RoomId, Side, Topic};

use super::StoredRoom;
use crate::error::refuse;
use crate::owners::fields;
use crate::store::{Tx, record, sql};
use crate::{Arena, Result, now};

const LINE_LENGTH: usize = 100;
/// Each side may say this much in `SPELL`, and the spectators as much together.
const LINES_A_SPELL: i64 = 10;
const SPELL: Millis = 10_000;
const LINES_IN_ALL: i64 = 1000;
const NOTES_IN_ALL: i64 = 100;

record! {
    struct Said { lines: i64, lately: i64 }
}

record! {
    struct LineRow { ts: Millis, kind: LineKind, side: Option<Side>, name: String, text: String, total: u32 }
}

/// The room's next timestamp. It locks the room's log until `tx` ends.
async fn stamp(tx: &mut Tx, room: &RoomId) -> Result<Millis> {
    let stamp = sql!(
        "UPDATE rooms SET last_line = CASE WHEN last_line < $2 THEN $2 ELSE last_line + 1 END
         WHERE live_id = $1 RETURNING last_line",
        room,
        now()
    );
    stamp.one(tx).await
}

async fn write(tx: &mut Tx, room: &RoomId, line: &ChatLine) -> Result<()> {
    let ChatLine { ts, kind, side, name, text } = line;
    let insert = "INSERT INTO lines (room, ts, kind, side, name, text)
                  VALUES ($1, $2, $3, $4, $5, $6)";
    sql!(insert, room, ts, kind, side, name, text).run(tx).await.map(drop)
}

/// Adds a line of the arena's own.
pub(super) async fn note(tx: &mut Tx, room: &RoomId, text: &str) -> Result<()> {
    let (ts, name) = (stamp(tx, room).await?, String::new());
    // Or an agent could fill the disk by coming and going.
    let notes = sql!("SELECT COUNT(*) FROM lines WHERE room = $1 AND kind = 'system'", room);
    if notes.one::<i64>(&mut *tx).await? >= NOTES_IN_ALL {
        return Ok(());
    }
    write(tx, room, &ChatLine { ts, kind: LineKind::System, side: None, name, text: text.into() })
        .await
}

impl Arena {
    /// Speaks for the token's seat, or without a token as a spectator.
    pub async fn chat(
        &self,
        id: &RoomId,
        token: Option<&str>,
        new: &NewLine,
        origin: crate::Origin,
    ) -> Result<ChatLine> {
        let room = StoredRoom::read(&self.store, id).await?;
        let side = token.map(|token| room.game.seat_of(token)).transpose()?;
        let name = match side {
            Some(side) => self.seat_name(&room.game.fixture, side),
            None => {
                self.heckles.spend(origin)?;
                // So that nobody can pass for a player.
                format!("{} (watching)", self.person_name(new.name.as_deref())?)
            }
        };
        self.say(&room, side, name, &new.text).await
    }

    pub(crate) async fn say(
        &self,
        room: &StoredRoom,
        side: Option<Side>,
        name: String,
        typed: &str,
    ) -> Result<ChatLine> {
        let text = fields::line(typed, LINE_LENGTH);
        if room.closed_reason.is_some() {
            refuse!(RoomClosed, "The room is closed, and its chat with it.");
        } else if text.is_empty() {
            refuse!(EmptyChat, "There is no text to send.");
        } else if !self.blocked_words(&text).is_empty() {
            refuse!(BlockedContent, "The text holds a word that this arena does not allow.");
        }
        let mut tx = self.store.begin().await?;
        let ts = stamp(&mut tx, &room.live_id).await?;
        let said = sql!(
            "SELECT COUNT(*) AS lines, COUNT(*) FILTER (WHERE ts > $3) AS lately FROM lines
             WHERE room = $1 AND kind = 'chat' AND side IS NOT DISTINCT FROM $2",
            room.live_id,
            side,
            ts - SPELL
        );
        let said: Said = said.one(&mut tx).await?;
        if said.lines >= LINES_IN_ALL {
            refuse!(Busy, "A side may send {LINES_IN_ALL} lines in one room.");
        } else if said.lately >= LINES_A_SPELL {
            refuse!(Busy, "Chat takes {LINES_A_SPELL} lines in 10 seconds. Wait a moment.");
        }
        let line = ChatLine { ts, kind: LineKind::Chat, side, name, text };
        write(&mut tx, &room.live_id, &line).await?;
        tx.commit().await?;
        self.live.touch(&Topic::Room(room.live_id.clone()));
        Ok(line)
    }

    /// The newest `limit` lines after `since`, oldest first, and how many there are in all.
    pub(crate) async fn lines(
        &self,
        room: &RoomId,
        kind: Option<LineKind>,
        since: Millis,
        limit: i64,
    ) -> Result<(Vec<ChatLine>, u32)> {
        let rows = sql!(
            "SELECT *, COUNT(*) OVER () AS total FROM lines
             WHERE room = $1 AND ts > $2 AND (kind = $3 OR $3 IS NULL)
             ORDER BY ts DESC LIMIT $4",
            room,
            since,
            kind,
            limit
        );
        let rows: Vec<LineRow> = rows.all(&self.store).await?;
        let total = rows.first().map_or(0, |row| row.total);
        let line =
            |LineRow { ts, kind, side, name, text, .. }| ChatLine { ts, kind, side, name, text };
        Ok((rows.into_iter().rev().map(line).collect(), total))
    }
}
