//! A version test plays one pair at a time, so that pairs count in the order in which they began.
//! Counting a pair and starting the next are one transaction.

use std::sync::Arc;

use model::{
    BySide, Code, Finding, Millis, Purpose, RunState, Side, Status, Tally, Topic, Verdict,
};

use super::version_tests::{PairRow, StoredTest};
use crate::agents::{Agent, Recipe};
use crate::budget::{Spender, hold, moves_a_side};
use crate::error::refuse;
use crate::games::Fixture;
use crate::store::{Tx, sql};
use crate::{Arena, Error, Result, after, now};

/// So many void pairs in a row end a test.
const VOIDS: u32 = 3;

/// A node that has just started may not know yet which models and languages the arena has.
const SETTLING: Millis = 15_000;

pub(super) struct Contender {
    agent: Arc<Agent>,
    version: u32,
    recipe: Recipe,
}

impl Arena {
    /// The tested version and its opponent, or why they cannot play now.
    pub(super) async fn contenders(&self, test: &StoredTest) -> Result<[Contender; 2]> {
        let ready = async |id, version| -> Result<Contender> {
            let (agent, recipe) = (self.roster.get(id)?, self.recipe(id, version).await?);
            if agent.pulls() {
                refuse!(
                    BadRequest,
                    "{} is a pull agent, which plays in no version test.",
                    agent.name
                );
            }
            self.must_be_ready(&agent, test.game, false)?;
            if *id != test.agent && version < agent.version {
                refuse!(Unavailable, "{} has a new version.", agent.name);
            }
            if let Some(lack) = self.lack(&recipe) {
                refuse!(Unavailable, "{}", lack.message);
            }
            let compiled = "SELECT compiled FROM versions WHERE agent = $1 AND version = $2";
            if sql!(compiled, id, version).one::<Option<bool>>(&self.store).await? == Some(false) {
                refuse!(Unavailable, "Version {version} does not compile.");
            }
            Ok(Contender { agent, version, recipe })
        };
        Ok([
            ready(&test.agent, test.version).await?,
            ready(&test.opponent, test.opponent_version).await?,
        ])
    }

    /// Queues the pair numbered `test.round`. A refusal leaves `tx` to be dropped.
    pub(super) async fn start_pair(
        &self,
        tx: &mut Tx,
        test: &StoredTest,
        [tested, opponent]: &[Contender; 2],
    ) -> Result<()> {
        let options = Fixture::draw_opening(test.game);
        let not_before =
            if test.results.0.voids > 0 { after(self.settings.replay_after) } else { 0 };
        let mut games = Vec::new();
        for sides in [BySide::new(tested, opponent), BySide::new(opponent, tested)] {
            let needs = Side::BOTH.into_iter().flat_map(|side| {
                let Contender { agent, recipe, .. } = sides[side];
                let spender = Spender::Visitor.or_owner(&agent.id, Some(&test.agent));
                self.needs(Some(agent), recipe, side, moves_a_side(test.game), spender)
            });
            let needs = needs.collect();
            let seats = sides.map(|it| self.occupant(&it.agent.id, it.version, &it.recipe));
            let fixture = Fixture {
                options: options.clone(),
                holds: hold(tx, needs).await?,
                ..self.fixture(test.game, Purpose::Test, seats)
            };
            games.push(self.insert_game(tx, &fixture, now(), not_before).await?);
        }
        let pair =
            "INSERT INTO test_pairs (test, round, as_first, as_second) VALUES ($1, $2, $3, $4)";
        sql!(pair, test.id, test.round, games[0], games[1]).run(tx).await.map(drop)
    }

    pub(super) async fn count_ended_pairs(&self) -> Result<()> {
        let due = sql!(
            "SELECT version_tests.* FROM version_tests
             JOIN test_pairs ON test = version_tests.id AND test_pairs.round = version_tests.round
             WHERE state = 'running' AND NOT EXISTS (SELECT 1 FROM games
                 WHERE games.id IN (as_first, as_second) AND finished_at IS NULL)"
        );
        let tests: Vec<StoredTest> = due.all(&self.store).await?;
        let counted = tests.into_iter().map(|test| self.count_pair(test));
        futures::future::join_all(counted).await.into_iter().collect()
    }

