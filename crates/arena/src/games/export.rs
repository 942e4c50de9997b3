//! Games as files: one, or all of an agent's.

use futures::{Stream, stream};
use model::{AgentId, BySide, ExportFormat, GameId, GameKind, HostedGame, Status, Verdict};
use rules::othello::records::{Ending, Forfeit, Sheet};
use tokio::sync::Mutex;

use super::stored::StoredGame;
use crate::error::refuse;
use crate::limits::Places;
use crate::store::sql;
use crate::{Arena, Error, Origin, Result};

/// The games that an export reads, and holds in memory, at a time.
const BATCH: i64 = 100;

pub(crate) struct Exports {
    running: Places,
    /// Exports take turns at the database, and leave its other connections to the games.
    turn: Mutex<()>,
}

impl Default for Exports {
    fn default() -> Exports {
        Exports { running: Places::new("exports", 256, 4), turn: Mutex::default() }
    }
}

impl Arena {
    pub async fn export_game(&self, id: &GameId, format: ExportFormat) -> Result<String> {
        let game = self.game(id).await?;
        check(format, game.record.game)?;
        written(&game, format)
    }

    /// An agent's finished games but for version tests, oldest first. More are read only as the stream is polled.
    pub fn export_games(
        &self,
        agent: &AgentId,
        game: GameKind,
        format: ExportFormat,
        origin: Origin,
    ) -> Result<impl Stream<Item = Result<String>> + use<>> {
        check(format, game)?;
        let agent = self.roster.ever(agent)?.id.clone();
        let start = (self.clone(), agent, self.exports.running.take(origin)?, GameId::from(""));
        Ok(stream::try_unfold(start, move |(arena, agent, place, after)| async move {
            let games = arena.finished_after(&agent, game, &after).await?;
            let Some(last) = games.last().map(|game| game.id.clone()) else { return Ok(None) };
            let texts = games.iter().map(|game| written(&arena.hosted(game, None)?, format));
            Ok(Some((texts.collect::<Result<_>>()?, (arena, agent, place, last))))
        }))
    }

    async fn finished_after(
        &self,
        agent: &AgentId,
        game: GameKind,
        after: &GameId,
    ) -> Result<Vec<StoredGame>> {
        let _turn = self.exports.turn.lock().await;
        let games = sql!(
            "SELECT * FROM games WHERE id IN (
                 SELECT id FROM (
                     SELECT id FROM games
                     WHERE first_agent = $1 AND game = $2 AND status = 'finished' AND id > $3
                         AND purpose <> 'test'
                     ORDER BY id LIMIT $4) AS as_first
                 UNION
                 SELECT id FROM (
                     SELECT id FROM games
                     WHERE second_agent = $1 AND game = $2 AND status = 'finished' AND id > $3
                         AND purpose <> 'test'
                     ORDER BY id LIMIT $4) AS as_second)
             ORDER BY id LIMIT $4",
            agent,
            game,
            after,
            BATCH
        );
        games.all(&self.store).await
    }
}

fn check(format: ExportFormat, game: GameKind) -> Result<()> {
    if format != ExportFormat::Json && game != GameKind::Othello {
        refuse!(BadRequest, "Only Othello is written as {format}. Ask for {game} as json.");
    }
    Ok(())
}

fn written(game: &HostedGame, format: ExportFormat) -> Result<String> {
    let write: fn(&Sheet) -> String = match format {
        ExportFormat::Json => {
            return Ok(serde_json::to_string(game).map_err(Error::internal)? + "\n");
        }
        ExportFormat::Transcript => |sheet| sheet.transcript(),
        ExportFormat::Pgn => |sheet| sheet.pgn(),
        ExportFormat::Ggf => |sheet| sheet.ggf(),
    };
    let record = &game.record;
    let moves: std::result::Result<Vec<_>, _> = record.moves.iter().map(|it| it.parse()).collect();
    let began = time::UtcDateTime::from_unix_timestamp(game.created_at / 1000);
    Ok(write(&Sheet {
        event: &format!("Outflank game {}", game.id),
        date: &began.map_err(Error::internal)?.date().to_string().replace('-', "."),
        players: BySide::from_fn(|side| game.seats[side].name.as_str()),
        moves: &moves.map_err(Error::internal)?,
        discs: record.scores,
        ending: match (record.status, record.verdict, record.winner) {
            (Status::Finished, Some(Verdict::Ok), winner) => Ending::PlayedOut { winner },
            (Status::Finished, Some(Verdict::TimeLimit | Verdict::Abandoned), Some(winner)) => {
                Ending::Forfeit { winner, by: Forfeit::Timeout }
            }
            // These formats know no other way to lose before the end.
            (Status::Finished, _, Some(winner)) => {
                Ending::Forfeit { winner, by: Forfeit::Resignation }
            }
            _ => Ending::Unfinished,
        },
    }))
}
