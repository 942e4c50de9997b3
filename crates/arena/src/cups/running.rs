//! Moving cups on: the draw when it is time, and then each game that falls due.

use model::{AgentId, BySide, CupId, CupStatus, Filler, Purpose, Side};
use rand::seq::SliceRandom;

use super::StoredCup;
use super::bracket::{Bracket, Due};
use super::planning::call_off;
use super::signup::add_entrant;
use crate::agents::Recipe;
use crate::budget::{Spender, lock_budgets, moves_a_side, try_hold};
use crate::games::Occupant;
use crate::rooms::{CupPlace, Setting, StoredRoom, rules_options};
use crate::store::{Json, Tx, sql};
use crate::{Arena, Result, now};

/// After missing this many ties of a round robin, an entrant is no longer waited for.
const MISSES: usize = 2;
const TICK: std::time::Duration = std::time::Duration::from_secs(1);

impl Arena {
    pub(crate) async fn keep_cups_going(self) {
        loop {
            if let Err(error) = self.advance_cups().await {
                tracing::warn!(%error, "cannot read the cups");
            }
            let _ = tokio::time::timeout(TICK, self.cups_due.notified()).await;
        }
    }

    /// Moves on every cup that is due to start, or has a result to take in.
    async fn advance_cups(&self) -> Result<()> {
        let due = sql!(
            "SELECT id FROM cups WHERE ended_at IS NULL AND status = 'signup' AND start_at <= $1
                 AND series NOT IN
                     (SELECT series FROM cups WHERE ended_at IS NULL AND status = 'playing')
             UNION SELECT cup FROM rooms JOIN games ON id = game_id
             WHERE unreported AND finished_at IS NOT NULL",
            self.in_reach().end
        );
        for id in due.all::<CupId>(&self.store).await? {
            // One cup's trouble must not hold the others up.
            if let Err(error) = self.advance_cup(&id, false).await {
                tracing::warn!(cup = %id, %error, "a cup is held up");
            }
        }
        Ok(())
    }

    pub(super) async fn advance_cup(&self, id: &CupId, start_now: bool) -> Result<()> {
        let mut tx = self.store.begin().await?;
        let mut cup = StoredCup::lock(&mut tx, id).await?;
        if cup.status == CupStatus::Signup && (start_now || cup.start_at <= now()) {
            self.plan_next_edition(&mut tx, &cup).await?;
            self.draw(&mut tx, &cup).await?;
            cup = StoredCup::read(&mut tx, id).await?;
        }
        for leg in cup.legs.iter().filter(|leg| leg.unreported && !leg.status.is_live()) {
            let reported = "UPDATE rooms SET unreported = FALSE WHERE live_id = $1";
            sql!(reported, leg.live_id).run(&mut tx).await?;
        }
        let (mut rooms, mut champion) = (Vec::new(), None);
        if let Some(bracket) = cup.bracket().filter(|_| cup.status == CupStatus::Playing) {
            let due = bracket.due();
            let players = due
                .iter()
                .flat_map(|due| due.entrants)
                .filter_map(|number| cup.entrant(number).agent.as_ref());
            let needs = players.filter_map(|id| self.roster.ever(id).ok()).flat_map(|agent| {
                self.game_needs(&agent, cup.plan().game, Side::First, Spender::Ladder)
            });
            lock_budgets(&mut tx, &needs.collect::<Vec<_>>()).await?;
            for due in due {
                rooms.push(self.open_leg(&mut tx, &cup, &bracket, due).await?);
            }
            if let Some(number) = bracket.champion() {
                champion = crown(&mut tx, &cup, number).await?;
            }
        }
        tx.commit().await?;
        rooms.iter().for_each(|room| self.announce_room(room));
        self.announce_cup(id);
        match champion {
            Some(agent) => self.agent_changed(&agent).await,
            None => Ok(()),
        }
    }

