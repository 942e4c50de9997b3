//! The engine goes through finished Othello games in the background, and keeps totals of the discs
//! that each agent's moves lost.

use std::time::{Duration, Instant};

use engine::othello::Effort;
use model::{
    AgentId, Blunder, DiscsLost, GameId, GameKind, GameRecord, PhaseLoss, ReviewedMove, Side, Topic,
};
use rules::Game;
use rules::othello::{Move, Othello};
use tokio::sync::oneshot;
use tokio::time::sleep;

use super::PATROL;
use crate::games::Fixture;
use crate::store::{Json, Tx, record, sql};
use crate::{Arena, Error, Result, after, now};

/// An agent's further games are skipped while so many wait. That bounds the queue, and keeps an
/// agent that plays without pause from crowding out the rest.
const BACKLOG: i64 = 16;
const LEASE: Duration = Duration::from_mins(5);
const WORST: usize = 5;
const DISCS_A_PHASE: usize = 20;

record! {
    struct Review { game: GameId, side: Side, agent: AgentId }
}

/// A move at which the agent had a choice.
struct Choice {
    phase: usize,
    judged: Blunder,
}

pub(crate) async fn queue_reviews(tx: &mut Tx, id: &GameId, fixture: &Fixture) -> Result<()> {
    for side in Side::BOTH.into_iter().filter(|_| fixture.game == GameKind::Othello) {
        let Some(agent) = fixture.seats[side].agent() else { continue };
        sql!(
            "INSERT INTO reviews (game, side, agent, due_at) SELECT $1, $2, $3, $4
             WHERE (SELECT COUNT(*) FROM reviews WHERE agent = $3) < $5",
            id,
            side,
            agent,
            now(),
            BACKLOG
        )
        .run(&mut *tx)
        .await?;
    }
    Ok(())
}

impl Arena {
    pub(super) async fn keep_reviewing(self) {
        let share = u32::from(self.settings.review_percent);
        loop {
            let started = Instant::now();
            let reviewed = self.review_next().await.unwrap_or_else(|error| {
                tracing::warn!(%error, "cannot review a game");
                false
            });
            sleep(if reviewed { started.elapsed() * (100 - share) / share } else { PATROL }).await;
        }
    }

    /// False if none waits.
    async fn review_next(&self) -> Result<bool> {
        let next = sql!("SELECT * FROM reviews WHERE due_at <= $1 ORDER BY due_at LIMIT 1", now());
        let Some(Review { game, side, agent }) = next.first(&self.store).await? else {
            return Ok(false);
        };
        let claim = "UPDATE reviews SET due_at = $4 WHERE game = $1 AND side = $2 AND due_at <= $3";
        if sql!(claim, game, side, now(), after(LEASE)).run(&self.store).await? == 0 {
            return Ok(true);
        }
        let (hosted, version) = (self.game(&game).await?, self.roster.ever(&agent)?.version);
        let yields = self.settings.review_percent < 100;
        let choices = match hosted.seats[side].version == Some(version) {
            true => {
                on_own_thread(yields, move || judge(&hosted.id, &hosted.record, side)).await??
            }
            false => Vec::new(),
        };

        let mut tx = self.store.begin().await?;
        let done = sql!("DELETE FROM reviews WHERE game = $1 AND side = $2", game, side);
        if done.run(&mut tx).await? == 1 && !choices.is_empty() {
            // Written to first, so that two nodes cannot both add to the same reading.
            let kept = sql!(
                "UPDATE entries SET discs_lost = discs_lost WHERE agent = $1 AND game = 'othello'
                 RETURNING discs_lost",
                agent
            );
            let kept: Option<Json<DiscsLost>> = kept.one(&mut tx).await?;
            let kept = kept.map(|kept| kept.0).filter(|kept| kept.version >= version);
            let mut totals = kept.unwrap_or(DiscsLost { version, ..DiscsLost::default() });
            if totals.version == version {
                add_game(&mut totals, choices);
            }
            let keep = "UPDATE entries SET discs_lost = $2 WHERE agent = $1 AND game = 'othello'";
            sql!(keep, agent, Json(totals)).run(&mut tx).await?;
        }
        tx.commit().await?;
        self.live.touch(&Topic::Agent(GameKind::Othello, agent));
        Ok(true)
    }
}

