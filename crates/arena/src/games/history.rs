//! Reading games. Every query here walks an index, so its cost does not grow with the arena's age.

use model::{
    AgentId, BySide, GameId, GameKind, GameRecord, HostedGame, Millis, PERSON, Seat, Side, Status,
    Tally, Versus,
};
use referee::Table;

use super::stored::{Loaded, StoredGame};
use super::{Fixture, Occupant, matchup};
use crate::error::refuse;
use crate::store::{record, sql};
use crate::{Arena, Result};

const HISTORY_PAGE: usize = 15;

record! {
    struct TallyRow { wins: u32, draws: u32, losses: u32 }
}

impl Arena {
    pub async fn game(&self, id: &GameId) -> Result<HostedGame> {
        let Loaded { game, table } = self.load(id).await?;
        self.hosted(&game, table.as_deref())
    }

    /// A game between agents that is in play, else the latest that was finished.
    pub async fn featured(&self, game: GameKind) -> Result<Option<HostedGame>> {
        for query in [
            "SELECT id FROM games WHERE game = $1 AND status = 'playing' AND pair IS NOT NULL
             ORDER BY created_at DESC LIMIT 1",
            "SELECT id FROM games WHERE game = $1 AND status = 'finished' AND pair IS NOT NULL
             ORDER BY finished_at DESC LIMIT 1",
        ] {
            if let Some(id) = sql!(query, game).first::<GameId>(&self.store).await? {
                return self.game(&id).await.map(Some);
            }
        }
        Ok(None)
    }

    /// The history of two agents: their latest finished games, or those before the game `before`.
    pub async fn versus(
        &self,
        game: GameKind,
        a: &AgentId,
        b: &AgentId,
        before: Option<&GameId>,
    ) -> Result<Versus> {
        let (agent_a, agent_b) = (self.roster.ever(a)?, self.roster.ever(b)?);
        if a == b {
            refuse!(NotFound, "An agent has no games against itself.");
        }
        let matchup = matchup(game, a, b);
        let until = match before {
            Some(id) => self.stored_game(id).await?.progress.finished_at,
            None => None,
        };
        // Read first: a game that ends meanwhile is then in both lists, rather than in neither.
        let live = self.live_games(&matchup).await?;
        let finished = sql!(
            "SELECT * FROM games WHERE matchup = $1 AND status = 'finished'
                 AND (finished_at, id) < ($2, $3)
             ORDER BY finished_at DESC, id DESC LIMIT $4",
            matchup,
            until.unwrap_or(Millis::MAX),
            before.map_or("", |id| id),
            HISTORY_PAGE as i64 + 1
        );
        let finished: Vec<StoredGame> = finished.all(&self.store).await?;
        let tally = sql!(
            "SELECT wins, draws, losses FROM rivalries
             WHERE agent = $1 AND game = $2 AND opponent = $3",
            a,
            game,
            b
        );
        let tally = tally.first(&self.store).await?.map(|TallyRow { wins, draws, losses }| Tally {
            wins,
            draws,
            losses,
        });
        Ok(Versus {
            game,
            a: self.brief(&agent_a, game),
            b: self.brief(&agent_b, game),
            tally: tally.unwrap_or_default(),
            older: (finished.len() > HISTORY_PAGE).then(|| finished[HISTORY_PAGE - 1].id.clone()),
            games: finished
                .iter()
                .take(HISTORY_PAGE)
                .map(|game| self.hosted(game, None))
                .collect::<Result<_>>()?,
            live,
            next_purpose: self.next_purpose(&self.store, game, &agent_a, &agent_b).await?,
        })
    }

    /// The game to show beside a history: the one asked for, or else its latest.
    pub async fn shown_with(
        &self,
        versus: &Versus,
        asked: Option<&GameId>,
    ) -> Result<Option<HostedGame>> {
        if let Some(listed) = versus.games.iter().find(|game| asked.is_none_or(|id| game.id == *id))
        {
            return Ok(Some(listed.clone()));
        }
        let Some(id) = asked.or(versus.live.first()) else { return Ok(None) };
        let game = self.game(id).await?;
        let plays = |id| game.seats.find(|seat| seat.agent.as_ref() == Some(id)).is_some();
        if game.record.game != versus.game || !plays(&versus.a.id) || !plays(&versus.b.id) {
            refuse!(NotFound, "That is not a game between these two agents.");
        }
        Ok(Some(game))
    }

