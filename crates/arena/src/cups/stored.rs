//! A cup as the store holds it, and as it is read.

use model::{
    AgentId, Code, Cup, CupBrief, CupId, CupPlan, CupStatus, Entrant, GameId, GameKind, Leg,
    Millis, RoomId, Side, Status, Title, Topic, Verdict,
};

use super::bracket::{Bracket, Legs};
use super::tie::End;
use crate::agents::Agent;
use crate::rooms::NO_SHOW;
use crate::store::{Json, Tx, Via, record, sql};
use crate::{Arena, Result, now};

const LISTED: usize = 30;

record! {
    pub(crate) struct CupRow {
        id: CupId,
        series: CupId,
        edition: Option<u32>,
        plan: Json<CupPlan>,
        invite: Option<String>,
        status: CupStatus,
        created_at: Millis,
        updated_at: Millis,
        signup_at: Millis,
        start_at: Millis,
        ended_at: Option<Millis>,
        champion: Option<String>,
        entered: u32,
    }
}

record! {
    pub(crate) struct EntrantRow {
        number: u32,
        name: String,
        agent: Option<AgentId>,
        token: Option<String>,
        house: bool,
        at: Millis,
        version: Option<u32>,
        lot: Option<u32>,
    }
}

record! {
    pub(super) struct LegRow {
        live_id: RoomId,
        game_id: GameId,
        cup_round: u32,
        cup_tie: u32,
        opened_at: Millis,
        swapped: bool,
        unreported: bool,
        closed_reason: Option<String>,
        status: Status,
        winner: Option<Side>,
        verdict: Option<Verdict>,
        first_score: u32,
        second_score: u32,
    }
}

impl LegRow {
    fn end(&self) -> Option<End> {
        let winner = self.winner.map(|side| side as usize ^ usize::from(self.swapped));
        let mut scores = [self.first_score, self.second_score];
        scores.rotate_left(self.swapped.into());
        let forfeited = !matches!(self.verdict, Some(Verdict::Ok | Verdict::Adjudicated));
        (!self.status.is_live()).then_some(match self.status {
            _ if self.closed_reason.as_deref() == Some(NO_SHOW) => End::NoShow { came: winner },
            Status::Finished => End::Played { winner, scores, forfeited },
            _ => End::Void,
        })
    }
}

macro_rules! cups_where {
    ($condition:literal) => {
        concat!(
            "SELECT *, (SELECT COUNT(*) FROM entrants WHERE cup = id) AS entered FROM cups WHERE ",
            $condition
        )
    };
}

impl CupRow {
    pub fn plan(&self) -> &CupPlan {
        &self.plan.0
    }

    pub fn brief(&self) -> CupBrief {
        let plan = self.plan();
        CupBrief {
            id: self.id.clone(),
            name: plan.name.clone(),
            edition: self.edition,
            game: plan.game,
            format: plan.format,
            status: self.status,
            seats: plan.seats,
            entered: self.entered,
            signup_at: self.signup_at,
            start_at: self.start_at,
            champion: self.champion.clone(),
        }
    }

    pub fn takes_signups(&self) -> bool {
        self.status == CupStatus::Signup && self.signup_at <= now()
    }
}

pub(crate) struct StoredCup {
    pub row: CupRow,
    /// In the order of their signup.
    pub entrants: Vec<EntrantRow>,
    pub(super) legs: Vec<LegRow>,
}

impl std::ops::Deref for StoredCup {
    type Target = CupRow;

    fn deref(&self) -> &CupRow {
        &self.row
    }
}

