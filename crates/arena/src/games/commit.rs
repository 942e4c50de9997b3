//! The one way in which a game moves on, whoever moved: a judged insert, then a wake-up.

use model::{Purpose, Side, Topic, Verdict};
use referee::{Answer, Table};

use super::queue::FRONT;
use super::settle::{Ending, Voided};
use super::stored::StoredGame;
use crate::store::{Query, sql};
use crate::{Arena, Result};

/// A model server's count is not to be trusted, and a game's sum must fit its column.
const MAX_TOKENS: u64 = 1_000_000;

/// What has happened at a table since it was last stored.
pub(super) struct Step<'a> {
    /// The length of the stored log.
    pub seq: usize,
    pub side: Side,
    /// Set when an agent was asked, which takes the game's lease.
    pub answer: Option<&'a Answer>,
    pub void: Option<Voided>,
}

/// An end that no move brings about.
pub(crate) struct Stop<'a> {
    /// Whose turn or choice it was.
    pub side: Side,
    pub ending: Ending,
    /// Closes the game's room at once, for this reason.
    pub closes: Option<&'a str>,
}

/// A step in full.
struct Change<'a> {
    seq: usize,
    side: Side,
    answer: Option<&'a Answer>,
    ending: Option<Ending>,
    request: Option<&'a str>,
    closes: Option<&'a str>,
}

impl Arena {
    /// Stores a step and all that follows from it. False means that somebody else moved the game
    /// first, and that nothing was stored.
    pub(super) async fn commit(
        &self,
        game: &StoredGame,
        table: &dyn Table,
        Step { seq, side, answer, void }: Step<'_>,
    ) -> Result<bool> {
        let ending = void.map(Ending::Void);
        self.store_change(
            game,
            table,
            Change { seq, side, answer, ending, request: None, closes: None },
        )
        .await
    }

    /// Commits a move that its side sent. `request` is the hash of the sender's name for the call.
    pub(crate) async fn commit_sent(
        &self,
        game: &StoredGame,
        table: &dyn Table,
        seq: usize,
        side: Side,
        request: Option<&str>,
    ) -> Result<bool> {
        self.store_change(
            game,
            table,
            Change { seq, side, answer: None, ending: None, request, closes: None },
        )
        .await
    }

    /// Commits the end of a game in the position that `table` holds.
    pub(crate) async fn commit_stop(
        &self,
        game: &StoredGame,
        table: &dyn Table,
        stop: Stop<'_>,
    ) -> Result<bool> {
        let (Stop { side, ending, closes }, seq) = (stop, table.seq());
        self.store_change(
            game,
            table,
            Change { seq, side, answer: None, ending: Some(ending), request: None, closes },
        )
        .await
    }

    async fn store_change(
        &self,
        game: &StoredGame,
        table: &dyn Table,
        step: Change<'_>,
    ) -> Result<bool> {
        let (id, fixture) = (&game.id, &game.fixture);
        let ending = step.ending.or_else(|| table.outcome().map(Ending::Finished));
        let mut entries: Vec<_> = table
            .log_from(step.seq)
            .into_iter()
            .map(|entry| (entry.side, Some(entry.action)))
            .collect();
        if ending.as_ref().is_some_and(|ending| ending.verdict() != Some(Verdict::Ok)) {
            entries.push((step.side, None));
        }
        // A hidden action must not show in the clock, nor win or cost anyone time.
        let is_hidden = || table.public_seqs().last().is_none_or(|&seq| seq < step.seq);
        let sent_ms = self.turn_ms(game).filter(|_| !is_hidden());
        let micros = step
            .answer
            .map(|answer| answer.time.as_micros() as i64)
            .or(sent_ms.map(|ms| ms * 1000));
        let mut inserts: Vec<Query> = (entries.into_iter().zip(step.seq..))
            .map(|((side, action), seq)| {
                let answer = step.answer.filter(|_| seq == step.seq);
                sql!(
                    "INSERT INTO moves (game, seq, side, action, micros, memory_kb, calls, tokens,
                         second_tries, request)
                     SELECT id, $2, $3, $4, $5, $6, $8, $9, $10, $11 FROM games
                     WHERE id = $1 AND (lease_owner = $7 OR $7 IS NULL)
                     ON CONFLICT DO NOTHING",
                    id,
                    seq as i64,
                    side,
                    action,
                    micros.filter(|_| seq == step.seq),
                    answer.and_then(|answer| answer.memory_kb).map(|kb| kb as i64),
                    step.answer.map(|_| &self.queue.node),
                    answer.map_or(0, |answer| answer.calls),
                    answer.map_or(0, |answer| answer.tokens.min(MAX_TOKENS) as u32),
                    answer.map_or(0, Answer::second_tries),
                    step.request,
                )
            })
            .collect();
        let agent_is_next = fixture.agent_to_ask(table).is_some();
        let asked = step.answer.zip(fixture.seats[step.side].agent());
        let log = asked.and_then(|(answer, agent)| self.log(id, step.seq, agent, answer));

