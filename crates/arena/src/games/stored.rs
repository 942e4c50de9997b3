//! A game as the store holds it: one row, and a log from which every position is replayed.

use model::{
    AgentId, BySide, Code, GameId, GameKind, Millis, ProgramLimits, Purpose, Side, Status, Verdict,
};
use referee::{Entry, Table};
use rules::Seed;

use crate::agents::{Agent, Recipe};
use crate::budget::Hold;
use crate::store::{Column, FromRow, Json, Row, Tx, record, sql};
use crate::{Arena, Error, Result, now, tokens};

/// Names the meetings of two agents in one game, whichever of them is named first.
pub(crate) fn matchup(game: GameKind, a: &AgentId, b: &AgentId) -> String {
    format!("{game}:{}:{}", a.min(b), a.max(b))
}

#[derive(Clone)]
pub(crate) enum Occupant {
    Agent { id: AgentId, version: u32, move_ms: Option<u32> },
    Person { fingerprint: String },
}

impl Occupant {
    pub fn move_ms(&self) -> Option<u32> {
        self.columns().2
    }

    pub fn agent(&self) -> Option<&AgentId> {
        self.columns().0
    }

    pub fn version(&self) -> Option<u32> {
        self.columns().1
    }

    fn columns(&self) -> (Option<&AgentId>, Option<u32>, Option<u32>, Option<&String>) {
        match self {
            Occupant::Agent { id, version, move_ms } => (Some(id), Some(*version), *move_ms, None),
            Occupant::Person { fingerprint } => (None, None, None, Some(fingerprint)),
        }
    }

    fn read(row: &Row, [agent, version, move_ms, token]: [&str; 4]) -> Result<Occupant> {
        Ok(match Column::get(row, agent)? {
            Some(id) => Occupant::Agent {
                id,
                version: Column::get(row, version)?,
                move_ms: Column::get(row, move_ms)?,
            },
            None => Occupant::Person { fingerprint: Column::get(row, token)? },
        })
    }
}

/// What is fixed about a game when it is created.
#[derive(Clone)]
pub(crate) struct Fixture {
    pub game: GameKind,
    pub options: String,
    pub purpose: Purpose,
    pub pair: Option<String>,
    pub replays: u32,
    pub seats: BySide<Occupant>,
    pub limits: ProgramLimits,
    pub holds: Vec<Hold>,
    /// Random moves finish the person's side. Unlike the rest, this is set during the game.
    pub autopilot: bool,
}

impl Fixture {
    /// From a seed of their own: they are public, and must tell nothing of the dice.
    pub fn draw_options(game: GameKind) -> String {
        referee::draw_options(game, &Seed(rand::random()))
    }

    /// The options of a pair between agents.
    pub fn draw_opening(game: GameKind) -> String {
        referee::draw_opening(game, &Seed(rand::random()))
    }

    pub fn table(game: GameKind, options: &str, seed: &str) -> Result<Box<dyn Table>> {
        let seed = Seed(hex::FromHex::from_hex(seed).map_err(Error::internal)?);
        referee::table(game, options, &seed).map_err(Error::internal)
    }

    pub fn agents(&self) -> Option<BySide<&AgentId>> {
        Some(BySide::new(self.seats[Side::First].agent()?, self.seats[Side::Second].agent()?))
    }

    pub fn is_person(&self, side: Side) -> bool {
        self.seats[side].agent().is_none() && !self.autopilot
    }

    /// The agent to ask next, if play waits for one or one has a hidden choice to make.
    pub fn agent_to_ask(&self, table: &dyn Table) -> Option<Side> {
        [table.to_ask(), table.to_move()].into_iter().flatten().find(|&side| !self.is_person(side))
    }

    /// Replays a log. Forced actions are in it, but the referee plays those by itself.
    fn replay(&self, seed: &str, log: &[LogRow]) -> Result<Box<dyn Table>> {
        let mut table = Fixture::table(self.game, &self.options, seed)?;
        for (seq, entry) in log.iter().enumerate() {
            if let Some(action) = entry.action.as_ref().filter(|_| seq == table.seq()) {
                table.play(entry.side, action).map_err(Error::internal)?;
            }
        }
        Ok(table)
    }
}

record! {
    /// The columns that change as a game goes on.
    pub(crate) struct Progress {
        status: Status,
        created_at: Millis,
        deadline: Option<Millis>,
        finished_at: Option<Millis>,
        moves: String,
        first_score: u32,
        second_score: u32,
        first_tokens: u32,
        second_tokens: u32,
        winner: Option<Side>,
        verdict: Option<Verdict>,
        message: Option<String>,
    }
}

pub(crate) struct StoredGame {
    pub id: GameId,
    pub fixture: Fixture,
    pub progress: Progress,
    seed: String,
}

