//! A game as the store holds it: one row, and a log from which every position is replayed.

use model::{
    AgentId, BySide, Code, GameId, GameKind, Millis, ProgramLimits, Purpose, RoomId, Side, Status,
    Verdict,
};
use referee::Table;
use rules::Seed;
use sha2::{Digest, Sha256};

use super::Occupant;
use crate::agents::{Agent, Recipe};
use crate::budget::Hold;
use crate::store::{Column, FromRow, Json, Row, record, sql};
use crate::{Arena, Error, Result};

/// Names the meetings of two agents in one game, whichever of them is named first.
pub(crate) fn matchup(game: GameKind, a: &AgentId, b: &AgentId) -> String {
    format!("{game}:{}:{}", a.min(b), a.max(b))
}

/// What is fixed about a game when it is created, or in a room when it starts.
#[derive(Clone)]
pub(crate) struct Fixture {
    pub game: GameKind,
    pub options: String,
    pub purpose: Purpose,
    pub pair: Option<String>,
    pub replays: u32,
    pub seats: BySide<Occupant>,
    /// A person's or a team's name.
    pub names: BySide<Option<String>>,
    pub room: Option<RoomId>,
    /// The time for one move of a person or a pull agent, if not the usual one.
    pub clock_ms: Option<u32>,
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

    /// Whether a side sends its own moves, rather than being asked for them.
    pub fn sends_moves(&self, side: Side) -> bool {
        !matches!(self.seats[side], Occupant::Agent { .. }) && !self.autopilot
    }

    /// The agent to ask next, if play waits for one or one has a hidden choice to make.
    pub fn agent_to_ask(&self, table: &dyn Table) -> Option<Side> {
        [table.to_ask(), table.to_move()]
            .into_iter()
            .flatten()
            .find(|&side| !self.sends_moves(side))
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
        throws: String,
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

impl StoredGame {
    /// Replays a log. Forced actions are in it, but the referee plays those by itself.
    pub fn table_after(&self, log: &[LogRow]) -> Result<Box<dyn Table>> {
        let mut table = Fixture::table(self.fixture.game, &self.fixture.options, &self.seed)?;
        while let Some((side, action)) = log.get(table.seq()).and_then(LogRow::played) {
            table.play(side, action).map_err(Error::internal)?;
        }
        Ok(table)
    }

    /// The side of the person who holds a token.
    pub fn seat_of(&self, token: &str) -> Result<Side> {
        let given = crate::tokens::fingerprint(token);
        let seat = self.fixture.seats.find(|seat| seat.fingerprint() == Some(&given));
        seat.ok_or_else(|| Code::Forbidden.because("That token holds no seat in this game.").into())
    }

    /// Shown from the start, it proves at the end that the dice were never changed.
    pub fn dice_commitment(&self) -> Option<String> {
        self.has_dice().then(|| hex::encode(Sha256::digest(&self.seed)))
    }

    /// The seed, once it can tell no coming throw.
    pub fn dice_seed(&self) -> Option<String> {
        (self.has_dice() && !self.progress.status.is_live()).then(|| self.seed.clone())
    }

    fn has_dice(&self) -> bool {
        self.fixture.game == GameKind::Baseball
    }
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
                Occupant::read(row, Side::First)?,
                Occupant::read(row, Side::Second)?,
            ),
            names: BySide::new(Column::get(row, "first_name")?, Column::get(row, "second_name")?),
            room: Column::get(row, "room")?,
            clock_ms: Column::get(row, "clock_ms")?,
        };
        let (id, seed) = (Column::get(row, "id")?, Column::get(row, "seed")?);
        Ok(StoredGame { id, fixture, progress: Progress::from_row(row)?, seed })
    }
}

record! {
    pub(crate) struct LogRow { side: Side, action: Option<String>, request: Option<String> }
}

impl LogRow {
    /// `None` for the row that closes the log of a game which was not played out.
    pub fn played(&self) -> Option<(Side, &str)> {
        Some((self.side, self.action.as_ref()?))
    }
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
            names: BySide::default(),
            room: None,
            clock_ms: None,
            limits,
            holds: Vec::new(),
            autopilot: false,
        }
    }

    pub(crate) fn occupant(&self, agent: &AgentId, version: u32, recipe: &Recipe) -> Occupant {
        let (id, move_ms) = (agent.clone(), recipe.move_ms(self.settings.program_limits));
        match recipe {
            Recipe::Pull => Occupant::Pull { id, version },
            _ => Occupant::Agent { id, version, move_ms },
        }
    }

    /// The version of an agent that plays.
    pub(crate) fn playing(&self, agent: &Agent) -> Occupant {
        self.occupant(&agent.id, agent.version, &agent.recipe)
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
        let is_clocked =
            game.progress.status == Status::Playing && game.fixture.agent_to_ask(&*table).is_none();
        if is_clocked && game.progress.deadline.is_none() {
            // An agent moved between the two reads, and that started a clock.
            let game = self.stored_game(id).await?;
            let table = game.progress.status.is_live().then_some(table);
            return Ok(Loaded { game, table });
        }
        Ok(Loaded { game, table: Some(table) })
    }

    pub(crate) async fn log_of(&self, id: &GameId) -> Result<Vec<LogRow>> {
        let log = sql!("SELECT side, action, request FROM moves WHERE game = $1 ORDER BY seq", id);
        log.all(&self.store).await
    }

    /// The position after the stored moves, and whether the log has ended.
    pub(crate) async fn replay(&self, game: &StoredGame) -> Result<(Box<dyn Table>, bool)> {
        let log = self.log_of(&game.id).await?;
        let table = game.table_after(&log)?;
        let closed =
            table.to_move().is_none() || log.last().is_some_and(|entry| entry.action.is_none());
        Ok((table, closed))
    }
}
