//! The fitted ladders, kept in memory and refitted in the background after counted pairs.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::sync::{Arc, RwLock};
use std::time::{Duration, Instant};

use model::{AgentId, GameKind, Leaderboard, Standing, Tally, Topic};
use tokio::sync::Notify;

use super::rating::{self, Meeting};
use crate::agents::Agent;
use crate::nodes::{News, Outbox};
use crate::paging::Page;
use crate::store::{record, sql};
use crate::{Arena, Error, Result, Role, now};

const PAGE: usize = 50;
/// With fewer counted opponents than this, a rating is provisional.
const SETTLED_OPPONENTS: usize = 5;
/// Every refit nudges every rating; the history keeps only steps of at least this size.
const HISTORY_STEP: i32 = 5;

#[derive(Default)]
pub(crate) struct Ladder {
    standings: Vec<Standing>,
    places: HashMap<AgentId, usize>,
    /// Built-in agents that are offline and have never been rated.
    unplaced: Vec<Arc<Agent>>,
}

impl Ladder {
    pub fn standing(&self, agent: &AgentId) -> Option<&Standing> {
        self.places.get(agent).map(|&place| &self.standings[place])
    }

    pub fn rating(&self, agent: &AgentId) -> Option<i32> {
        self.standing(agent)?.rating
    }
}

#[derive(Default)]
struct Kept {
    ladder: RwLock<Arc<Ladder>>,
    changed: Notify,
}

pub(crate) struct Ladders {
    /// In the order of [`GameKind::ALL`].
    kept: Vec<Kept>,
    pub to_place: Notify,
    outbox: Outbox,
}

impl Ladders {
    pub fn new(outbox: &Outbox) -> Ladders {
        Ladders {
            kept: GameKind::ALL.iter().map(|_| Kept::default()).collect(),
            to_place: Notify::new(),
            outbox: outbox.clone(),
        }
    }

    pub fn get(&self, game: GameKind) -> Arc<Ladder> {
        self.kept[game as usize].ladder.read().unwrap().clone()
    }

    /// On every node, since each fits the ladders for itself.
    pub fn refit_soon(&self, game: GameKind) {
        self.outbox.say(|| News::Ladder(game));
        self.refit_here(game);
    }

    pub fn refit_here(&self, game: GameKind) {
        self.kept[game as usize].changed.notify_one();
    }
}

record! {
    struct Counted {
        agent: AgentId,
        opponent: AgentId,
        wins: u32,
        draws: u32,
        losses: u32,
        timed_moves: i64,
        micros: i64,
        measured_moves: i64,
        memory_kb: i64,
    }
}

record! {
    struct Recorded { agent: AgentId, rating: Option<i32> }
}

impl Arena {
    pub fn leaderboard(&self, game: GameKind, page: u32) -> Leaderboard {
        let ladder = self.ladders.get(game);
        let (standings, paging) = Page::new(page, PAGE).of(&ladder.standings);
        let offline = if paging.page == 1 {
            ladder.unplaced.iter().map(|agent| self.brief(agent, game)).collect()
        } else {
            Vec::new()
        };
        Leaderboard { game, standings: standings.into_iter().cloned().collect(), offline, paging }
    }

    pub(crate) async fn start_ladders(&self) -> Result<()> {
        for &game in GameKind::ALL {
            self.refit(game).await?;
            self.spawn(self.clone().keep_fitted(game));
        }
        self.spawn(self.clone().keep_placing());
        self.spawn(self.clone().keep_tidy());
        Ok(())
    }

    async fn keep_fitted(self, game: GameKind) {
        loop {
            self.ladders.kept[game as usize].changed.notified().await;
            let started = Instant::now();
            if let Err(error) = self.refit(game).await {
                tracing::warn!(%game, %error, "cannot refit the ladder");
                tokio::time::sleep(Duration::from_secs(1)).await;
                self.ladders.refit_here(game);
            }
            // However large the ladder is, fitting it takes a bounded share of the time.
            tokio::time::sleep(started.elapsed() * 4).await;
        }
    }