impl FromRow for StoredGame {
    fn from_row(row: &Row) -> Result<StoredGame> {
        let fixture = Fixture {
            game: Column::get(row, "game")?,
            options: Column::get(row, "options")?,
            purpose: Column::get(row, "purpose")?,
            pair: Column::get(row, "pair")?,
            replays: Column::get(row, "replays")?,
            holds: Json::get(row, "holds")?.0,
            limits: Option::<Json<_>>::get(row, "limits")?
                .map(|limits| limits.0)
                .unwrap_or_default(),
            autopilot: Column::get(row, "autopilot")?,
            seats: BySide::new(
                Occupant::read(
                    row,
                    ["first_agent", "first_version", "first_move_ms", "first_token"],
                )?,
                Occupant::read(
                    row,
                    ["second_agent", "second_version", "second_move_ms", "second_token"],
                )?,
            ),
        };
        let (id, seed) = (Column::get(row, "id")?, Column::get(row, "seed")?);
        Ok(StoredGame { id, fixture, progress: Progress::from_row(row)?, seed })
    }
}

record! {
    struct LogRow { side: Side, action: Option<String> }
}

/// A game, with its position if it is not over.
pub(crate) struct Loaded {
    pub game: StoredGame,
    pub table: Option<Box<dyn Table>>,
}

impl Arena {
    pub(crate) fn fixture(
        &self,
        game: GameKind,
        purpose: Purpose,
        seats: BySide<Occupant>,
    ) -> Fixture {
        let (options, limits) = (Fixture::draw_options(game), self.settings.program_limits);
        Fixture {
            game,
            options,
            purpose,
            pair: None,
            replays: 0,
            seats,
            limits,
            holds: Vec::new(),
            autopilot: false,
        }
    }

    pub(crate) fn occupant(&self, agent: &AgentId, version: u32, recipe: &Recipe) -> Occupant {
        Occupant::Agent {
            id: agent.clone(),
            version,
            move_ms: recipe.move_ms(self.settings.program_limits),
        }
    }

    /// The version of an agent that plays.
    pub(crate) fn playing(&self, agent: &Agent) -> Occupant {
        self.occupant(&agent.id, agent.version, &agent.recipe)
    }

    /// Stores a new game. If an agent starts, it joins the queue at `queue_at`, and may not be
    /// played before `not_before`.
    pub(crate) async fn insert_game(
        &self,
        tx: &mut Tx,
        fixture: &Fixture,
        queue_at: Millis,
        not_before: Millis,
    ) -> Result<GameId> {
        let (id, seed) = (GameId(tokens::timed_id()), tokens::secret());
        let table = fixture.replay(&seed, &[])?;
        let agent_starts = fixture.agent_to_ask(&*table).is_some();
        let agents = fixture.agents();
        let BySide([first, second]) = BySide::from_fn(|side| fixture.seats[side].columns());
        sql!(
            "INSERT INTO games (id, game, options, seed, purpose, pair, matchup, replays,
                 first_agent, first_version, first_move_ms, first_token,
                 second_agent, second_version, second_move_ms, second_token,
                 status, created_at, queue_at, lease_until, deadline, holds, limits)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16,
                 $17, $18, $19, $20, $21, $22, $23)",
            id,
            fixture.game,
            fixture.options,
            seed,
            fixture.purpose,
            fixture.pair,
            agents.filter(|_| fixture.pair.is_some()).map(|BySide([a, b])| matchup(
                fixture.game,
                a,
                b
            )),
            fixture.replays,
            first.0,
            first.1,
            first.2,
            first.3,
            second.0,
            second.1,
            second.2,
            second.3,
            if agents.is_some() { Status::Queued } else { Status::Playing },
            now(),
            agent_starts.then_some(queue_at),
            not_before,
            (!agent_starts).then(|| self.deadline_in(fixture, false)),
            Json(&fixture.holds),
            Json(fixture.limits),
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

    pub(crate) async fn stored_game(&self, id: &GameId) -> Result<StoredGame> {
        let game = sql!("SELECT * FROM games WHERE id = $1", id).first(&self.store).await?;
        game.ok_or_else(|| {
            Code::NotFound.because(format!("There is no game \"{:.40}\".", id.0)).into()
        })
    }

    pub(crate) async fn load(&self, id: &GameId) -> Result<Loaded> {
        let game = self.stored_game(id).await?;
        if !game.progress.status.is_live() {
            return Ok(Loaded { game, table: None });
        }
        let (table, closed) = self.replay(&game).await?;
        if closed {
            // It ended between the two reads.
            return Ok(Loaded { game: self.stored_game(id).await?, table: None });
        }
        Ok(Loaded { game, table: Some(table) })
    }

    /// The position after the stored moves, and whether the log has ended.
    pub(crate) async fn replay(&self, game: &StoredGame) -> Result<(Box<dyn Table>, bool)> {
        let log = sql!("SELECT side, action FROM moves WHERE game = $1 ORDER BY seq", game.id);
        let log: Vec<LogRow> = log.all(&self.store).await?;
        let table = game.fixture.replay(&game.seed, &log)?;
        let closed =
            table.to_move().is_none() || log.last().is_some_and(|entry| entry.action.is_none());
        Ok((table, closed))
    }

    /// Calls that are set aside for a visitor who has yet to move are not kept from others long.
    pub(crate) fn deadline_in(&self, fixture: &Fixture, has_moved: bool) -> Millis {
        let brief = (!has_moved && !fixture.holds.is_empty())
            .then(|| crate::after(std::time::Duration::from_mins(10)));
        self.deadline().min(brief.unwrap_or(Millis::MAX))
    }

    /// When a person who is to move now will have abandoned the game.
    pub(crate) fn deadline(&self) -> Millis {
        crate::after(self.settings.patience)
    }
}
