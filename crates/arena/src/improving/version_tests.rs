//! Starting, reading and stopping a version test. Its pairs are played in `rounds`.

use std::num::NonZeroU32;

use model::{
    AgentId, AgentKind, Code, Contender, Evidence, GameId, GameKind, Millis, NewVersionTest,
    Paging, Problem, RunState, Tally, TestPair, Topic, VersionTest,
};
use referee::SequentialTest;
use serde::{Deserialize, Serialize};

use super::LISTED;
use crate::error::refuse;
use crate::owners::fields::number;
use crate::paging::Page;
use crate::store::{Json, record, sql};
use crate::{Arena, Origin, Result, now, tokens};

const PAIRS_A_PAGE: usize = 20;
/// Most tests decide long before their cap, so so many of its pairs count as one that is asked for.
const PAIRS_A_START: u32 = 10;

/// Running tests of other agents that one agent need play in. The house has room for everyone.
const SPARRING: i64 = 4;

/// Stored as JSON, so its shape is a format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Results {
    pub pairs: [u32; 5],
    pub tally: Tally,
    /// The tested version's, then its opponent's.
    pub faults: [u32; 2],
    /// Pairs with a void game since the last counted one.
    pub voids: u32,
}

record! {
    pub(super) struct StoredTest {
        id: String,
        game: GameKind,
        agent: AgentId,
        version: u32,
        opponent: AgentId,
        opponent_version: u32,
        margin: u32,
        max_pairs: u32,
        state: RunState,
        message: Option<String>,
        round: u32,
        results: Json<Results>,
        created_at: Millis,
    }
}

record! {
    pub(super) struct PairRow { round: u32, as_first: GameId, as_second: GameId, half_points: Option<u32> }
}

impl StoredTest {
    pub fn sequential(&self) -> SequentialTest {
        SequentialTest { margin: self.margin, pairs: self.results.0.pairs }
    }
}

fn within(field: &str, given: Option<u32>, usual: u32, most: u32) -> Result<u32, Problem> {
    Ok(number(field, given, 1..=most)?.unwrap_or(usual))
}

impl Arena {
    /// An agent has one test running at most.
    pub async fn start_version_test(
        &self,
        id: &AgentId,
        token: &str,
        new: &NewVersionTest,
        origin: Origin,
    ) -> Result<VersionTest> {
        let agent = self.owned(id, token).await?;
        let version = within("version", new.version, agent.newest, agent.newest)?;
        let other = new.opponent.as_ref().filter(|&opponent| opponent != id);
        let opponent_version = match (other, new.opponent_version) {
            (Some(other), None) => self.roster.get(other)?.version,
            (Some(_), Some(_)) => {
                let why = "Another agent is met in the version that plays.";
                return Err(Problem::in_field("opponent_version", why).into());
            }
            (None, None) if version == 1 => {
                let why = "Version 1 has none before it. Name an opponent.";
                return Err(Problem::in_field("opponent", why).into());
            }
            (None, given) => within("opponent_version", given, version - 1, agent.newest)?,
        };
        let (usual, most) = (NewVersionTest::USUAL_PAIRS, NewVersionTest::MOST_PAIRS);
        let test = StoredTest {
            id: tokens::timed_id(),
            game: new.game.unwrap_or(agent.entries[0].0),
            agent: id.clone(),
            version,
            opponent: other.unwrap_or(id).clone(),
            opponent_version,
            margin: within("margin", new.margin, Evidence::USUAL_MARGIN, Evidence::WIDEST_MARGIN)?,
            max_pairs: within("max_pairs", new.max_pairs, usual, most)?,
            state: RunState::Running,
            message: None,
            round: 1,
            results: Json(Results::default()),
            created_at: now(),
        };
        let contenders = self.contenders(&test).await?;
        let starts = NonZeroU32::new(test.max_pairs / PAIRS_A_START).unwrap_or(NonZeroU32::MIN);
        self.game_starts.spend_many(origin, starts.min(self.settings.games_an_hour))?;

        let mut tx = self.store.begin().await?;
        let insert = sql!(
            "INSERT INTO version_tests (id, game, agent, version, opponent, opponent_version,
                 margin, max_pairs, state, round, results, created_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
             ON CONFLICT DO NOTHING",
            test.id,
            test.game,
            test.agent,
            test.version,
            test.opponent,
            test.opponent_version,
            test.margin,
            test.max_pairs,
            test.state,
            test.round,
            test.results,
            test.created_at
        );
        if insert.run(&mut tx).await? == 0 {
            refuse!(Conflict, "{} has a test running. Wait for it, or stop it.", agent.name);
        }
        let opponent = self.roster.get(&test.opponent)?;
        if other.is_some() && opponent.recipe.kind() != AgentKind::House {
            tx.lock(&format!("tests against {}", opponent.id)).await?;
            let against = "SELECT COUNT(*) FROM version_tests WHERE state = 'running' AND opponent = $1 AND agent <> $1";
            if sql!(against, opponent.id).one::<i64>(&mut tx).await? > SPARRING {
                refuse!(
                    Busy,
                    "{} is the opponent in {SPARRING} tests already. Try again when one has ended.",
                    opponent.name
                );
            }
        }
        self.start_pair(&mut tx, &test, &contenders).await?;
        tx.commit().await?;
        self.queue.agents.wake.notify_one();
        self.version_test(&test.id, 1).await
    }

