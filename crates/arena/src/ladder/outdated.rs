//! Counted pairs that an earlier version played. They stand while they wait to be replayed, but
//! not for ever: or an owner could keep the wins by having no budget to replay them.

use model::{AgentId, GameKind, Millis};

use crate::store::{Tx, sql};
use crate::{Arena, Result, now};

/// Notes that an agent has a new version.
pub(crate) async fn outdate(tx: &mut Tx, agent: &AgentId) -> Result<()> {
    for game in GameKind::ALL {
        let outdated = sql!(
            "UPDATE counted SET stale = TRUE, outdated_at = COALESCE(outdated_at, $3)
             WHERE game = $1 AND agent = $2",
            game,
            agent,
            now()
        );
        outdated.run(&mut *tx).await?;
    }
    Ok(())
}

/// Has the pairs queued again that came to nothing while an agent could not play.
pub(crate) async fn place_again(tx: &mut Tx, agent: &AgentId) -> Result<()> {
    sql!("UPDATE entries SET placed = FALSE WHERE agent = $1", agent).run(&mut *tx).await?;
    let waiting = sql!(
        "UPDATE counted SET stale = TRUE
         WHERE outdated_at IS NOT NULL AND (agent = $1 OR opponent = $1)",
        agent
    );
    waiting.run(tx).await.map(drop)
}

impl Arena {
    /// A pair that was outdated before this time no longer counts.
    pub(super) fn outdated_too_long(&self) -> Millis {
        now().saturating_sub(
            self.settings.recount_after.as_millis().try_into().unwrap_or(Millis::MAX),
        )
    }

    /// Refits the ladders on which a pair has stopped counting since `last` time.
    pub(super) async fn drop_outdated(&self, last: &mut Millis) -> Result<()> {
        if self.store.is_shared() {
            // A pair that was counted while its agent was being promoted saw the old version.
            let missed = sql!(
                "UPDATE counted SET stale = TRUE, outdated_at = $1
                 WHERE outdated_at IS NULL AND version < (SELECT version FROM agents
                 WHERE id = agent)",
                now()
            );
            missed.run(&self.store).await?;
        }
        let until = self.outdated_too_long();
        let games = sql!(
            "SELECT DISTINCT game FROM counted WHERE outdated_at BETWEEN $1 AND $2",
            *last,
            until
        );
        for game in games.all(&self.store).await? {
            self.ladders.refit_soon(game);
        }
        *last = until;
        Ok(())
    }
}