    pub(crate) fn seat_name(&self, fixture: &Fixture, side: Side) -> String {
        let own = || match &fixture.seats[side] {
            Occupant::Person { .. } => Some("Visitor".into()),
            seat => {
                let name = &self.roster.ever(seat.agent()?).ok()?.name;
                let is_twice = seat.agent() == fixture.seats[!side].agent();
                Some(
                    match seat
                        .version()
                        .filter(|_| is_twice && fixture.purpose == model::Purpose::Test)
                    {
                        Some(version) => format!("{name} v{version}"),
                        None => name.clone(),
                    },
                )
            }
        };
        fixture.names[side].clone().or_else(own).unwrap_or_default()
    }

    /// A game's end in one sentence.
    pub(crate) fn result_line(
        &self,
        fixture: &Fixture,
        status: Status,
        winner: Option<Side>,
        scores: BySide<u32>,
    ) -> String {
        match winner {
            _ if status == Status::Void => "The game is void.".into(),
            None => "The game is drawn.".into(),
            Some(side) => {
                let [winner, loser] = [side, !side].map(|side| self.seat_name(fixture, side));
                match scores[side] > scores[!side] {
                    true => format!("{winner} beats {loser} {}–{}.", scores[side], scores[!side]),
                    false => format!("{winner} beats {loser}."),
                }
            }
        }
    }

    /// `table` is the position of a game that is not over.
    pub(crate) fn hosted(
        &self,
        game: &StoredGame,
        table: Option<&dyn Table>,
    ) -> Result<HostedGame> {
        let StoredGame { fixture, progress, .. } = game;
        let players =
            BySide::from_fn(|side| fixture.seats[side].agent().map_or(PERSON, |id| id).to_owned());
        let record = match (table, players) {
            (Some(table), players)
                if fixture.room.is_some() && progress.status == Status::Queued =>
            {
                let record = table.record(players);
                GameRecord {
                    status: progress.status,
                    to_move: None,
                    legal_moves: Vec::new(),
                    ..record
                }
            }
            (Some(table), players) => {
                GameRecord { status: progress.status, ..table.record(players) }
            }
            (None, BySide([first, second])) => GameRecord {
                game: fixture.game,
                options: serde_json::from_str(&fixture.options).map_err(crate::Error::internal)?,
                first,
                second,
                status: progress.status,
                moves: progress.moves.split_terminator(',').map(str::to_owned).collect(),
                scores: BySide::new(progress.first_score, progress.second_score),
                winner: progress.winner,
                verdict: progress.verdict,
                message: progress.message.clone(),
                to_move: None,
                legal_moves: Vec::new(),
            },
        };
        let ladder = self.ladders.get(fixture.game);
        let seat = |side: Side| -> Result<Seat> {
            let agent = fixture.seats[side].agent();
            let clock = fixture.room.as_ref().filter(|_| fixture.sends_moves(side));
            Ok(Seat {
                name: self.seat_name(fixture, side),
                asked: matches!(fixture.seats[side], Occupant::Agent { .. }),
                version: fixture.seats[side].version(),
                rating: agent.and_then(|id| ladder.rating(id)),
                move_ms: clock
                    .map(|_| self.clock_ms(fixture) as u32)
                    .or(fixture.seats[side].move_ms()),
                tokens: BySide::new(progress.first_tokens, progress.second_tokens)[side],
                agent: agent.cloned(),
            })
        };
        let is_program = |seat: &Occupant| {
            seat.agent()
                .and_then(|id| self.roster.ever(id).ok())
                .is_some_and(|agent| agent.recipe.program().is_some())
        };
        Ok(HostedGame {
            id: game.id.clone(),
            record,
            purpose: fixture.purpose,
            autopilot: fixture.autopilot,
            room: fixture.room.clone(),
            throws: match table {
                Some(table) => table.throws().iter().map(ToString::to_string).collect(),
                None if progress.throws.is_empty() => Vec::new(),
                None => progress.throws.split(',').map(str::to_owned).collect(),
            },
            dice_commitment: game.dice_commitment(),
            dice_seed: game.dice_seed(),
            limits: fixture.seats.find(is_program).map(|_| fixture.limits),
            seats: BySide::new(seat(Side::First)?, seat(Side::Second)?),
            created_at: progress.created_at,
            finished_at: progress.finished_at,
            deadline: progress.deadline,
        })
    }
}