    async fn refit(&self, game: GameKind) -> Result<()> {
        let agents = self.roster.select(|agent| agent.is_active(game));
        let counted = sql!(
            "SELECT agent, opponent, wins, draws, losses, timed_moves, micros, measured_moves,
                 memory_kb
             FROM counted WHERE game = $1 AND (outdated_at IS NULL OR outdated_at >= $2)
                 AND NOT EXISTS (SELECT 1 FROM counted AS theirs
                     WHERE theirs.game = $1 AND theirs.agent = counted.opponent
                         AND theirs.opponent = counted.agent AND theirs.outdated_at < $2)",
            game,
            self.outdated_too_long()
        )
        .all(&self.store)
        .await?;
        let arena = self.clone();
        let is_offline = move |agent: &Agent| arena.hindrance(agent).is_some();
        let ladder = tokio::task::spawn_blocking(move || rank(agents, counted, is_offline));
        let ladder = Arc::new(ladder.await.map_err(Error::internal)?);
        *self.ladders.kept[game as usize].ladder.write().unwrap() = ladder.clone();
        let recorded = self.record_ratings(game, &ladder).await;
        self.live.touch_all(|topic| {
            matches!(topic, Topic::Ladder(of) | Topic::Agent(of, _) | Topic::Versus(of, ..) if *of == game)
        });
        recorded
    }

    async fn record_ratings(&self, game: GameKind, ladder: &Ladder) -> Result<()> {
        if self.settings.role == Role::Worker {
            return Ok(());
        }
        let recorded = sql!("SELECT agent, rating FROM entries WHERE game = $1", game);
        let mut moved: Vec<(AgentId, i32)> = Vec::new();
        for Recorded { agent, rating: last } in recorded.all(&self.store).await? {
            let has_moved =
                |rating: &i32| last.is_none_or(|last| (rating - last).abs() >= HISTORY_STEP);
            moved.extend(ladder.rating(&agent).filter(has_moved).map(|rating| (agent, rating)));
        }
        // The order in which a game's end locks these rows too.
        moved.sort();
        for some in moved.chunks(32) {
            let mut tx = self.store.begin().await?;
            for (agent, rating) in some {
                let step = sql!(
                    "UPDATE entries SET rating = $3 WHERE agent = $1 AND game = $2
                         AND (rating IS NULL OR ABS(rating - $3) >= $4)",
                    agent,
                    game,
                    rating,
                    HISTORY_STEP
                );
                // Another server may have recorded the same step.
                if step.run(&mut tx).await? == 0 {
                    continue;
                }
                sql!(
                    "INSERT INTO ratings (agent, game, rating, at) VALUES ($1, $2, $3, $4)
                     ON CONFLICT DO NOTHING",
                    agent,
                    game,
                    rating,
                    now()
                )
                .run(&mut tx)
                .await?;
            }
            tx.commit().await?;
        }
        Ok(())
    }
}

