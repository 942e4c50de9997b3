//! Daily budgets of calls, which bound what strangers can make anyone pay.
//!
//! A game sets the calls that it may need aside when it is created, and settles the difference when it
//! ends. So a game that has begun is never stopped for money.

use model::{AgentId, GameKind, Millis, Side};
use serde::{Deserialize, Serialize};

use crate::agents::{Agent, Recipe};
use crate::error::refuse;
use crate::store::{Tx, sql};
use crate::{Arena, Result, now};

const DAY: Millis = 86_400_000;

/// On whose behalf calls are made. Each may fill a budget only so far, which keeps the rest for
/// the others.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spender {
    Visitor,
    Ladder,
    Owner,
}

impl Spender {
    /// `owner` is the agent whose token came with the call.
    pub fn or_owner(self, agent: &AgentId, owner: Option<&AgentId>) -> Spender {
        if owner == Some(agent) { Spender::Owner } else { self }
    }
}

/// Calls that one side needs of one budget.
pub(crate) struct Need {
    hold: Hold,
    holder: String,
    spender: Spender,
    /// The day's total beyond which the spender is refused.
    limit: i64,
}

/// Calls set aside from one budget for one side of a game.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Hold {
    pub side: Side,
    budget: String,
    day: i64,
    calls: i64,
}

/// How often one side is asked in a long game.
pub(crate) fn moves_a_side(game: GameKind) -> u32 {
    match game {
        GameKind::Othello => 32,
        GameKind::TicTacToe => 5,
        GameKind::XGame => 50,
        GameKind::Tessella => 100,
        GameKind::TrapGomoku => 113,
        GameKind::Baseball => 200,
    }
}

fn today() -> i64 {
    now() / DAY
}

impl Arena {
    /// What asking `recipe` for some moves takes from each budget. An unsaved draft has no `agent`.
    pub(crate) fn needs(
        &self,
        agent: Option<&Agent>,
        recipe: &Recipe,
        side: Side,
        moves: u32,
        spender: Spender,
    ) -> Vec<Need> {
        // Anyone can become an owner, so on the operator's budgets the ladder comes last.
        let (own_percent, operators_percent) = match spender {
            Spender::Visitor => (50, 50),
            Spender::Ladder => (90, 100),
            Spender::Owner => (100, 75),
        };
        let need = |budget: String, holder: &str, calls_a_day: u32, percent: i64| Need {
            hold: Hold {
                side,
                budget,
                day: today(),
                calls: (moves * recipe.calls_a_move()).into(),
            },
            holder: holder.into(),
            spender,
            limit: i64::from(calls_a_day) * percent / 100,
        };
        let own = agent.and_then(|agent| {
            Some(need(format!("agent:{}", agent.id), &agent.name, agent.calls_a_day?, own_percent))
        });
        let operators = match recipe {
            Recipe::NearHub { .. } => Some(("hub", "The arena's hub")),
            _ => recipe.house_model().map(|_| ("models", "The arena's model server")),
        };
        let operators = operators.map(|(budget, holder)| {
            need(budget.into(), holder, self.settings.calls_a_day, operators_percent)
        });
        own.into_iter().chain(operators).collect()
    }

    /// What one side of a game takes, for the version that plays.
    pub(crate) fn game_needs(
        &self,
        agent: &Agent,
        game: GameKind,
        side: Side,
        spender: Spender,
    ) -> Vec<Need> {
        self.needs(Some(agent), &agent.recipe, side, moves_a_side(game), spender)
    }

    pub(crate) async fn calls_today(&self, agent: &AgentId) -> Result<u32> {
        let spent = sql!(
            "SELECT calls FROM spending WHERE budget = $1 AND day = $2",
            format!("agent:{agent}"),
            today()
        );
        Ok(spent.first(&self.store).await?.unwrap_or(0))
    }

    /// Counts calls that no hold covers.
    pub(crate) async fn charge(&self, holds: &[Hold], side: Side, calls: u32) -> Result<()> {
        let mut tx = self.store.begin().await?;
        for hold in holds.iter().filter(|hold| hold.side == side) {
            add(&mut tx, &hold.budget, today(), calls.into()).await?;
        }
        tx.commit().await
    }
}

/// Sets calls aside, or refuses. A refusal leaves `tx` to be dropped.
pub(crate) async fn hold(tx: &mut Tx, mut needs: Vec<Need>) -> Result<Vec<Hold>> {
    // Budgets are always locked in one order, so that two games cannot deadlock.
    needs.sort_by(|a, b| a.hold.budget.cmp(&b.hold.budget));
    for Need { hold, holder, spender, limit } in &needs {
        if add(tx, &hold.budget, hold.day, hold.calls).await? > *limit {
            let whose = if *spender == Spender::Visitor { " for visitors" } else { "" };
            refuse!(
                Busy,
                "{holder} has too few of today's calls left{whose}. Its budget starts afresh at \
                 midnight UTC."
            );
        }
    }
    Ok(needs.into_iter().map(|need| need.hold).collect())
}

pub(crate) fn in_lock_order(holds: &[Hold]) -> Vec<&Hold> {
    let mut holds: Vec<&Hold> = holds.iter().collect();
    holds.sort_by_key(|hold| &hold.budget);
    holds
}

/// Locks budgets in their order, for a transaction that is to hold from them in several steps.
pub(crate) async fn lock_budgets(tx: &mut Tx, needs: &[Need]) -> Result<()> {
    let holds: Vec<Hold> = needs.iter().map(|need| need.hold.clone()).collect();
    for hold in in_lock_order(&holds) {
        add(tx, &hold.budget, hold.day, 0).await?;
    }
    Ok(())
}

/// Sets calls aside if every budget has them, and otherwise none.
pub(crate) async fn try_hold(tx: &mut Tx, needs: Vec<Need>) -> Result<Option<Vec<Hold>>> {
    sql!("SAVEPOINT hold").run(&mut *tx).await?;
    match hold(tx, needs).await {
        Ok(holds) => Ok(Some(holds)),
        Err(error) => {
            error.unless_refused()?;
            sql!("ROLLBACK TO hold").run(tx).await.map(|_| None)
        }
    }
}

impl Hold {
    /// Replaces what was set aside by the calls that were made.
    pub async fn settle(&self, tx: &mut Tx, made: i64) -> Result<()> {
        let day = if made > self.calls { today() } else { self.day };
        add(tx, &self.budget, day, made - self.calls).await.map(drop)
    }

    /// The same calls again, for a game that is played anew.
    pub async fn renewed(&self, tx: &mut Tx) -> Result<Hold> {
        add(tx, &self.budget, today(), self.calls).await?;
        Ok(Hold { day: today(), ..self.clone() })
    }
}

/// Gives the day's new total.
async fn add(tx: &mut Tx, budget: &str, day: i64, calls: i64) -> Result<i64> {
    let added = sql!(
        "INSERT INTO spending (budget, day, calls) VALUES ($1, $2, $3)
         ON CONFLICT (budget, day) DO UPDATE SET calls = spending.calls + $3 RETURNING calls",
        budget,
        day,
        calls
    );
    added.one(tx).await
}