    /// Fills the seats, freezes the versions and draws the lots.
    async fn draw(&self, tx: &mut Tx, cup: &StoredCup) -> Result<()> {
        let plan = cup.plan();
        let mut numbers: Vec<u32> = cup.entrants.iter().map(|entrant| entrant.number).collect();
        let levels = if plan.filler == Filler::House { self.levels(plan.game) } else { Vec::new() };
        for (level, bot) in levels.iter().cycle().zip(1..).take(plan.seats as usize - numbers.len())
        {
            let name = format!("House bot {bot}");
            numbers.push(add_entrant(tx, &cup.id, &name, Some(&level.id), None, true).await?);
        }
        if numbers.len() < 2 {
            return call_off(tx, &cup.id).await;
        }
        numbers.shuffle(&mut rand::rng());
        for (number, lot) in numbers.into_iter().zip(0_u32..) {
            sql!(
                "UPDATE entrants SET lot = $3,
                     version = (SELECT version FROM agents WHERE id = entrants.agent)
                 WHERE cup = $1 AND number = $2",
                cup.id,
                number,
                lot
            )
            .run(&mut *tx)
            .await?;
        }
        let start = "UPDATE cups SET status = $2, start_at = $3,
                         signup_at = CASE WHEN signup_at < $3 THEN signup_at ELSE $3 END
                     WHERE id = $1";
        sql!(start, cup.id, CupStatus::Playing, now()).run(tx).await.map(drop)
    }

    async fn open_leg(
        &self,
        tx: &mut Tx,
        cup: &StoredCup,
        bracket: &Bracket,
        due: Due,
    ) -> Result<StoredRoom> {
        let (plan, Due { round, tie, leg, mut entrants, swapped }) = (cup.plan(), due);
        entrants.rotate_left(swapped.into());
        let entrants = BySide(entrants).map(|number| cup.entrant(number));
        let mut fixture =
            self.fixture(plan.game, Purpose::Cup, BySide::from_fn(|_| Occupant::Vacant));
        let mut unable = BySide::from_fn(|side| bracket.missed(entrants[side].number) >= MISSES);
        for side in Side::BOTH {
            let entrant = entrants[side];
            fixture.names[side] =
                (entrant.house || entrant.agent.is_none()).then(|| entrant.name.clone());
            let Some((id, version)) = entrant.agent.as_ref().zip(entrant.version) else {
                let fingerprint = entrant.token.clone().unwrap_or_default();
                fixture.seats[side] = Occupant::Person { fingerprint };
                continue;
            };
            let recipe = "SELECT recipe FROM versions WHERE agent = $1 AND version = $2";
            let Json::<Recipe>(recipe) = sql!(recipe, id, version).one(&mut *tx).await?;
            fixture.seats[side] = self.occupant(id, version, &recipe);
            let agent = self.roster.ever(id)?;
            unable[side] |= self.must_be_fit(&agent, plan.game).is_err();
            let needs =
                self.needs(Some(&agent), &recipe, side, moves_a_side(plan.game), Spender::Ladder);
            match try_hold(tx, needs).await? {
                Some(holds) => fixture.holds.extend(holds),
                None => unable[side] = true,
            }
        }
        // Both games of a tie have the same traps.
        let before = sql!(
            "SELECT options FROM rooms JOIN games ON id = game_id
             WHERE cup = $1 AND cup_round = $2 AND cup_tie = $3 AND cup_leg = 0",
            cup.id,
            round,
            tie
        );
        let innings = rules_options(plan.game, plan.innings.into(), 1)?;
        if let Some(options) = innings.or(before.first(&mut *tx).await?) {
            fixture.options = options;
        }
        fixture.clock_ms = Some(plan.move_seconds * 1000);

        let is_walkover = unable.0.contains(&true);
        let setting = Setting {
            for_agents: true,
            absent: match is_walkover {
                true => unable,
                false => BySide::from_fn(|side| fixture.sends_moves(side)),
            },
            wait_ms: Some(if is_walkover { 0 } else { i64::from(plan.no_show_seconds) * 1000 }),
            limit_ms: Some(i64::from(plan.game_seconds) * 1000),
            cup: Some(CupPlace { cup: cup.id.clone(), round, tie, leg, swapped }),
            ..Setting::default()
        };
        self.open_room(tx, &fixture, setting).await
    }
}

/// Ends a cup, and gives the agent whose card gains a title.
async fn crown(tx: &mut Tx, cup: &StoredCup, number: u32) -> Result<Option<AgentId>> {
    let champion = cup.entrant(number);
    sql!(
        "UPDATE cups SET status = $2, ended_at = $3, champion = $4, champion_agent = $5
         WHERE id = $1",
        cup.id,
        CupStatus::Ended,
        now(),
        champion.name,
        champion.agent
    )
    .run(&mut *tx)
    .await?;
    sql!("UPDATE agents SET titles = titles + 1 WHERE id = $1", champion.agent).run(tx).await?;
    Ok(champion.agent.clone())
}