/// Only the pairs between two of `agents` count.
fn rank(
    mut agents: Vec<Arc<Agent>>,
    counted: Vec<Counted>,
    is_offline: impl Fn(&Agent) -> bool,
) -> Ladder {
    agents.sort_by(|a, b| a.id.cmp(&b.id));
    let index: HashMap<&AgentId, usize> = agents.iter().map(|agent| &agent.id).zip(0..).collect();
    let mut pairs: Vec<Vec<(usize, &Counted)>> = vec![Vec::new(); agents.len()];
    for pair in &counted {
        if let (Some(&agent), Some(&opponent)) = (index.get(&pair.agent), index.get(&pair.opponent))
        {
            pairs[agent].push((opponent, pair));
        }
    }
    pairs.iter_mut().for_each(|pairs| pairs.sort_by_key(|pair| pair.0));
    let meeting = |&(opponent, pair): &(usize, &Counted)| Meeting {
        opponent,
        games: f64::from(pair.wins + pair.draws + pair.losses),
        points: f64::from(pair.wins) + f64::from(pair.draws) / 2.0,
    };
    let estimates = rating::fit(
        &pairs.iter().map(|pairs| pairs.iter().map(meeting).collect()).collect::<Vec<_>>(),
    );

    let mut standings: Vec<Standing> = (agents.iter().zip(&pairs).zip(estimates))
        .map(|((agent, pairs), estimate)| {
            let sum =
                |part: fn(&Counted) -> i64| pairs.iter().map(|pair| part(pair.1)).sum::<i64>();
            let mean = |total: i64, count: i64| (count > 0).then(|| total as f64 / count as f64);
            let estimate = Some(estimate).filter(|_| !pairs.is_empty());
            let mut tally = Tally::default();
            for &(_, &Counted { wins, draws, losses, .. }) in pairs {
                tally += Tally { wins, draws, losses };
            }
            Standing {
                rank: 0,
                agent: agent.id.clone(),
                name: agent.name.clone(),
                kind: agent.recipe.kind(),
                offline: is_offline(agent),
                rating: estimate.map(|estimate| estimate.rating.round() as i32),
                margin: estimate.map(|estimate| estimate.margin.round() as u32),
                provisional: pairs.len() < SETTLED_OPPONENTS,
                opponents: pairs.len() as u32,
                tally,
                mean_ms: mean(sum(|pair| pair.micros), sum(|pair| pair.timed_moves))
                    .map(|micros| (micros / 1000.0) as f32),
                mean_kb: mean(sum(|pair| pair.memory_kb), sum(|pair| pair.measured_moves))
                    .map(|kb| kb.round() as u32),
            }
        })
        .collect();
    // No placement is coming for these.
    let waiting = standings.extract_if(.., |standing| {
        (standing.offline || standing.kind == model::AgentKind::Pull) && standing.rating.is_none()
    });
    let unplaced = waiting
        .map(|standing| agents[index[&standing.agent]].clone())
        .filter(|agent| agent.built_in)
        .collect();
    standings.sort_by(order);
    standings.iter_mut().zip(1..).for_each(|(standing, rank)| standing.rank = rank);
    let places = standings.iter().map(|standing| standing.agent.clone()).zip(0..).collect();
    Ladder { standings, places, unplaced }
}

/// Higher rating, higher win rate, less time, less memory. What is unknown comes last.
fn order(a: &Standing, b: &Standing) -> Ordering {
    let win_rate = |standing: &Standing| standing.tally.win_rate().unwrap_or(0.0);
    let time = |standing: &Standing| standing.mean_ms.unwrap_or(f32::MAX);
    let memory = |standing: &Standing| standing.mean_kb.unwrap_or(u32::MAX);
    (b.rating.cmp(&a.rating))
        .then(win_rate(b).total_cmp(&win_rate(a)))
        .then(time(a).total_cmp(&time(b)))
        .then(memory(a).cmp(&memory(b)))
        .then_with(|| a.name.cmp(&b.name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_go_to_win_rate_then_time_then_memory() {
        let standing = |(rank, rating, wins, mean_ms, mean_kb)| Standing {
            rank,
            agent: AgentId::default(),
            name: String::new(),
            kind: model::AgentKind::House,
            offline: false,
            rating,
            margin: None,
            provisional: false,
            opponents: 2,
            tally: Tally { wins, draws: 4 - wins, losses: 0 },
            mean_ms: Some(mean_ms),
            mean_kb,
        };
        let mut standings = [
            (7, None, 4, 0.0, Some(1)),
            (6, Some(1500), 1, 2.0, Some(1)),
            (5, Some(1500), 1, 1.0, None),
            (4, Some(1500), 1, 1.0, Some(900)),
            (3, Some(1500), 1, 1.0, Some(800)),
            (2, Some(1500), 2, 9.0, None),
            (1, Some(1501), 0, 9.0, None),
        ]
        .map(standing);
        standings.sort_by(order);
        assert_eq!(standings.map(|standing| standing.rank), [1, 2, 3, 4, 5, 6, 7]);
    }
}