/// On Linux a thread that `yields` leaves its core to any other.
async fn on_own_thread<T: Send + 'static>(
    yields: bool,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    let (done, result) = oneshot::channel();
    let thread = std::thread::Builder::new().name("review".into()).spawn(move || {
        // There a priority is one thread's, and elsewhere the whole process's. Without it the share
        // of a core still holds.
        if yields {
            #[cfg(target_os = "linux")]
            let _ = rustix::process::setpriority_process(None, 19);
        }
        // Nobody waits if the arena is closing.
        let _ = done.send(work());
    });
    thread.map_err(Error::internal)?;
    result.await.map_err(Error::internal)
}

fn judge(id: &GameId, record: &GameRecord, side: Side) -> Result<Vec<Choice>> {
    let moves = record.moves.iter().map(|action| action.parse().map_err(Error::internal));
    let moves: Vec<Move> = moves.collect::<Result<_>>()?;
    let was_a_choice = |ply, game: &Othello| {
        game.to_move() == Some(side) && ply >= record.opening_plies() && game.legal().len() > 1
    };
    let reviewed = analyst::review_some(Othello::default(), &moves, Effort::STEADY, was_a_choice);
    let choice = |ReviewedMove { ply, played, best, lost, .. }| Choice {
        phase: moves[..ply].iter().filter(|&&action| action != Move::Pass).count() / DISCS_A_PHASE,
        judged: Blunder {
            game: id.clone(),
            ply: ply as u32,
            action: played.action,
            best: best.action,
            lost,
        },
    };
    Ok(reviewed.map_err(Error::internal)?.map(choice).collect())
}

fn add_game(totals: &mut DiscsLost, choices: Vec<Choice>) {
    totals.games += 1;
    totals.phases.resize(3, PhaseLoss::default());
    for Choice { phase, judged } in &choices {
        let phase = &mut totals.phases[*phase];
        phase.moves += 1;
        phase.lost += (judged.lost - phase.lost) / phase.moves as f32;
    }
    let mistakes = choices.into_iter().map(|choice| choice.judged).filter(|it| it.lost > 0.0);
    totals.worst.extend(mistakes.max_by(|a, b| a.lost.total_cmp(&b.lost)));
    totals.worst.sort_by(|a, b| b.lost.total_cmp(&a.lost));
    totals.worst.truncate(WORST);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn kept_totals_equal_a_recount(
            games in prop::collection::vec(prop::collection::vec((0..3_usize, 0..60_u8), 1..30), 1..12),
        ) {
            let mut totals = DiscsLost::default();
            for game in &games {
                let choice = |&(phase, lost): &(usize, u8)| {
                    let (game, action, best) = Default::default();
                    Choice { phase, judged: Blunder { game, ply: 0, action, best, lost: lost.into() } }
                };
                add_game(&mut totals, game.iter().map(choice).collect());
            }
            for (phase, kept) in totals.phases.iter().enumerate() {
                let losses = || games.iter().flatten().filter(|choice| choice.0 == phase);
                let sum: f32 = losses().map(|choice| f32::from(choice.1)).sum();
                prop_assert_eq!(kept.moves as usize, losses().count());
                prop_assert!((kept.lost * kept.moves as f32 - sum).abs() < 0.05);
            }
            let mut worst: Vec<u8> = games.iter().filter_map(|game| game.iter().map(|choice| choice.1).max()).collect();
            worst.sort_unstable_by(|a, b| b.cmp(a));
            let worst = worst.into_iter().filter(|&lost| lost > 0).take(WORST).map(f32::from);
            prop_assert!(totals.worst.iter().map(|blunder| blunder.lost).eq(worst));
        }
    }
}