    async fn count_pair(&self, mut test: StoredTest) -> Result<()> {
        let (round, is_settling) = (test.round, now() < self.improving.started_at + SETTLING);
        let half_points = self.add_pair(&mut test).await?;
        let counted: u32 = test.results.0.pairs.iter().sum();
        if test.sequential().finding() != Finding::Undecided || counted >= test.max_pairs {
            test.state = RunState::Finished;
        } else if test.results.0.voids >= VOIDS {
            test.state = RunState::CutShort;
        } else {
            (test.round, test.message) = (round + 1, None);
            match self.store_round(&test, round, half_points).await {
                Err(Error::Refused(why)) if why.error == Code::Unavailable && is_settling => {
                    return Ok(());
                }
                Err(Error::Refused(why)) => {
                    (test.state, test.round) = (RunState::CutShort, round);
                    test.message = Some(why.message);
                }
                stored => return stored,
            }
        }
        self.store_round(&test, round, half_points).await
    }

    /// Adds the latest pair to the results, and gives its half points unless a game is void.
    async fn add_pair(&self, test: &mut StoredTest) -> Result<Option<u32>> {
        let pair =
            sql!("SELECT * FROM test_pairs WHERE test = $1 AND round = $2", test.id, test.round);
        let PairRow { as_first, as_second, .. } = pair.one(&self.store).await?;
        let games = BySide::new(
            self.stored_game(&as_first).await?.progress,
            self.stored_game(&as_second).await?.progress,
        );
        let results = &mut test.results.0;
        if let Some(void) = games.find(|game| game.status == Status::Void) {
            results.voids += 1;
            test.message.clone_from(&games[void].message);
            return Ok(None);
        }
        let mut half_points = 0;
        for side in Side::BOTH {
            let tally = Tally::of_game(side, games[side].winner);
            half_points += 2 * tally.wins + tally.draws;
            results.tally += tally;
            if games[side].verdict.is_some_and(Verdict::is_fault) {
                results.faults[tally.wins as usize] += 1;
            }
        }
        results.pairs[half_points as usize] += 1;
        results.voids = 0;
        Ok(Some(half_points))
    }

    /// Does nothing if the test was stopped, or another node has counted the pair `ended`.
    async fn store_round(
        &self,
        test: &StoredTest,
        ended: u32,
        half_points: Option<u32>,
    ) -> Result<()> {
        let next = match test.state {
            RunState::Running => Some(self.contenders(test).await?),
            _ => None,
        };
        let mut tx = self.store.begin().await?;
        let moved_on = sql!(
            "UPDATE version_tests SET round = $3, state = $4, message = $5, results = $6
             WHERE id = $1 AND round = $2 AND state = 'running'",
            test.id,
            ended,
            test.round,
            test.state,
            test.message,
            test.results
        );
        if moved_on.run(&mut tx).await? == 0 {
            return Ok(());
        }
        let count = "UPDATE test_pairs SET half_points = $3 WHERE test = $1 AND round = $2";
        sql!(count, test.id, ended, half_points).run(&mut tx).await?;
        if let Some(contenders) = &next {
            self.start_pair(&mut tx, test, contenders).await?;
        }
        tx.commit().await?;
        self.queue.agents.wake.notify_one();
        self.live.touch(&Topic::Test(test.id.clone()));
        Ok(())
    }

    /// A version that no longer plays has had its key erased. In a test it borrows the newest
    /// version's, if their address is the same.
    pub(crate) async fn tested_recipe(&self, agent: &Agent, version: u32) -> Result<Recipe> {
        match version == agent.version || version >= agent.newest {
            true => self.recipe(&agent.id, version).await,
            false => self.base_recipe(agent, Some(version)).await,
        }
    }
}
