use std::cmp::Reverse;

use model::{AgentId, Card, GameKind, Millis, RatingPoint, Rivalry, Tally};

use crate::error::refuse;
use crate::paging::Page;
use crate::store::{record, sql};
use crate::{Arena, Result};

const OPPONENTS: usize = 25;
const RATING_POINTS: u32 = 60;

record! {
    struct Totals {
        wins: u32,
        draws: u32,
        losses: u32,
        people_wins: u32,
        people_draws: u32,
        people_losses: u32,
    }
}

record! {
    struct PointRow { at: Millis, rating: i32 }
}

record! {
    struct RivalryRow { opponent: AgentId, wins: u32, draws: u32, losses: u32 }
}

impl Arena {
    /// An agent's record in `game`, or else in the first game that it entered.
    pub async fn card(&self, id: &AgentId, game: Option<GameKind>, page: u32) -> Result<Card> {
        let agent = self.roster.get(id)?;
        let game = game.unwrap_or(agent.entries[0].0);
        if agent.status(game).is_none() {
            refuse!(NotFound, "{} does not play {game}.", agent.name);
        }
        let page = Page::new(page, OPPONENTS);
        let totals = sql!("SELECT * FROM entries WHERE agent = $1 AND game = $2", id, game);
        let points = sql!(
            "SELECT at, rating FROM ratings WHERE agent = $1 AND game = $2 ORDER BY at DESC LIMIT $3",
            id,
            game,
            RATING_POINTS
        );
        let rivalries = sql!(
            "SELECT opponent, wins, draws, losses FROM rivalries WHERE agent = $1 AND game = $2
             ORDER BY met_at DESC, opponent DESC LIMIT $3 OFFSET $4",
            id,
            game,
            page.limit(),
            page.offset()
        );
        let totals: Totals = totals.one(&self.store).await?;
        let points: Vec<PointRow> = points.all(&self.store).await?;
        let (rivalries, paging) = page.cut(rivalries.all::<RivalryRow>(&self.store).await?);

        let ladder = self.ladders.get(game);
        let mut opponents = Vec::new();
        for RivalryRow { opponent, wins, draws, losses } in rivalries {
            let name = self.roster.get(&opponent)?.name.clone();
            let rating = ladder.rating(&opponent);
            opponents.push(Rivalry {
                opponent,
                name,
                rating,
                tally: Tally { wins, draws, losses },
            });
        }
        // Rows that jumped about with every game would be hard to click.
        opponents.sort_by(|a, b| (Reverse(a.rating), &a.name).cmp(&(Reverse(b.rating), &b.name)));

        Ok(Card {
            agent: self.brief(&agent, game),
            built_in: agent.built_in,
            version: agent.version,
            game,
            games: agent.entries.iter().map(|entry| entry.0).collect(),
            standing: ladder.standing(id).cloned(),
            against_agents: Tally { wins: totals.wins, draws: totals.draws, losses: totals.losses },
            against_people: Tally {
                wins: totals.people_wins,
                draws: totals.people_draws,
                losses: totals.people_losses,
            },
            ratings: points
                .iter()
                .rev()
                .map(|point| RatingPoint { at: point.at, rating: point.rating })
                .collect(),
            opponents,
            paging,
        })
    }
}
