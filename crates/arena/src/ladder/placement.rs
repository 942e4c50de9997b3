//! Finds a newly active agent its first opponents.

use std::sync::Arc;
use std::time::Duration;

use model::{AgentId, GameKind};
use rand::seq::IndexedRandom;

use crate::agents::Agent;
use crate::store::{record, sql};
use crate::{Arena, Result};

/// A newly active agent is placed against at most this many opponents.
pub(crate) const PLACEMENT_PAIRS: usize = 8;
const ROUND: Duration = Duration::from_secs(30);

record! {
    struct Entry { agent: AgentId, game: GameKind }
}

impl Arena {
    pub(super) async fn keep_placing(self) {
        loop {
            if let Err(error) = self.place_newcomers().await {
                tracing::warn!(%error, "cannot place new agents");
            }
            let _ = tokio::time::timeout(ROUND, self.ladders.to_place.notified()).await;
        }
    }

    async fn place_newcomers(&self) -> Result<()> {
        let unplaced = sql!(
            "SELECT agent, game FROM entries WHERE status = 'active' AND NOT placed ORDER BY agent"
        );
        for Entry { agent, game } in unplaced.all(&self.store).await? {
            self.place(&*self.roster.get(&agent)?, game).await?;
        }
        Ok(())
    }

    /// Safe to repeat after a crash: opponents already met or queued count towards the number.
    async fn place(&self, agent: &Agent, game: GameKind) -> Result<()> {
        let met = sql!(
            "SELECT opponent FROM counted WHERE game = $2 AND agent = $1
             UNION SELECT b FROM pairs WHERE a = $1 AND game = $2 AND open_games > 0
             UNION SELECT a FROM pairs WHERE b = $1 AND game = $2 AND open_games > 0",
            agent.id,
            game
        );
        let met: Vec<AgentId> = met.all(&self.store).await?;
        let others = self.roster.select(|other| other.id != agent.id && other.is_active(game));
        let (met, mut unmet): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|other| met.contains(&other.id));
        let ladder = self.ladders.get(game);
        unmet.sort_by_cached_key(|other| (ladder.rating(&other.id), other.id.clone()));
        for opponent in spread(&unmet, PLACEMENT_PAIRS.saturating_sub(met.len())) {
            self.queue_pair(game, agent, &opponent, None).await?;
        }
        let placed =
            sql!("UPDATE entries SET placed = TRUE WHERE agent = $1 AND game = $2", agent.id, game);
        placed.run(&self.store).await.map(drop)
    }
}

/// One agent at random from each of `count` equal bands of the ladder.
fn spread(ranked: &[Arc<Agent>], count: usize) -> Vec<Arc<Agent>> {
    let count = count.min(ranked.len());
    let band =
        |band: usize| &ranked[band * ranked.len() / count..(band + 1) * ranked.len() / count];
    (0..count).filter_map(|index| band(index).choose(&mut rand::rng()).cloned()).collect()
}
