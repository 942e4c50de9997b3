//! A cup's results and games, to download.

use model::{BySide, CupId, HostedGame, Side};

use super::StoredCup;
use crate::games::StoredGame;
use crate::store::sql;
use crate::{Arena, Error, Result};

/// A spreadsheet would run a cell that starts like a formula.
fn as_text(text: &str) -> String {
    let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    format!("{guard}{text}")
}

fn sheet<const N: usize>(head: [&str; N], rows: Vec<[String; N]>) -> Result<Vec<u8>> {
    // Without the mark, Excel misreads every name that is not in ASCII.
    let mut sheet = csv::Writer::from_writer(Vec::from("\u{feff}"));
    for row in [head.map(String::from)].into_iter().chain(rows) {
        sheet.write_record(row.map(|cell| as_text(&cell))).map_err(Error::internal)?;
    }
    sheet.into_inner().map_err(Error::internal)
}

fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

impl Arena {
    /// The games that are over, round by round, each with its round's name.
    async fn games_by_round(&self, id: &CupId) -> Result<Vec<(String, HostedGame)>> {
        let rounds = StoredCup::read(&self.store, id).await?.public().rounds;
        let games = sql!(
            "SELECT games.* FROM rooms JOIN games ON id = game_id
             WHERE cup = $1 AND finished_at IS NOT NULL",
            id
        );
        let games: Vec<StoredGame> = games.all(&self.store).await?;
        let games: std::collections::HashMap<_, _> =
            games.iter().map(|game| (&game.id, game)).collect();
        let mut listed = Vec::new();
        for round in &rounds {
            let legs = round.ties.iter().flat_map(|tie| &tie.legs);
            for game in legs.filter_map(|leg| games.get(&leg.game_id)) {
                listed.push((round.name.clone(), self.hosted(game, None)?));
            }
        }
        Ok(listed)
    }

    pub async fn cup_games(&self, id: &CupId) -> Result<Vec<HostedGame>> {
        Ok(self.games_by_round(id).await?.into_iter().map(|listed| listed.1).collect())
    }

    pub async fn cup_games_csv(&self, id: &CupId) -> Result<Vec<u8>> {
        let row = |(round, game): (String, HostedGame)| {
            let (record, names) = (game.record, game.seats.map(|seat| seat.name));
            let winner = or_blank(record.winner.map(|side| &names[side]));
            let (BySide([first, second]), scores) = (names, record.scores);
            [
                round,
                game.id.0,
                first,
                second,
                scores[Side::First].to_string(),
                scores[Side::Second].to_string(),
                winner,
                record.verdict.map_or(record.status.to_string(), |verdict| verdict.to_string()),
                or_blank(record.message),
                record.moves.join(" "),
            ]
        };
        sheet(
            [
                "round",
                "game_id",
                "first",
                "second",
                "first_score",
                "second_score",
                "winner",
                "verdict",
                "message",
                "moves",
            ],
            self.games_by_round(id).await?.into_iter().map(row).collect(),
        )
    }

    pub async fn cup_results_csv(&self, id: &CupId) -> Result<Vec<u8>> {
        let cup = StoredCup::read(&self.store, id).await?;
        let row = |placing: model::Placing| {
            let entrant = cup.entrant(placing.entrant);
            [
                placing.place.to_string(),
                entrant.name.clone(),
                or_blank(entrant.agent.as_ref()),
                or_blank(entrant.version),
                (f64::from(placing.half_points) / 2.0).to_string(),
                placing.tally.wins.to_string(),
                placing.tally.draws.to_string(),
                placing.tally.losses.to_string(),
                placing.forfeits.to_string(),
                placing.score_for.to_string(),
                placing.score_against.to_string(),
            ]
        };
        sheet(
            [
                "place",
                "name",
                "agent",
                "version",
                "points",
                "wins",
                "draws",
                "losses",
                "forfeits",
                "score_for",
                "score_against",
            ],
            cup.public().table.into_iter().map(row).collect(),
        )
    }
}
