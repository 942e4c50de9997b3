//! How a room ends: with its game, by a timer, or by an admin's word.

use model::{MatchStatus, Millis, RoomId, SeatState, Side, Topic, Verdict};
use referee::Outcome;

use super::StoredRoom;
use super::chat::note;
use crate::games::{Ending, Fixture, Loaded, Stop};
use crate::store::{Tx, sql};
use crate::{Arena, Result, now};

/// Why a room closed in which a player who was expected never came.
pub(crate) const NO_SHOW: &str = "no_show";
pub(super) const LEFT: &str = "left";

/// Closes a room whose game is over. False if it was closed already.
pub(crate) async fn close(tx: &mut Tx, id: &RoomId, reason: &str) -> Result<bool> {
    let closed = sql!(
        "UPDATE rooms SET closed_reason = $2, closes_at = NULL, timer_ms = NULL
         WHERE live_id = $1 AND closed_reason IS NULL",
        id,
        reason
    );
    Ok(closed.run(tx).await? == 1)
}

/// Notes a game's end in its room, which stays open for `linger_ms` more.
pub(crate) async fn end_room(
    tx: &mut Tx,
    id: &RoomId,
    fixture: &Fixture,
    result: &str,
    linger_ms: Millis,
    was_played: bool,
) -> Result<()> {
    note(tx, id, result).await?;
    let linger = "UPDATE rooms SET closes_at = $2, timer_ms = $3 WHERE live_id = $1";
    sql!(linger, id, now() + linger_ms, linger_ms).run(&mut *tx).await?;
    // An agent that plays one game at a time turns to the pair's other room only now.
    let other = sql!(
        "UPDATE rooms SET closes_at = timer_ms + $2 WHERE started_at IS NULL
             AND live_id IN (SELECT room FROM games WHERE pair = $1 AND status = 'queued')",
        fixture.pair.as_ref().filter(|_| was_played),
        now()
    );
    other.run(tx).await.map(drop)
}

fn finished(winner: Option<Side>, verdict: Verdict, message: &str) -> Ending {
    Ending::Finished(Outcome { winner, verdict, message: Some(message.into()) })
}

impl Arena {
    /// Has every timer that began before `at` begin then.
    pub(crate) async fn restart_room_timers(&self, at: Millis) -> Result<()> {
        let afresh = sql!(
            "UPDATE rooms SET
                 closes_at = CASE WHEN closes_at < timer_ms + $1 THEN timer_ms + $1 ELSE closes_at END,
                 first_seen = CASE WHEN first_seen < $1 THEN $1 ELSE first_seen END,
                 second_seen = CASE WHEN second_seen < $1 THEN $1 ELSE second_seen END
             WHERE closed_reason IS NULL",
            at
        );
        afresh.run(&self.store).await.map(drop)
    }

    /// Closes a room now, and voids its game unless that is over. False if it was closed already.
    pub(crate) async fn close_room(&self, id: &RoomId, reason: &str) -> Result<bool> {
        loop {
            let room = StoredRoom::read(&self.store, id).await?;
            let closed = match self.load(&room.game.id).await? {
                Loaded { game, table: Some(table) } => {
                    let ending = Ending::void("The room was closed before the game was over.");
                    let stop = Stop { side: Side::First, ending, closes: Some(reason) };
                    if !self.commit_stop(&game, &*table, stop).await? {
                        continue;
                    }
                    true
                }
                Loaded { table: None, .. } => {
                    let mut tx = self.store.begin().await?;
                    let closed = close(&mut tx, id, reason).await?;
                    tx.commit().await?;
                    closed
                }
            };
            self.live.touch(&Topic::Room(id.clone()));
            return Ok(closed);
        }
    }

    /// Closes a room that everyone has left before its game. False if the game has begun after all.
    pub(crate) async fn close_if_waiting(&self, game: &crate::games::StoredGame) -> Result<bool> {
        let ending = Ending::void("The room was left before the game began.");
        let stop = Stop { side: Side::First, ending, closes: Some(LEFT) };
        self.commit_stop(game, &*game.table_after(&[])?, stop).await
    }

