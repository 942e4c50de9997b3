//! Storing a new game, and setting it going.

use model::{BySide, GameId, Millis, Side, Status};
use referee::Entry;

use super::queue::{CUP_PLACE, FRONT};
use super::{Fixture, Occupant, StoredGame, matchup};
use crate::rooms::Setting;
use crate::store::{Json, Tx, sql};
use crate::{Arena, Result, now, tokens};

/// A new game's place in the queue, and the time before which it may not be played.
type Queued = (Millis, Millis);

impl StoredGame {
    /// Stores who has come to the seats of a room's game, or left them.
    pub async fn save_seats(&self, tx: &mut Tx) -> Result<()> {
        let (BySide([first, second]), names) = (&self.fixture.seats, &self.fixture.names);
        sql!(
            "UPDATE games SET first_agent = $2, first_version = $3, first_token = $4,
                 first_pulls = $5, first_name = $6, second_agent = $7, second_version = $8,
                 second_token = $9, second_pulls = $10, second_name = $11
             WHERE id = $1",
            self.id,
            first.agent(),
            first.version(),
            first.fingerprint(),
            first.pulls(),
            names[Side::First],
            second.agent(),
            second.version(),
            second.fingerprint(),
            second.pulls(),
            names[Side::Second],
        )
        .run(tx)
        .await
        .map(drop)
    }
}

impl Arena {
    /// Stores a new game. If an agent starts, it joins the queue at `queue_at`, and may not be
    /// played before `not_before`. A game with a pull agent waits for it in a room instead.
    pub(crate) async fn insert_game(
        &self,
        tx: &mut Tx,
        fixture: &Fixture,
        queue_at: Millis,
        not_before: Millis,
    ) -> Result<GameId> {
        match fixture.seats.find(Occupant::pulls) {
            Some(_) => {
                let room = self.open_room(tx, fixture, Setting::for_pull_agents(fixture));
                Ok(Box::pin(room).await?.game.id)
            }
            None => self.insert_row(tx, fixture, Some((queue_at, not_before))).await,
        }
    }

    /// A game that is not `queued` waits for [`Arena::release_game`].
    pub(crate) async fn insert_row(
        &self,
        tx: &mut Tx,
        fixture: &Fixture,
        queued: Option<Queued>,
    ) -> Result<GameId> {
        let (id, seed) = (GameId(tokens::timed_id()), tokens::secret());
        let table = Fixture::table(fixture.game, &fixture.options, &seed)?;
        let agent_starts = fixture.agent_to_ask(&*table).is_some();
        let (agents, BySide([first, second])) = (fixture.agents(), &fixture.seats);
        let rivals = agents.filter(|_| fixture.pair.is_some());
        sql!(
            "INSERT INTO games (id, game, options, seed, purpose, pair, matchup, replays,
                 first_agent, first_version, first_move_ms, first_token, first_pulls, first_name,
                 second_agent, second_version, second_move_ms, second_token, second_pulls,
                 second_name, status, created_at, queue_at, lease_until, deadline, holds, limits,
                 room, clock_ms)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16,
                 $17, $18, $19, $20, $21, $22, $23, $24, $25, $26, $27, $28, $29)",
            id,
            fixture.game,
            fixture.options,
            seed,
            fixture.purpose,
            fixture.pair,
            rivals.map(|BySide([a, b])| matchup(fixture.game, a, b)),
            fixture.replays,
            first.agent(),
            first.version(),
            first.move_ms(),
            first.fingerprint(),
            first.pulls(),
            fixture.names[Side::First],
            second.agent(),
            second.version(),
            second.move_ms(),
            second.fingerprint(),
            second.pulls(),
            fixture.names[Side::Second],
            if agents.is_some() || queued.is_none() { Status::Queued } else { Status::Playing },
            now(),
            queued.filter(|_| agent_starts).map(|queued| queued.0),
            queued.map_or(0, |queued| queued.1),
            queued.filter(|_| !agent_starts).map(|_| self.deadline_in(fixture, false)),
            Json(&fixture.holds),
            Json(fixture.limits),
            fixture.room,
            fixture.clock_ms,
        )
        .run(&mut *tx)
        .await?;
        // An opening is in the log like any moves, but with no time: nobody was asked.
        for (Entry { side, action }, seq) in table.log_from(0).into_iter().zip(0_i64..) {
            let insert = "INSERT INTO moves (game, seq, side, action) VALUES ($1, $2, $3, $4)";
            sql!(insert, id, seq, side, action).run(&mut *tx).await?;
        }
        self.note_check(tx, &id, fixture, None).await?;
        Ok(id)
    }

    /// Starts a game whose players have all come.
    pub(crate) async fn release_game(&self, tx: &mut Tx, game: &StoredGame) -> Result<()> {
        let fixture = &game.fixture;
        let agent_starts = fixture.agent_to_ask(&*game.table_after(&[])?).is_some();
        let is_awaited = Side::BOTH.iter().any(|&side| fixture.sends_moves(side));
        sql!(
            "UPDATE games SET status = 'playing', queue_at = $2, deadline = $3 WHERE id = $1",
            game.id,
            agent_starts.then_some(if is_awaited { FRONT } else { CUP_PLACE }),
            (!agent_starts).then(|| self.deadline_in(fixture, true)),
        )
        .run(tx)
        .await
        .map(drop)
    }
}
