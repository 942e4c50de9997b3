//! No agent or version meets others before it has finished a game without a fault. A new text agent's
//! check is against a person. Its versions and further games, and all of a program's, are checked
//! against Random.

use model::{AgentId, BySide, Check, CheckState, GameId, GameKind, Purpose, Side, Status, Verdict};

use crate::agents::Agent;
use crate::budget::{Spender, hold, moves_a_side};
use crate::games::{CHECK_PLACE, Fixture};
use crate::store::{Tx, record, sql};
use crate::{Arena, Error, Origin, Result};

record! {
    struct Due { agent: AgentId, game: GameKind, newest: u32 }
}

/// Lets the newest version take over if it has passed in every game in which the agent is active,
/// and activates the entries that the playing version has passed.
pub(super) async fn promote(tx: &mut Tx, agent: &AgentId) -> Result<()> {
    let promoted = sql!(
        "UPDATE agents SET version = newest WHERE id = $1 AND version < newest AND NOT EXISTS (
             SELECT 1 FROM entries WHERE agent = $1 AND status = 'active'
                 AND NOT (check_passed AND check_version = agents.newest))",
        agent
    );
    if promoted.run(&mut *tx).await? == 1 {
        crate::ladder::outdate(tx, agent).await?;
    }
    let activated = sql!(
        "UPDATE entries SET status = 'active', placed = FALSE
         WHERE agent = $1 AND status = 'pending'
             AND check_passed AND check_version = (SELECT version FROM agents WHERE id = $1)",
        agent
    );
    activated.run(tx).await.map(drop)
}

impl Fixture {
    /// The agent that a check game is about, and its version.
    pub(crate) fn checked(&self) -> Option<(&AgentId, u32)> {
        let seat =
            self.seats.0.iter().find(|seat| seat.agent().is_some_and(|id| &**id != crate::RANDOM));
        seat.filter(|_| self.purpose == Purpose::Check)
            .and_then(|seat| seat.agent().zip(seat.version()))
    }
}

impl Arena {
    /// Makes a check game its entry's latest. Once a version has passed, it has passed for good.
    pub(crate) async fn note_check(
        &self,
        tx: &mut Tx,
        id: &GameId,
        fixture: &Fixture,
        verdict: Option<Verdict>,
    ) -> Result<()> {
        let Some((agent, version)) = fixture.checked() else { return Ok(()) };
        // A visitor who only opens a game must not wipe a fault from the card.
        let tells = fixture.agents().is_some()
            || verdict.is_some_and(|verdict| verdict == Verdict::Ok || verdict.is_fault());
        // An edit locks the agent before its entries too.
        sql!("UPDATE agents SET pin = pin WHERE id = $1", agent).run(&mut *tx).await?;
        sql!(
            "UPDATE entries SET check_game = $3, check_version = $4, check_passed = $5
             WHERE agent = $1 AND game = $2
                 AND (check_version IS NULL OR check_version < $4 
                     OR check_version = $4 AND NOT check_passed AND ($6 OR check_game = $3))",
            agent,
            fixture.game,
            id,
            version,
            verdict == Some(Verdict::Ok),
            tells
        )
        .run(&mut *tx)
        .await?;
        promote(tx, agent).await
    }

    /// Starts the checks against Random that are due. One waits for its budget, its model and the
    /// entry's check before it.
    pub(crate) async fn start_checks(&self) -> Result<()> {
        let due = sql!(
            "SELECT agent, game, newest FROM entries JOIN agents ON agents.id = agent
             WHERE (status = 'pending' OR status = 'active' AND version < newest)
                 AND COALESCE(check_version, 0) < newest AND NOT disabled AND NOT barred
                 AND NOT EXISTS (SELECT 1 FROM games WHERE games.id = check_game AND queue_at = $1)
                 AND NOT EXISTS (SELECT 1 FROM versions
                     WHERE versions.agent = id AND versions.version = newest AND NOT compiled)",
            CHECK_PLACE
        );
        for Due { agent, game, newest } in due.all(&self.store).await? {
            // A roster that lags is about to catch up, and to start another round.
            if let Ok(agent) = self.roster.ever(&agent)
                && agent.newest == newest
                && agent.is_vetted()
            {
                self.start_check(&agent, game).await.or_else(Error::unless_refused)?;
            }
        }
        Ok(())
    }

    async fn start_check(&self, agent: &Agent, game: GameKind) -> Result<()> {
        let recipe = self.recipe(&agent.id, agent.newest).await?;
        if self.lack(&recipe).is_some()
            || !self.has_compiled(&agent.id, agent.newest, &recipe).await?
        {
            return Ok(());
        }
        let random = self.roster.get(&crate::RANDOM.into())?;
        let seats =
            BySide::new(self.occupant(&agent.id, agent.newest, &recipe), self.playing(&random));
        let mut fixture = self.fixture(game, Purpose::Check, seats);
        let mut tx = self.store.begin().await?;
        fixture.holds = hold(
            &mut tx,
            self.needs(Some(agent), &recipe, Side::First, moves_a_side(game), Spender::Owner),
        )
        .await?;
        self.insert_game(&mut tx, &fixture, CHECK_PLACE, 0).await?;
        tx.commit().await?;
        self.queue.agents.wake.notify_one();
        self.announce(&fixture);
        Ok(())
    }

    /// Checks the newest version again where it has not passed, as after mending a webhook.
    pub async fn check_again(&self, id: &AgentId, token: &str, origin: Origin) -> Result<()> {
        self.owned(id, token).await?;
        self.game_starts.spend(origin)?;
        let failed = sql!(
            "UPDATE entries SET check_version = NULL WHERE agent = $1 AND NOT check_passed
                 AND (SELECT finished_at FROM games WHERE id = check_game) IS NOT NULL",
            id
        );
        failed.run(&self.store).await?;
        self.agent_changed(id).await
    }

    /// How far the newest version has got, if it is a program that has no check game yet.
    pub(crate) async fn compiling(&self, agent: &Agent) -> Result<Option<Check>> {
        let compiled = sql!(
            "SELECT compiled FROM versions
             WHERE agent = $1 AND version = $2 AND source IS NOT NULL",
            agent.id,
            agent.newest
        );
        Ok(compiled.first::<Option<bool>>(&self.store).await?.map(|compiled| {
            let state = if compiled == Some(false) {
                CheckState::CompileError
            } else {
                CheckState::Compiling
            };
            Check { game: None, version: agent.newest, state, verdict: None, message: None }
        }))
    }

    pub(crate) async fn check(&self, id: GameId, version: u32) -> Result<Check> {
        let progress = self.stored_game(&id).await?.progress;
        let state = match (progress.status, progress.verdict) {
            (Status::Queued | Status::Playing, _) => CheckState::Running,
            (_, Some(Verdict::Ok)) => CheckState::Passed,
            (_, Some(verdict)) if verdict.is_fault() => CheckState::Failed,
            _ => CheckState::CutShort,
        };
        Ok(Check {
            game: Some(id),
            version,
            state,
            verdict: progress.verdict,
            message: progress.message,
        })
    }
}
