//! Agents meet in pairs of games with sides swapped. Two agents have at most one pair under way.

use model::{AgentId, BySide, GameId, GameKind, Millis, NewPair, Pair, Purpose, Side, Tally};

use crate::agents::Agent;
use crate::budget::{Spender, hold};
use crate::error::refuse;
use crate::games::{Fixture, matchup};
use crate::store::{Tx, Via, record, sql};
use crate::{Arena, Origin, Result, now, tokens};

/// Unfinished pairs that visitors may have asked of one agent.
const MAX_REQUESTED: i64 = 32;
/// Each pair that an agent has waiting sets its next one back by this much in the queue, so that
/// others go first but none waits for ever.
const SETBACK: Millis = 2000;

record! {
    struct PairGame { id: GameId, purpose: Purpose }
}

record! {
    struct OpenPairs { pairs: i64, requested: i64 }
}

record! {
    struct CountedVersion { agent: AgentId, version: u32, counted_at: Millis }
}

record! {
    /// One side of one of a pair's finished games.
    struct Played {
        side: Side,
        agent: AgentId,
        winner: Option<Side>,
        timed_moves: i64,
        micros: i64,
        measured_moves: i64,
        memory_kb: i64,
    }
}

pub(super) struct Asker {
    origin: Origin,
    /// The agent whose token came with the call.
    owner: Option<AgentId>,
}

impl Arena {
    /// Starts two agents playing. If they already are, that pair is the answer.
    pub async fn request_pair(
        &self,
        new: &NewPair,
        token: Option<&str>,
        origin: Origin,
    ) -> Result<Pair> {
        self.pair_for(new, self.owned_by(token).await?, origin).await
    }

    /// `owner` is the agent on whose behalf it is asked for, if any.
    pub(crate) async fn pair_for(
        &self,
        new: &NewPair,
        owner: Option<AgentId>,
        origin: Origin,
    ) -> Result<Pair> {
        let (a, b) = (self.roster.get(&new.a)?, self.roster.get(&new.b)?);
        if a.id == b.id {
            refuse!(BadRequest, "An agent cannot play itself. Name two different agents.");
        }
        self.queue_pair(new.game, &a, &b, Some(Asker { origin, owner })).await
    }

    /// Placement has no `asked_by`.
    pub(super) async fn queue_pair(
        &self,
        game: GameKind,
        a: &Agent,
        b: &Agent,
        asked_by: Option<Asker>,
    ) -> Result<Pair> {
        self.must_be_ready(a, game, false)?;
        self.must_be_ready(b, game, false)?;
        let (pair, matchup) = (tokens::timed_id(), matchup(game, &a.id, &b.id));
        let mut tx = self.store.begin().await?;
        // First of all: this waits for a pair that is ending, whose count decides our purpose.
        while sql!(
            "INSERT INTO pairs (id, matchup, game, a, b, requested, open_games)
             VALUES ($1, $2, $3, $4, $5, $6, 2)
             ON CONFLICT DO NOTHING",
            pair,
            matchup,
            game,
            a.id,
            b.id,
            asked_by.is_some()
        )
        .run(&mut tx)
        .await?
            == 0
        {
            let games = sql!(
                "SELECT games.id, purpose FROM pairs JOIN games ON games.pair = pairs.id
                 WHERE pairs.matchup = $1 AND open_games > 0 AND status <> 'void'
                 ORDER BY first_agent <> $2",
                matchup,
                a.id
            );
            let games: Vec<PairGame> = games.all(&mut tx).await?;
            if let Some(&PairGame { purpose, .. }) = games.first() {
                return Ok(Pair {
                    games: games.into_iter().map(|game| game.id).collect(),
                    purpose,
                    created: false,
                });
            }
        }

        let mut ahead = 0;
        for agent in [a, b] {
            let open = open_pairs(&mut tx, &agent.id).await?;
            // The house has room for everyone, and one stranger's slow agent must not use it up.
            if asked_by.as_ref().is_some_and(|asker| asker.owner.as_ref() != Some(&agent.id))
                && open.requested > MAX_REQUESTED
                && agent.recipe.kind() != model::AgentKind::House
            {
                refuse!(
                    Busy,
                    "{} already has {MAX_REQUESTED} challenges to answer. Try again when some \
                     are played.",
                    agent.name
                );
            }
            ahead = ahead.max(open.pairs - 1);
        }
        if let Some(asker) = &asked_by {
            self.game_starts.spend(asker.origin)?;
        }
        let purpose = self.next_purpose(&mut tx, game, a, b).await?;
        let spender = |agent: &Agent| match &asked_by {
            Some(asker) => Spender::Visitor.or_owner(&agent.id, asker.owner.as_ref()),
            None => Spender::Ladder,
        };
        // Each stale pair is queued once, so that one that ends void is not replayed for ever.
        for (agent, opponent) in [(a, b), (b, a)] {
            sql!(
                "UPDATE counted SET stale = FALSE
                 WHERE game = $1 AND agent = $2 AND opponent = $3 AND stale",
                game,
                agent.id,
                opponent.id
            )
            .run(&mut tx)
            .await?;
        }
        // One fixture, so that both games have the same options.
        let seats = |agents: [&Agent; 2]| BySide(agents.map(|agent| self.playing(agent)));
        let mut fixture = Fixture {
            pair: Some(pair),
            options: Fixture::draw_opening(game),
            ..self.fixture(game, purpose, seats([a, b]))
        };
        let mut games = Vec::new();
        for (agents, order) in [[a, b], [b, a]].into_iter().zip(0..) {
            let needs = BySide::from_fn(|side| {
                let agent = BySide(agents)[side];
                self.game_needs(agent, game, side, spender(agent))
            });
            fixture.holds = hold(&mut tx, needs.0.into_iter().flatten().collect()).await?;
            fixture.seats = seats(agents);
            games.push(
                self.insert_game(&mut tx, &fixture, now() + ahead * SETBACK + order, 0).await?,
            );
        }
        tx.commit().await?;
        self.queue.agents.wake.notify_one();
        self.announce(&fixture);
        Ok(Pair { games, purpose, created: true })
    }

