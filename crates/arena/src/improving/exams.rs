//! Exams on the arena. A draft and its keys are never stored, so the node that is given one asks
//! all its questions, and an exam whose node stops is cut short.

use std::num::NonZeroU32;
use std::time::Duration;

use model::{
    AgentId, Code, Draft, Exam, ExamAnswer, GameKind, Millis, RunState, Side, Topic, Yardstick,
};
use referee::{Void, exam};
use tokio::time::sleep;

use super::{LISTED, PATROL};
use crate::agents::Recipe;
use crate::budget::{Hold, Spender, hold};
use crate::error::refuse;
use crate::games::{Quarters, Seated};
use crate::nodes::clock::stalled_at;
use crate::store::{Json, record, sql};
use crate::{Arena, Error, Origin, Result, after, now, tokens};

const LEASE: Duration = Duration::from_secs(15);
/// An exam counts as so many of an address's tests of one move.
const TRIALS: NonZeroU32 = NonZeroU32::new(10).unwrap();
/// How long the exam of an agent that was not entered is kept.
const DRAFTS_KEPT: Millis = 7 * 86_400_000;

record! {
    struct StoredExam {
        id: String,
        agent: Option<AgentId>,
        version: Option<u32>,
        state: RunState,
        message: Option<String>,
        answers: Json<Vec<ExamAnswer>>,
        yardsticks: Json<Vec<Yardstick>>,
        created_at: Millis,
    }
}

record! {
    struct Spent { holds: Json<Vec<Hold>>, calls: i64 }
}

impl Arena {
    /// Starts the exam of an unsaved draft. As an edit of the caller's own agent, an empty draft is
    /// that agent's newest version.
    pub async fn start_exam(
        &self,
        draft: &Draft,
        edit_of: Option<(&AgentId, &str)>,
        origin: Origin,
    ) -> Result<Exam> {
        self.guards.trials.spend_many(origin, TRIALS)?;
        let games = draft.games.as_deref().unwrap_or(&[GameKind::Othello]);
        let (agent, recipe) = self.drafted(draft, edit_of, games).await?;
        if agent.as_ref().is_some_and(|agent| agent.barred) {
            refuse!(Unavailable, "The operator has disabled this agent.");
        }
        if let Some(lack) = self.lack_here(&recipe) {
            refuse!(Unavailable, "{}", lack.message);
        }
        let mut version = None;
        if let Some(agent) = &agent {
            let saved = self.base_recipe(agent, draft.from_version).await? == recipe;
            version = saved.then_some(draft.from_version.unwrap_or(agent.newest));
        }
        let place = self.improving.sittings.take(origin)?;
        // A source that does not compile is refused now, with the compiler's errors.
        self.seat_candidate(&recipe).await?;

        let (id, owner) = (tokens::timed_id(), agent.as_ref().map(|agent| &agent.id));
        let spender = if agent.is_some() { Spender::Owner } else { Spender::Visitor };
        let questions = exam::papers().len() as u32;
        let needs = self.needs(agent.as_deref(), &recipe, Side::First, questions, spender);
        let mut tx = self.store.begin().await?;
        let holds = hold(&mut tx, needs).await?;
        sql!(
            "INSERT INTO exams (id, agent, version, state, holds, calls, lease_until, created_at)
             VALUES ($1, $2, $3, 'running', $4, 1, $5, $6)",
            id,
            owner,
            version,
            Json(holds),
            after(LEASE),
            now()
        )
        .run(&mut tx)
        .await?;
        sql!(
            "DELETE FROM exams WHERE state <> 'running' AND (agent IS NULL AND created_at < $3
                 OR agent = $1 AND id NOT IN (SELECT id FROM exams WHERE agent = $1
                     ORDER BY created_at DESC LIMIT $2))",
            owner,
            LISTED,
            now() - DRAFTS_KEPT
        )
        .run(&mut tx)
        .await?;
        tx.commit().await?;