        // Most moves: an agent's, with an agent to follow. One statement needs no transaction.
        if ending.is_none() && step.answer.is_some() && agent_is_next && inserts.len() == 1 {
            let stored = inserts.remove(0).run_with(log, &self.store).await;
            self.live.touch(&Topic::Game(id.clone()));
            return Ok(stored? == 1);
        }

        let mut tx = self.store.begin().await?;
        for insert in inserts {
            if insert.run(&mut tx).await? == 0 {
                return Ok(false);
            }
        }
        if let Some(log) = log {
            log.run(&mut tx).await?;
        }
        // Taking the last seat adds nothing to the log, so the insert has not noticed that.
        let still_waits =
            sql!("UPDATE games SET room = room WHERE id = $1 AND status = 'queued'", id);
        let waited = fixture.room.is_some() && game.progress.status == model::Status::Queued;
        if waited && still_waits.run(&mut tx).await? == 0 {
            return Ok(false);
        }
        if let Some(ending) = &ending {
            self.settle(&mut tx, game, table, ending).await?;
            if let Some((room, reason)) = fixture.room.as_ref().zip(step.closes) {
                crate::rooms::close(&mut tx, room, reason).await?;
            }
        } else if !agent_is_next {
            sql!(
                "UPDATE games SET lease_owner = NULL, lease_until = 0,
                     queue_at = CASE WHEN autopilot THEN queue_at END,
                     deadline = CASE WHEN NOT autopilot
                         THEN COALESCE(CASE WHEN $3 THEN deadline END, CAST($2 AS BIGINT)) END
                 WHERE id = $1",
                id,
                self.deadline_in(fixture, table.ply() > 1),
                is_hidden()
            )
            .run(&mut tx)
            .await?;
        } else if step.answer.is_none() {
            sql!("UPDATE games SET queue_at = $2, deadline = NULL WHERE id = $1", id, FRONT)
                .run(&mut tx)
                .await?;
        }
        tx.commit().await?;

        if let Some(ending) = &ending {
            self.measures.game_ended(id, fixture.game, fixture.purpose, ending.verdict());
            self.announce_end(game).await;
        } else if agent_is_next && step.answer.is_none() {
            self.queue.people.wake.notify_one();
        }
        self.live.touch(&Topic::Game(id.clone()));
        Ok(true)
    }

    /// Tells whoever follows this game's players that it has started or ended.
    pub(crate) fn announce(&self, fixture: &super::Fixture) {
        if fixture.purpose == Purpose::Test {
            return self.improving.wake.notify_one();
        }
        let game = fixture.game;
        for agent in fixture.seats.0.iter().filter_map(|seat| seat.agent()) {
            self.live.touch(&Topic::Agent(game, agent.clone()));
        }
        if let Some(room) = &fixture.room {
            self.live.touch(&Topic::Room(room.clone()));
        }
        if fixture.room.is_some() || fixture.seats.find(super::Occupant::pulls).is_some() {
            self.live.touch(&Topic::Lobby);
        }
        if let Some(model::BySide([a, b])) = fixture.agents().filter(|_| fixture.pair.is_some()) {
            self.live.touch(&Topic::Featured(game));
            self.live.touch(&Topic::Versus(game, a.clone(), b.clone()));
            self.live.touch(&Topic::Versus(game, b.clone(), a.clone()));
        }
    }

    async fn announce_end(&self, game: &StoredGame) {
        if let Some((agent, _)) = game.fixture.checked()
            && let Err(error) = self.agent_changed(agent).await
        {
            tracing::warn!(%agent, %error, "the roster lags until its next round");
        }
        self.programs.parked.take(&game.id);
        self.announce(&game.fixture);
        match game.fixture.purpose {
            Purpose::Ladder => self.ladders.refit_soon(game.fixture.game),
            Purpose::Cup => self.cups_due.notify_one(),
            _ => {}
        }
    }
}
