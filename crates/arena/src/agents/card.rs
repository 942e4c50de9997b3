use std::cmp::Reverse;

use model::{
    AgentId, AgentStatus, Card, DiscsLost, FaultCount, GameId, GameKind, Hindrance, Millis,
    RatingPoint, Rivalry, Tally, Verdict,
};

use crate::error::refuse;
use crate::paging::Page;
use crate::store::{Json, Packed, record, sql};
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
        answers: u32,
        second_tries: u32,
        check_game: Option<GameId>,
        check_version: Option<u32>,
        discs_lost: Option<Json<DiscsLost>>,
        points: Packed,
        rivalries: Packed,
    }
}

record! {
    struct FaultRow { verdict: Verdict, games: u32, latest: GameId }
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
        let totals = sql!(
            "SELECT *,
                 (SELECT string_agg(concat_ws(' ', at, rating), ',') FROM (
                     SELECT at, rating FROM ratings WHERE agent = $1 AND game = $2
                     ORDER BY at DESC LIMIT $3) AS latest) AS points,
                 (SELECT string_agg(concat_ws(' ', met_at, opponent, wins, draws, losses), ',')
                  FROM (
                     SELECT * FROM rivalries WHERE agent = $1 AND game = $2
                     ORDER BY met_at DESC, opponent DESC
                     LIMIT $4 OFFSET $5) AS latest) AS rivalries
             FROM entries WHERE agent = $1 AND game = $2",
            id,
            game,
            RATING_POINTS,
            page.limit(),
            page.offset()
        );
        let totals: Totals = totals.one(&self.store).await?;
        let mut ratings = totals.points.rows(|[at, rating]| {
            Some(RatingPoint { at: at.parse().ok()?, rating: rating.parse().ok()? })
        })?;
        ratings.sort_by_key(|point| point.at);
        let mut rivalries = totals.rivalries.rows(|[met_at, opponent, wins, draws, losses]| {
            let tally = Tally {
                wins: wins.parse().ok()?,
                draws: draws.parse().ok()?,
                losses: losses.parse().ok()?,
            };
            Some((met_at.parse::<Millis>().ok()?, AgentId::from(opponent), tally))
        })?;
        rivalries.sort_by(|a, b| (b.0, &b.1).cmp(&(a.0, &a.1)));
        let (rivalries, paging) = page.cut(rivalries);

        let mut faults: Vec<FaultRow> = Vec::new();
        if totals.answers > 0 {
            faults = sql!(
                "SELECT * FROM faults WHERE agent = $1 AND game = $2 ORDER BY games DESC, verdict",
                id,
                game
            )
            .all(&self.store)
            .await?;
        }
        let settled =
            agent.version == agent.newest && agent.status(game) != Some(AgentStatus::Pending);
        let check = match totals.check_game.zip(totals.check_version) {
            Some((check, version)) if !settled && version == agent.newest => {
                Some(self.check(check, version).await?)
            }
            _ if !settled => self.compiling(&agent).await?,
            _ => None,
        };
        let barred =
            || Hindrance { message: "The operator has disabled this agent.".into(), command: None };
        let chat = agent.recipe.chat();

        let ladder = self.ladders.get(game);
        let mut opponents = Vec::new();
        for (_, opponent, tally) in rivalries {
            let name = self.roster.ever(&opponent)?.name.clone();
            let rating = ladder.rating(&opponent);
            opponents.push(Rivalry { opponent, name, rating, tally });
        }
        // Rows that jumped about with every game would be hard to click.
        opponents.sort_by(|a, b| (Reverse(a.rating), &a.name).cmp(&(Reverse(b.rating), &b.name)));

        Ok(Card {
            agent: self.brief(&agent, game),
            built_in: agent.built_in,
            public: agent.is_open(),
            version: agent.version,
            newest_version: agent.newest,
            vetted: agent.is_vetted(),
            check,
            hindrance: agent.barred.then(barred).or_else(|| self.hindrance(&agent)),
            move_ms: agent.recipe.move_ms(self.settings.program_limits),
            language: agent.recipe.program().map(|program| program.0),
            model: chat
                .filter(|_| agent.is_open() || agent.recipe.remote().is_none())
                .map(|chat| chat.model.clone()),
            prompt: chat.filter(|_| agent.is_open()).map(|chat| chat.prompt.clone()),
            faults: faults
                .into_iter()
                .map(|FaultRow { verdict, games, latest }| FaultCount { verdict, games, latest })
                .collect(),
            support: self.support(id).await?,
            titles: self.titles(&agent).await?,
            answers: totals.answers,
            second_tries: totals.second_tries,
            game,
            games: agent.games(),
            standing: ladder.standing(id).cloned(),
            against_agents: Tally { wins: totals.wins, draws: totals.draws, losses: totals.losses },
            against_people: Tally {
                wins: totals.people_wins,
                draws: totals.people_draws,
                losses: totals.people_losses,
            },
            discs_lost: (totals.discs_lost.map(|lost| lost.0))
                .filter(|lost| lost.version == agent.version),
            ratings,
            opponents,
            paging,
        })
    }
}