    pub(crate) async fn expire_rooms(&self, until: Millis) -> Result<()> {
        let due = sql!("SELECT live_id FROM rooms WHERE closes_at < $1 LIMIT 1000", until);
        for id in due.all::<RoomId>(&self.store).await? {
            self.expire_room(&id).await?;
        }
        // A clock that still runs keeps a room open, whoever is there.
        let deserted = sql!(
            "SELECT * FROM rooms JOIN games ON id = game_id
             WHERE closed_reason IS NULL AND first_seen < $1 AND second_seen < $1
                 AND status = 'playing' AND first_pulls AND second_pulls AND clock_ms IS NULL",
            until - self.settings.room_grace.as_millis() as Millis
        );
        for room in deserted.all::<StoredRoom>(&self.store).await? {
            let Loaded { game, table: Some(table) } = self.load(&room.game.id).await? else {
                continue;
            };
            let (side, ending) = (Side::First, Ending::void("Both players went offline."));
            self.commit_stop(&game, &*table, Stop { side, ending, closes: Some("offline") })
                .await?;
        }
        Ok(())
    }

    /// If this loses a race with a move, the next round tries again.
    async fn expire_room(&self, id: &RoomId) -> Result<()> {
        let room = StoredRoom::read(&self.store, id).await?;
        if room.closes_at.is_none_or(|at| at >= now()) {
            return Ok(());
        }
        let Loaded { game, table: Some(table) } = self.load(&room.game.id).await? else {
            let closes = room.status() == MatchStatus::Ended;
            return if closes { self.close_room(id, "ended").await.map(drop) } else { Ok(()) };
        };
        let (ending, reason) = match room.status() {
            _ if game.progress.status != room.game.progress.status => return Ok(()),
            MatchStatus::Waiting if self.pair_is_in_play(&game).await? => return Ok(()),
            MatchStatus::Waiting => {
                // Nobody loses a rated pair of which they may never have heard.
                let is_bound = room.is_arranged() && !self.pair_is_untouched(&game).await?;
                let came =
                    Side::BOTH.into_iter().find(|&side| room.seat_state(side) == SeatState::Taken);
                match came.filter(|_| is_bound) {
                    Some(side) => {
                        let why = match game.fixture.sends_moves(!side) {
                            true => "It did not come.",
                            false => {
                                "It could not play: it is disabled, has left this game, or lacks the budget."
                            }
                        };
                        (finished(Some(side), Verdict::Abandoned, why), NO_SHOW)
                    }
                    None if is_bound => (Ending::void("Neither player came."), NO_SHOW),
                    None => (Ending::void("Nobody took the seat in time."), "waiting_timeout"),
                }
            }
            _ => (self.adjudicate(&room, &*table).await?, "time_limit"),
        };
        let stop = Stop { side: Side::First, ending, closes: Some(reason) };
        self.commit_stop(&game, &*table, stop).await.map(drop)
    }

    /// At its time limit a game goes to the leader, unless the leader has stalled it there.
    async fn adjudicate(&self, room: &StoredRoom, table: &dyn referee::Table) -> Result<Ending> {
        let leader = table.scores().leader();
        let used = sql!(
            "SELECT CAST(COALESCE(SUM(micros), 0) / 1000 AS BIGINT) FROM moves
             WHERE game = $1 AND side = $2",
            room.game.id,
            leader
        );
        let thinking = self.turn_ms(&room.game).filter(|_| table.to_move() == leader);
        let used = used.one::<Millis>(&self.store).await? + thinking.unwrap_or(0);
        Ok(match leader.filter(|_| room.limit_ms.is_some_and(|limit| 3 * used > 2 * limit)) {
            Some(leader) => finished(
                Some(!leader),
                Verdict::TimeLimit,
                "It used over two thirds of the game's time.",
            ),
            None => finished(
                leader,
                Verdict::Adjudicated,
                "The game reached its time limit, so the score decided.",
            ),
        })
    }

    async fn pair_is_in_play(&self, game: &crate::games::StoredGame) -> Result<bool> {
        let playing =
            sql!("SELECT id FROM games WHERE pair = $1 AND status = 'playing'", game.fixture.pair);
        Ok(playing.first::<String>(&self.store).await?.is_some())
    }
}