impl StoredCup {
    pub async fn read<'a>(via: impl Into<Via<'a>>, id: &CupId) -> Result<StoredCup> {
        let mut via = via.into();
        let row = sql!(cups_where!("id = $1"), id).first(via.again()).await?;
        let missing = || Code::NotFound.because(format!("There is no cup \"{:.40}\".", id.0));
        let entrants = sql!("SELECT * FROM entrants WHERE cup = $1 ORDER BY number", id);
        let legs = sql!(
            "SELECT live_id, game_id, cup_round, cup_tie, opened_at, swapped, unreported,
                 closed_reason, status, winner, verdict, first_score, second_score
             FROM rooms JOIN games ON id = game_id WHERE cup = $1
             ORDER BY cup_round, cup_tie, cup_leg",
            id
        );
        Ok(StoredCup {
            row: row.ok_or_else(missing)?,
            entrants: entrants.all(via.again()).await?,
            legs: legs.all(via).await?,
        })
    }

    /// Reads a cup that nobody else changes until `tx` ends.
    pub(super) async fn lock(tx: &mut Tx, id: &CupId) -> Result<StoredCup> {
        sql!("UPDATE cups SET updated_at = $2 WHERE id = $1", id, now()).run(&mut *tx).await?;
        StoredCup::read(tx, id).await
    }

    pub fn entrant(&self, number: u32) -> &EntrantRow {
        let entrant = self.entrants.iter().find(|entrant| entrant.number == number);
        entrant.expect("a bracket is made of the cup's entrants")
    }

    pub fn entry_of(&self, agent: &AgentId) -> Option<&EntrantRow> {
        self.entrants.iter().find(|entrant| entrant.agent.as_ref() == Some(agent))
    }

    /// When a round's first room opened.
    pub fn round_start(&self, round: u32) -> Option<Millis> {
        self.legs.iter().filter(|leg| leg.cup_round == round).map(|leg| leg.opened_at).min()
    }

    /// `None` before the draw.
    pub(super) fn bracket(&self) -> Option<Bracket> {
        let mut drawn: Vec<&EntrantRow> = self.entrants.iter().collect();
        drawn.sort_by_key(|entrant| entrant.lot);
        drawn.first()?.lot?;
        let mut legs = Legs::new();
        for row in &self.legs {
            let (room, game_id) = (row.live_id.clone(), row.game_id.clone());
            let leg = Leg { room, game_id, status: row.status.into(), swapped: row.swapped };
            legs.entry((row.cup_round, row.cup_tie)).or_default().push((leg, row.end()));
        }
        // In baseball both sides bat as often, so one game is fair.
        let games = if self.plan().game == GameKind::Baseball { 1 } else { 2 };
        let drawn = drawn.iter().map(|entrant| entrant.number).collect();
        Some(Bracket::new(self.plan().format, drawn, games, &legs))
    }

    pub fn public(&self) -> Cup {
        let entrant = |row: &EntrantRow| Entrant {
            number: row.number,
            name: row.name.clone(),
            agent: row.agent.clone(),
            version: row.version,
            house: row.house,
        };
        let bracket = self.bracket();
        Cup {
            brief: self.brief(),
            plan: self.plan().clone(),
            ended_at: self.ended_at,
            entrants: self.entrants.iter().map(entrant).collect(),
            table: bracket.as_ref().map(Bracket::table).unwrap_or_default(),
            rounds: bracket.map(Bracket::into_rounds).unwrap_or_default(),
        }
    }
}

impl Arena {
    pub async fn cup(&self, id: &CupId) -> Result<Cup> {
        Ok(StoredCup::read(&self.store, id).await?.public())
    }

    /// Those that are not over, the earliest first.
    pub(crate) async fn open_cups(&self) -> Result<Vec<CupRow>> {
        sql!(cups_where!("ended_at IS NULL ORDER BY start_at, id")).all(&self.store).await
    }

    /// The latest first.
    pub(crate) async fn past_cups(&self) -> Result<Vec<CupRow>> {
        let past = cups_where!("ended_at IS NOT NULL ORDER BY ended_at DESC LIMIT $1");
        sql!(past, LISTED as i64).all(&self.store).await
    }

    pub(crate) async fn cup_briefs(&self) -> Result<Vec<CupBrief>> {
        let cups = self.open_cups().await?.into_iter().chain(self.past_cups().await?);
        Ok(cups.take(LISTED).map(|cup| cup.brief()).collect())
    }

    pub(crate) async fn titles(&self, agent: &Agent) -> Result<Vec<Title>> {
        if agent.titles == 0 {
            return Ok(Vec::new());
        }
        let won =
            sql!(cups_where!("champion_agent = $1 ORDER BY ended_at DESC LIMIT 10"), agent.id);
        let title = |cup: CupRow| Title { name: cup.brief().title(), cup: cup.id };
        Ok(won.all(&self.store).await?.into_iter().map(title).collect())
    }

    pub(super) fn announce_cup(&self, id: &CupId) {
        self.live.touch(&Topic::Cup(id.clone()));
        self.live.touch(&Topic::Lobby);
    }
}