    /// Anyone who has its id may read a test, as they may its games.
    pub async fn version_test(&self, id: &str, page: u32) -> Result<VersionTest> {
        let (test, page) = (self.stored_test(id).await?, Page::new(page, PAIRS_A_PAGE));
        let pairs = sql!(
            "SELECT * FROM test_pairs WHERE test = $1 AND round <= $2
             ORDER BY round DESC LIMIT $3",
            id,
            i64::from(test.round) - page.offset(),
            page.limit()
        );
        let (pairs, paging) = page.cut(pairs.all::<PairRow>(&self.store).await?);
        let pair = |PairRow { round, as_first, as_second, half_points }| TestPair {
            number: round,
            games: vec![as_first, as_second],
            half_points,
        };
        Ok(VersionTest { pairs: pairs.into_iter().map(pair).collect(), paging, ..self.told(test)? })
    }

    /// An agent's latest tests, the newest first.
    pub async fn version_tests(&self, id: &AgentId, token: &str) -> Result<Vec<VersionTest>> {
        self.owned(id, token).await?;
        let tests = sql!(
            "SELECT * FROM version_tests WHERE agent = $1
             ORDER BY created_at DESC LIMIT $2",
            id,
            LISTED
        );
        tests.all(&self.store).await?.into_iter().map(|test| self.told(test)).collect()
    }

    /// Its games in play become void. Stopping one that is over changes nothing.
    pub async fn stop_version_test(&self, id: &str, token: &str) -> Result<VersionTest> {
        self.owned(&self.stored_test(id).await?.agent, token).await?;
        let stop = "UPDATE version_tests SET state = 'stopped' WHERE id = $1 AND state = 'running'";
        sql!(stop, id).run(&self.store).await?;
        self.live.touch(&Topic::Test(id.into()));
        let test = self.version_test(id, 1).await?;
        for game in test.pairs.iter().take(1).flat_map(|pair| &pair.games) {
            self.call_off(game, "The test was stopped.").await?;
        }
        Ok(test)
    }

    async fn stored_test(&self, id: &str) -> Result<StoredTest> {
        let test = sql!("SELECT * FROM version_tests WHERE id = $1", id).first(&self.store).await?;
        test.ok_or_else(|| Code::NotFound.because(format!("There is no test \"{id:.40}\".")).into())
    }

    fn told(&self, test: StoredTest) -> Result<VersionTest> {
        let (evidence, Json(results)) = (test.sequential().evidence(), &test.results);
        let contender = |id: &AgentId, version, faults| -> Result<Contender> {
            let name = match *id == test.agent {
                true => format!("Version {version}"),
                false => self.roster.ever(id)?.name.clone(),
            };
            Ok(Contender { agent: id.clone(), name, version, faults })
        };
        let tested = contender(&test.agent, test.version, results.faults[0])?;
        let opponent = contender(&test.opponent, test.opponent_version, results.faults[1])?;
        Ok(VersionTest {
            verdict: (test.state != RunState::Running)
                .then(|| evidence.verdict(&tested.name, &opponent.name)),
            tally: results.tally,
            id: test.id,
            game: test.game,
            tested,
            opponent,
            max_pairs: test.max_pairs,
            state: test.state,
            message: test.message,
            evidence,
            pairs: Vec::new(),
            paging: Paging { page: 1, more: false },
            created_at: test.created_at,
        })
    }
}
