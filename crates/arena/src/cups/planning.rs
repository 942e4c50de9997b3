//! The operator's part: creating a cup or a series, starting one early and calling one off.

use model::{Admission, Cup, CupGrant, CupId, CupPlan, CupStatus, Millis, NewCup, Pool, Problem};

use super::signup::add_entrant;
use super::{CupRow, StoredCup};
use crate::error::refuse;
use crate::owners::fields::{self, number};
use crate::store::{Json, Tx, sql};
use crate::{Arena, Result, now, tokens};

const MINUTE: Millis = 60_000;
const YEAR_MINUTES: u32 = 366 * 24 * 60;

/// What sets one edition apart from the others of its series.
struct Edition<'a> {
    id: CupId,
    series: &'a CupId,
    number: Option<u32>,
    start_at: Millis,
}

impl Arena {
    fn read_plan(&self, typed: &CupPlan) -> Result<CupPlan> {
        self.must_offer_game(typed.game)?;
        for (field, value, range) in [
            ("seats", Some(typed.seats), 4..=32),
            ("signup_minutes", Some(typed.signup_minutes), 0..=YEAR_MINUTES),
            ("repeat_minutes", typed.repeat_minutes, 1..=YEAR_MINUTES),
            ("no_show_seconds", Some(typed.no_show_seconds), 1..=86_400),
            ("move_seconds", Some(typed.move_seconds), 1..=86_400),
            ("game_seconds", Some(typed.game_seconds), 1..=604_800),
            ("innings", Some(typed.innings), 1..=9),
        ] {
            number(field, value, range)?;
        }
        let mut roster = Vec::new();
        for id in typed.roster.iter().take(typed.seats as usize + 1) {
            let id = crate::agents::plain_id(id);
            let agent = self.roster.get(&id).and_then(|agent| self.must_be_fit(&agent, typed.game));
            agent.map_err(|error| error.into_problem().at("roster"))?;
            roster.extend((!roster.contains(&id)).then_some(id));
        }
        let seats = if typed.pool == Pool::People { 0 } else { typed.seats as usize };
        if typed.roster.len() > seats {
            let why = format!("The cup has {seats} seats for agents, and the roster is longer.");
            return Err(Problem::in_field("roster", why).into());
        }
        let (name, prize) = (fields::name(&typed.name)?, fields::line(&typed.prize, 200));
        Ok(CupPlan { name, prize, roster, ..typed.clone() })
    }

    pub async fn create_cup(&self, token: &str, new: &NewCup) -> Result<CupGrant> {
        self.must_be_operator(token)?;
        let plan = self.read_plan(&new.plan)?;
        let start_at = new.start_at.unwrap_or(now() + Millis::from(plan.signup_minutes) * MINUTE);
        if !(now() - MINUTE..=now() + Millis::from(YEAR_MINUTES + 1) * MINUTE).contains(&start_at) {
            let why = "The start must lie within the coming year, in Unix milliseconds.";
            return Err(Problem::in_field("start_at", why).into());
        }
        let id = CupId(tokens::random_id());
        let invite = (plan.admission == Admission::Invitation).then(tokens::random_id);
        let number = plan.repeat_minutes.map(|_| 1);
        let edition = Edition { id: id.clone(), series: &id, number, start_at };
        let mut tx = self.store.begin().await?;
        self.insert_cup(&mut tx, &plan, invite.as_deref().map(tokens::fingerprint), edition)
            .await?;
        tx.commit().await?;
        self.announce_cup(&id);
        self.cups_due.notify_one();
        Ok(CupGrant { id, invite })
    }

    /// Editions that the arena slept through are skipped.
    pub(super) async fn plan_next_edition(&self, tx: &mut Tx, cup: &CupRow) -> Result<()> {
        let Some(every) = cup.plan().repeat_minutes else { return Ok(()) };
        let every = Millis::from(every) * MINUTE;
        let start_at = cup.start_at + every * (1 + (now() - cup.start_at).max(0) / every);
        let (id, number) = (CupId(tokens::random_id()), cup.edition.map(|edition| edition + 1));
        let edition = Edition { id, series: &cup.series, number, start_at };
        self.insert_cup(tx, cup.plan(), cup.invite.clone(), edition).await
    }

    async fn insert_cup(
        &self,
        tx: &mut Tx,
        plan: &CupPlan,
        invite: Option<String>,
        edition: Edition<'_>,
    ) -> Result<()> {
        sql!(
            "INSERT INTO cups (id, series, edition, plan, invite, status, created_at, updated_at,
                 signup_at, start_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $7, $8, $9)",
            edition.id,
            edition.series,
            edition.number,
            Json(plan),
            invite,
            CupStatus::Signup,
            now(),
            edition.start_at - Millis::from(plan.signup_minutes) * MINUTE,
            edition.start_at
        )
        .run(&mut *tx)
        .await?;
        for agent in plan.roster.iter().filter_map(|id| self.roster.get(id).ok()) {
            if self.must_be_fit(&agent, plan.game).is_ok() {
                add_entrant(tx, &edition.id, &agent.name, Some(&agent.id), None, false).await?;
            }
        }
        Ok(())
    }

    /// Ends signup and makes the draw now.
    pub async fn start_cup(&self, token: &str, id: &CupId) -> Result<Cup> {
        self.must_be_operator(token)?;
        self.advance_cup(id, true).await?;
        self.cup(id).await
    }

    /// Calling off the coming edition of a series ends the series.
    pub async fn cancel_cup(&self, token: &str, id: &CupId) -> Result<Cup> {
        self.must_be_operator(token)?;
        let mut tx = self.store.begin().await?;
        let cup = StoredCup::lock(&mut tx, id).await?;
        if cup.status == CupStatus::Ended {
            refuse!(CupEnded, "The cup has its champion already.");
        }
        call_off(&mut tx, id).await?;
        tx.commit().await?;
        for leg in cup.legs.iter().filter(|leg| leg.status.is_live()) {
            self.close_room(&leg.live_id, "cup_cancelled").await?;
        }
        self.announce_cup(id);
        self.cup(id).await
    }
}

pub(super) async fn call_off(tx: &mut Tx, id: &CupId) -> Result<()> {
    let end = "UPDATE cups SET status = $2, ended_at = $3 WHERE id = $1 AND ended_at IS NULL";
    sql!(end, id, CupStatus::Cancelled, now()).run(tx).await.map(drop)
}