    /// A new pair replaces the counted one only after a new version or a wait. Otherwise anyone
    /// could press "Play" until the luck turned.
    pub(crate) async fn next_purpose<'a>(
        &self,
        via: impl Into<Via<'a>>,
        game: GameKind,
        a: &Agent,
        b: &Agent,
    ) -> Result<Purpose> {
        let counted = sql!(
            "SELECT agent, version, counted_at FROM counted
             WHERE game = $1 AND agent = $2 AND opponent = $3
             UNION ALL
             SELECT agent, version, counted_at FROM counted
             WHERE game = $1 AND agent = $3 AND opponent = $2",
            game,
            a.id,
            b.id
        );
        let counted: Vec<CountedVersion> = counted.all(via).await?;
        let stands = |row: &CountedVersion| {
            let age = (now() - row.counted_at).max(0) as u128;
            row.version == if row.agent == a.id { a.version } else { b.version }
                && age < self.settings.recount_after.as_millis()
        };
        Ok(if !counted.is_empty() && counted.iter().all(stands) {
            Purpose::Friendly
        } else {
            Purpose::Ladder
        })
    }

    pub(crate) async fn live_games(&self, matchup: &str) -> Result<Vec<GameId>> {
        let games = sql!(
            "SELECT games.id FROM pairs JOIN games ON games.pair = pairs.id
             WHERE pairs.matchup = $1 AND open_games > 0 AND finished_at IS NULL
             ORDER BY status, queue_at",
            matchup
        );
        games.all(&self.store).await
    }

    /// Notes that one of a pair's games has ended, and counts a ladder pair that is now complete.
    pub(crate) async fn close_pair_game(
        &self,
        tx: &mut Tx,
        pair: &str,
        fixture: &Fixture,
    ) -> Result<()> {
        let open = sql!(
            "UPDATE pairs SET open_games = open_games - 1 WHERE id = $1 RETURNING open_games",
            pair
        );
        if open.one::<i64>(&mut *tx).await? > 0 || fixture.purpose != Purpose::Ladder {
            return Ok(());
        }
        let played = sql!(
            "SELECT sides.side, winner,
                 CASE sides.side WHEN 'first' THEN first_agent ELSE second_agent END AS agent,
                 COUNT(micros) AS timed_moves, CAST(COALESCE(SUM(micros), 0) AS BIGINT) AS micros,
                 COUNT(memory_kb) AS measured_moves, CAST(COALESCE(SUM(memory_kb),
                 0) AS BIGINT) AS memory_kb
             FROM games
             CROSS JOIN (SELECT 'first' AS side UNION ALL SELECT 'second') AS sides
             LEFT JOIN moves ON moves.game = games.id AND moves.side = sides.side
             WHERE pair = $1 AND status = 'finished'
             GROUP BY games.id, sides.side",
            pair
        );
        let played: Vec<Played> = played.all(&mut *tx).await?;
        // Half a pair would favour whoever had the better side.
        let Some(agents) = fixture.agents().filter(|_| played.len() == 4) else { return Ok(()) };
        for side in Side::BOTH {
            let own = || played.iter().filter(|played| played.agent == *agents[side]);
            let sum = |part: fn(&Played) -> i64| own().map(part).sum::<i64>();
            let mut tally = Tally::default();
            own().for_each(|played| tally += Tally::of_game(played.side, played.winner));
            sql!(
                "INSERT INTO counted (game, agent, opponent, version, counted_at, stale, wins,
                     draws, losses,
                     timed_moves, micros, measured_moves, memory_kb, outdated_at)
                 SELECT $1, id, $3, $4, $5, version <> $4, $6, $7, $8, $9, $10, $11, $12,
                     CASE WHEN version <> $4 THEN $5 END
                 FROM agents WHERE id = $2
                 ON CONFLICT (game, agent, opponent) DO UPDATE SET version = $4, counted_at = $5,
                     stale = excluded.stale, outdated_at = excluded.outdated_at,
                     wins = $6, draws = $7, losses = $8,
                     timed_moves = $9, micros = $10, measured_moves = $11, memory_kb = $12",
                fixture.game,
                agents[side],
                agents[!side],
                fixture.seats[side].version(),
                now(),
                tally.wins,
                tally.draws,
                tally.losses,
                sum(|played| played.timed_moves),
                sum(|played| played.micros),
                sum(|played| played.measured_moves),
                sum(|played| played.memory_kb),
            )
            .run(&mut *tx)
            .await?;
        }
        Ok(())
    }
}

/// A pair with a pull agent waits for that one, which must not use up its opponent's challenges.
async fn open_pairs(tx: &mut Tx, agent: &AgentId) -> Result<OpenPairs> {
    let open = sql!(
        "SELECT COUNT(*) AS pairs, COUNT(*) FILTER (WHERE requested AND role IS NULL) AS requested
         FROM (
             SELECT requested, b AS other FROM pairs WHERE a = $1 AND open_games > 0
             UNION ALL
             SELECT requested, a FROM pairs WHERE b = $1 AND open_games > 0
         ) AS open JOIN agents ON id = other",
        agent
    );
    open.one(tx).await
}
