//! What agents were sent and what they replied, kept beside their moves up to a total size.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use model::{AgentId, Exchange, GameId, Millis, MoveNote, Side};
use referee::{Answer, Fault};
use tokio::sync::Notify;

use crate::error::refuse;
use crate::store::{Json, Query, record, sql};
use crate::{Arena, Result, now};

/// The oldest logs are dropped whenever this share of the limit has been added.
const TRIMS_PER_LIMIT: u64 = 20;

#[derive(Default)]
pub(crate) struct Logs {
    added: AtomicU64,
    full: Notify,
}

record! {
    struct MoveRow {
        side: Side,
        action: Option<String>,
        micros: Option<i64>,
        memory_kb: Option<u32>,
        tokens: u32,
        second_tries: u32,
        exchanges: Option<Json<Vec<Exchange>>>,
        detail: Option<String>,
    }
}

impl Arena {
    /// The write that keeps an answer's exchanges, if it has any.
    pub(super) fn log(
        &self,
        game: &GameId,
        seq: usize,
        agent: &AgentId,
        answer: &Answer,
    ) -> Option<Query> {
        answer.exchanges.first()?;
        let exchanges = serde_json::to_string(&answer.exchanges).ok()?;
        let detail = match &answer.action {
            Err(Fault::Agent { detail, .. }) => detail.clone().map(Exchange::storable),
            _ => None,
        };
        let bytes = (exchanges.len() + detail.as_ref().map_or(0, String::len)) as u64;
        if self.logs.added.fetch_add(bytes, Ordering::Relaxed) + bytes
            > self.settings.log_bytes / TRIMS_PER_LIMIT
        {
            self.logs.full.notify_one();
        }
        Some(sql!(
            "INSERT INTO logs (game, seq, agent, at, bytes, exchanges, detail)
             SELECT id, $2, $3, $4, $5, $6, $7 FROM games WHERE id = $1 AND lease_owner = $8
             ON CONFLICT DO NOTHING",
            game,
            seq as i64,
            agent,
            now(),
            bytes as i64,
            exchanges,
            detail,
            self.queue.node
        ))
    }

    pub(crate) async fn keep_logs_trimmed(self) {
        loop {
            self.logs.added.store(0, Ordering::Relaxed);
            if let Err(error) = self.trim_logs().await {
                tracing::warn!(%error, "cannot drop the oldest logs");
            }
            self.logs.full.notified().await;
            // The log that tipped the count is not stored yet.
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }

    async fn trim_logs(&self) -> Result<()> {
        let newest_excess = sql!(
            "SELECT at FROM (SELECT at, SUM(bytes) OVER (ORDER BY at DESC) AS kept
             FROM logs) AS ages
             WHERE kept > $1 LIMIT 1",
            self.settings.log_bytes as i64
        );
        let Some(until) = newest_excess.first::<Millis>(&self.store).await? else { return Ok(()) };
        // A few at a time, so that no move waits long for the writer.
        let some = "DELETE FROM logs WHERE (game, seq) IN (SELECT game, seq FROM logs
             WHERE at <= $1 LIMIT 200)";
        while sql!(some, until).run(&self.store).await? > 0 {}
        Ok(())
    }

    /// What is known of the move at `ply`, counted from 0. After the last move comes the fault
    /// that ended the game, if one did.
    pub async fn move_note(
        &self,
        id: &GameId,
        ply: usize,
        token: Option<&str>,
    ) -> Result<MoveNote> {
        let game = self.stored_game(id).await?;
        let (table, _) = self.replay(&game).await?;
        let seq = table.public_seqs().into_iter().chain([table.seq()]).nth(ply);
        let row = sql!(
            "SELECT side, action, micros, memory_kb, tokens, second_tries, exchanges, detail
             FROM moves LEFT JOIN logs ON logs.game = moves.game AND logs.seq = moves.seq
                 AND micros IS NOT NULL
             WHERE moves.game = $1 AND moves.seq = $2",
            id,
            seq.map(|seq| seq as i64)
        );
        let Some(row) = row.first::<MoveRow>(&self.store).await? else {
            refuse!(NotFound, "The game has no move at ply {ply}.")
        };

        let agent =
            game.fixture.seats[row.side].agent().map(|id| self.roster.ever(id)).transpose()?;
        let owner = self.owned_by(token).await?;
        let is_owner = agent.as_ref().is_some_and(|agent| owner.as_ref() == Some(&agent.id));
        let seat = &game.fixture.seats[row.side];
        let opened = sql!(
            "SELECT is_public FROM versions WHERE agent = $1 AND version = $2",
            seat.agent(),
            seat.version()
        );
        let readable = is_owner
            || agent.is_some_and(|agent| agent.is_public)
                && opened.one::<bool>(&self.store).await?;
        Ok(MoveNote {
            side: row.side,
            action: row.action,
            ms: row.micros.map(|micros| micros as f32 / 1000.0),
            memory_kb: row.memory_kb,
            tokens: row.tokens,
            second_tries: row.second_tries,
            exchanges: readable
                .then(|| row.exchanges.map(|exchanges| exchanges.0).unwrap_or_default()),
            detail: row.detail.filter(|_| is_owner),
        })
    }
}