        let (arena, sat) = (self.clone(), id.clone());
        self.spawn(async move {
            let _place = place;
            arena.supervise(&sat, &recipe).await;
        });
        self.exam(&id).await
    }

    /// Anyone who has its id may read an exam. It holds moves, and no reply or log.
    pub async fn exam(&self, id: &str) -> Result<Exam> {
        let exam = sql!("SELECT * FROM exams WHERE id = $1", id).first(&self.store).await?;
        let missing = || Code::NotFound.because(format!("There is no exam \"{id:.40}\"."));
        self.marked(exam.ok_or_else(missing)?)
    }

    /// An agent's latest exams, the newest first.
    pub async fn exams(&self, id: &AgentId, token: &str) -> Result<Vec<Exam>> {
        self.owned(id, token).await?;
        let exams = sql!("SELECT * FROM exams WHERE agent = $1 ORDER BY created_at DESC", id);
        let brief = |exam| Ok(Exam { answers: Vec::new(), ..self.marked(exam)? });
        exams.all(&self.store).await?.into_iter().map(brief).collect()
    }

    /// An agent's exam takes its owner's token. A draft's has no owner, and its id is enough.
    pub async fn stop_exam(&self, id: &str, token: Option<&str>) -> Result<Exam> {
        if let Some(agent) = self.exam(id).await?.agent {
            self.owned(&agent, token.unwrap_or_default()).await?;
        }
        self.end_exam(id, RunState::Stopped, None).await?;
        self.exam(id).await
    }

    pub(super) async fn end_orphaned_exams(&self) -> Result<()> {
        let in_reach = self.in_reach();
        // Only a shared database can have another node that is still asking, and that node cannot
        // renew its lease during an outage.
        let (lapsed, restart) = match self.store.is_shared() {
            true if in_reach.end - in_reach.start > LEASE.as_millis() as Millis => (now(), 0),
            true => (0, 0),
            false => (0, self.improving.started_at),
        };
        let orphans = "SELECT id FROM exams WHERE state = 'running' AND (lease_until < $1 OR created_at < $2)";
        for id in sql!(orphans, lapsed, restart).all::<String>(&self.store).await? {
            let why = "The arena was restarted. Start the exam again.";
            self.end_exam(&id, RunState::CutShort, Some(why)).await?;
        }
        Ok(())
    }

    async fn seat_candidate(&self, recipe: &Recipe) -> Result<Seated> {
        let mut quarters = Quarters::new(1, self.settings.program_limits);
        self.seat(recipe, &mut quarters, &self.queue.agents).await
    }

    /// Asks the questions for as long as the exam is running, and ends it.
    async fn supervise(&self, id: &str, recipe: &Recipe) {
        let renew = "UPDATE exams SET lease_until = $2 WHERE id = $1 AND state = 'running'";
        let stopped = async {
            while insist(|| sql!(renew, id, after(LEASE)).run(&self.store)).await == 1 {
                sleep(PATROL).await;
            }
        };
        let sat = tokio::select! {
            () = stopped => return,
            sat = self.ask_all(id, recipe) => sat,
        };
        let (state, message) = match sat.map_err(Error::into_problem) {
            Ok(()) => (RunState::Finished, None),
            // The compiler quotes the source, and the message is not for the owner alone.
            Err(why) if why.field.is_some() => {
                (RunState::CutShort, Some("The program no longer compiles.".into()))
            }
            Err(why) => (RunState::CutShort, Some(why.message)),
        };
        insist(|| self.end_exam(id, state, message.as_deref())).await;
    }

    async fn ask_all(&self, id: &str, recipe: &Recipe) -> Result<()> {
        let (mut answers, mut calls) = (Vec::new(), 0);
        for (paper, number) in exam::papers().zip(1..) {
            let answer = loop {
                // Each question is a game of its own, so nothing that a program remembers misleads it.
                let (seated, asked_at) = (self.seat_candidate(recipe).await?, now());
                let answer = self
                    .ask(&seated, paper.table(), paper.side(), &format!("{id}-{number}"))
                    .await?;
                calls += answer.calls;
                // A fault while this node stood still may be the node's.
                if answer.action.is_ok() || stalled_at() <= asked_at {
                    break answer;
                }
            };
            answers.push(paper.mark(&answer).map_err(cut_short)?);
            let noted = || {
                sql!(
                    "UPDATE exams SET answers = $2, calls = $3 WHERE id = $1 AND state = 'running'",
                    id,
                    Json(&answers),
                    calls + u32::from(number < exam::papers().len())
                )
            };
            if insist(|| noted().run(&self.store)).await == 0 {
                return Ok(());
            }
            self.live.touch(&Topic::Exam(id.into()));
        }
        let yardsticks = self.improving.yardsticks.get_or_try_init(|| self.examine_house()).await?;
        let beside = "UPDATE exams SET yardsticks = $2 WHERE id = $1";
        insist(|| sql!(beside, id, Json(yardsticks)).run(&self.store)).await;
        Ok(())
    }

    async fn examine_house(&self) -> Result<Vec<Yardstick>> {
        let (mut yardsticks, cores) = (Vec::new(), self.queue.agents.cores("exam".into()));
        let house = engine::house_players(GameKind::Othello);
        for player in house.iter().take(1 + usize::from(self.settings.top_level)) {
            yardsticks.push(exam::yardstick(player.house, &cores).await.map_err(cut_short)?);
        }
        Ok(yardsticks)
    }

    /// Only the first end counts, and it gives back the calls that were set aside in vain.
    async fn end_exam(&self, id: &str, state: RunState, message: Option<&str>) -> Result<()> {
        let mut tx = self.store.begin().await?;
        let end = sql!(
            "UPDATE exams SET state = $2, message = $3 WHERE id = $1 AND state = 'running'
             RETURNING holds, calls",
            id,
            state,
            message
        );
        let Some(Spent { holds, calls }) = end.first(&mut tx).await? else { return Ok(()) };
        for hold in holds.0 {
            hold.settle(&mut tx, calls).await?;
        }
        tx.commit().await?;
        self.live.touch(&Topic::Exam(id.into()));
        Ok(())
    }

    fn marked(&self, stored: StoredExam) -> Result<Exam> {
        let agent = stored.agent.as_ref().map(|agent| self.roster.ever(agent)).transpose()?;
        let finished = (stored.state == RunState::Finished).then_some(&stored.answers.0[..]);
        Ok(Exam {
            id: stored.id,
            agent: stored.agent,
            name: agent.map_or_else(|| "The draft".into(), |agent| agent.name.clone()),
            version: stored.version,
            state: stored.state,
            message: stored.message,
            questions: exam::papers().len() as u32,
            score: finished.map(exam::score),
            habits: finished.map(exam::habits).unwrap_or_default(),
            answers: stored.answers.0,
            yardsticks: stored.yardsticks.0,
            created_at: stored.created_at,
        })
    }
}

fn cut_short(void: Void) -> Error {
    tracing::warn!(why = void.message, detail = void.detail, "an exam is cut short");
    Code::Unavailable.because(void.message).into()
}

/// Writes as soon as the database lets it, since the answers so far may have been paid for.
async fn insist<T, F: Future<Output = Result<T>>>(write: impl Fn() -> F) -> T {
    loop {
        match write().await {
            Ok(written) => return written,
            Err(error) => tracing::warn!(%error, "an exam is held up"),
        }
        sleep(PATROL).await;
    }
}
