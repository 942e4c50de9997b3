//! The pairs that nobody has to ask for: a newly active agent's first, and a new version's.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use model::{AgentId, AgentStatus, GameKind, Millis, Side};
use rand::seq::SliceRandom;

use crate::agents::Agent;
use crate::budget::Spender;
use crate::store::{record, sql};
use crate::{Arena, Error, Result, now};

/// A newly active agent is placed against at most this many opponents. A new version replays its
/// counted pairs this many at a time.
pub(crate) const PLACEMENT_PAIRS: usize = 8;
/// What had to wait for a budget or a model is tried again this often.
const ROUND: Duration = Duration::from_secs(30);

/// An opponent whose calls cost something is made to replay one agent at most this often.
const PAID_REPLAYS: Millis = 6 * 3_600_000;

record! {
    struct Stale { opponent: AgentId, counted_at: Millis }
}

record! {
    struct Entry { agent: AgentId, game: GameKind }
}

impl Arena {
    pub(super) async fn keep_placing(self) {
        let mut replayed = HashMap::new();
        loop {
            let started = Instant::now();
            let round = async {
                // Two nodes at once would each start an agent's check, and its first pairs.
                let _alone = self.turn("placing", 1).await?;
                self.start_checks().await?;
                self.place_newcomers().await?;
                self.replay_stale(&mut replayed).await
            };
            if let Err(error) = round.await {
                tracing::warn!(%error, "cannot place agents");
            }
            // However often it is woken, placing takes a bounded share of the time.
            tokio::time::sleep(started.elapsed().min(ROUND)).await;
            self.ladders.to_place.notified().await;
        }
    }

    /// What no event calls for.
    pub(super) async fn keep_tidy(self) {
        let mut dropped_until = self.outdated_too_long();
        loop {
            tokio::time::sleep(ROUND).await;
            let round = async {
                // In case a change was missed.
                self.load_roster(None).await?;
                self.drop_outdated(&mut dropped_until).await?;
                self.erase_old_keys().await
            };
            if let Err(error) = round.await {
                tracing::warn!(%error, "cannot tidy the ladder");
            }
            self.ladders.to_place.notify_one();
        }
    }

    /// A pull agent plays only the pairs that somebody asks for.
    fn is_ready(&self, agent: &Agent, game: GameKind) -> bool {
        !agent.pulls() && self.status(agent, game) == AgentStatus::Active
    }

    async fn place_newcomers(&self) -> Result<()> {
        let unplaced = sql!(
            "SELECT agent, game FROM entries WHERE status = 'active' AND NOT placed ORDER BY agent"
        );
        for Entry { agent, game } in unplaced.all(&self.store).await? {
            if let Ok(agent) = self.roster.ever(&agent)
                && self.is_ready(&agent, game)
            {
                self.place(&agent, game).await?;
            }
        }
        Ok(())
    }

    /// Safe to repeat: opponents already met or queued count towards the number.
    async fn place(&self, agent: &Agent, game: GameKind) -> Result<()> {
        let counted =
            sql!("SELECT opponent FROM counted WHERE game = $2 AND agent = $1", agent.id, game);
        let met = [self.meeting_now(agent, game).await?, counted.all(&self.store).await?].concat();
        let others = self.roster.select(|other| other.id != agent.id && self.is_ready(other, game));
        let (met, mut unmet): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|other| met.contains(&other.id));
        let ladder = self.ladders.get(game);
        unmet.sort_by_cached_key(|other| (ladder.rating(&other.id), other.id.clone()));

        let mut placed = true;
        for band in bands(&unmet, PLACEMENT_PAIRS.saturating_sub(met.len())) {
            placed &= self.queue_one_of(agent, game, &band).await?;
        }
        let outcome =
            sql!("UPDATE entries SET placed = TRUE WHERE agent = $1 AND game = $2", agent.id, game);
        if placed { outcome.run(&self.store).await.map(drop) } else { Ok(()) }
    }

    /// Queues a pair against the first of `opponents` for which the budgets are there.
    async fn queue_one_of(
        &self,
        agent: &Agent,
        game: GameKind,
        opponents: &[Arc<Agent>],
    ) -> Result<bool> {
        for opponent in opponents.iter().take(3) {
            match self.queue_pair(game, agent, opponent, None).await {
                Ok(_) => return Ok(true),
                Err(error) => Error::unless_refused(error)?,
            }
        }
        Ok(false)
    }

    /// Replays the counted pairs of older versions, one wave an entry a round.
    async fn replay_stale(
        &self,
        replayed: &mut HashMap<(AgentId, GameKind), Instant>,
    ) -> Result<()> {
        replayed.retain(|_, at| at.elapsed() < ROUND);
        for Entry { agent, game } in
            sql!("SELECT DISTINCT agent, game FROM counted WHERE stale ORDER BY agent")
                .all(&self.store)
                .await?
        {
            let agent = self.roster.ever(&agent)?;
            if !self.is_ready(&agent, game) || replayed.contains_key(&(agent.id.clone(), game)) {
                continue;
            }
            let busy = self.meeting_now(&agent, game).await?;
            let stale = sql!(
                "SELECT opponent, counted_at FROM counted
                 WHERE game = $1 AND agent = $2 AND stale ORDER BY counted_at",
                game,
                agent.id
            );
            let mut room = PLACEMENT_PAIRS.saturating_sub(busy.len());
            for Stale { opponent, counted_at } in stale.all(&self.store).await? {
                let opponent = self.roster.ever(&opponent)?;
                let pays =
                    !self.game_needs(&opponent, game, Side::First, Spender::Ladder).is_empty();
                let waits =
                    busy.contains(&opponent.id) || pays && now() - counted_at < PAID_REPLAYS;
                if room > 0 && !waits && self.queue_one_of(&agent, game, &[opponent]).await? {
                    room -= 1;
                    replayed.insert((agent.id.clone(), game), Instant::now());
                }
            }
        }
        Ok(())
    }

    async fn meeting_now(&self, agent: &Agent, game: GameKind) -> Result<Vec<AgentId>> {
        let opponents = sql!(
            "SELECT b FROM pairs WHERE a = $1 AND game = $2 AND open_games > 0
             UNION ALL SELECT a FROM pairs WHERE b = $1 AND game = $2 AND open_games > 0",
            agent.id,
            game
        );
        opponents.all(&self.store).await
    }
}

/// Cuts a ladder into `count` equal bands, each in random order.
fn bands(ranked: &[Arc<Agent>], count: usize) -> Vec<Vec<Arc<Agent>>> {
    let count = count.min(ranked.len());
    let band = |band: usize| {
        let mut agents =
            ranked[band * ranked.len() / count..(band + 1) * ranked.len() / count].to_vec();
        agents.shuffle(&mut rand::rng());
        agents
    };
    (0..count).map(band).collect()
}
