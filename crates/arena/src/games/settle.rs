//! A game's end and every total that it changes, in one transaction.

use model::{BySide, Purpose, Side, Status, Tally, Verdict};
use referee::{Outcome, Table};

use super::Fixture;
use super::stored::StoredGame;
use crate::improving::queue_reviews;
use crate::store::{Tx, record, sql};
use crate::{Arena, Result, after, now};

/// How often a void game between agents is tried again.
const REPLAYS: u32 = 2;

pub(crate) enum Ending {
    Finished(Outcome),
    Void(Voided),
}

#[derive(Clone)]
pub(crate) struct Voided {
    pub why: String,
    /// Whether another try might go better.
    pub passing: bool,
}

impl Ending {
    /// A void game that is not tried again.
    pub fn void(why: &str) -> Ending {
        Ending::Void(Voided { why: why.into(), passing: false })
    }

    pub fn verdict(&self) -> Option<Verdict> {
        match self {
            Ending::Finished(outcome) => Some(outcome.verdict),
            Ending::Void(_) => None,
        }
    }
}

record! {
    /// What one side's moves took.
    #[derive(Default)]
    struct Usage { answers: i64, calls: i64, tokens: i64, second_tries: i64 }
}

impl Arena {
    pub(super) async fn settle(
        &self,
        tx: &mut Tx,
        game: &StoredGame,
        table: &dyn Table,
        ending: &Ending,
    ) -> Result<()> {
        let fixture = &game.fixture;
        let (status, winner, message) = match ending {
            Ending::Finished(outcome) => {
                (Status::Finished, outcome.winner, outcome.message.as_ref())
            }
            Ending::Void(void) => (Status::Void, None, Some(&void.why)),
        };
        let scores = table.scores();
        self.note_check(tx, &game.id, fixture, ending.verdict()).await?;
        let usage = usage(tx, game).await?;
        sql!(
            "UPDATE games SET status = $2, finished_at = $3, moves = $4, first_score = $5,
                 second_score = $6, throws = $12,
                 winner = $7, verdict = $8, message = $9, first_tokens = $10, second_tokens = $11,
                 queue_at = NULL, lease_owner = NULL, lease_until = 0, deadline = NULL
             WHERE id = $1",
            game.id,
            status,
            now(),
            table.moves().join(","),
            scores[Side::First],
            scores[Side::Second],
            winner,
            ending.verdict(),
            message,
            usage[Side::First].tokens,
            usage[Side::Second].tokens,
            table.throws().join(",")
        )
        .run(&mut *tx)
        .await?;
        if let Some(room) = &fixture.room {
            let result = self.result_line(fixture, status, winner, scores);
            let linger_ms = self.settings.room_grace.as_millis() as i64;
            crate::rooms::end_room(
                tx,
                room,
                fixture,
                &result,
                linger_ms,
                game.progress.status == Status::Playing,
            )
            .await?;
        }

        // A check against Random or a test is the agent's own affair, and no part of its record.
        if status == Status::Finished && (fixture.pair.is_some() || fixture.agents().is_none()) {
            add_to_totals(tx, fixture, winner).await?;
            add_to_conduct(tx, game, &usage, ending.verdict().zip(winner)).await?;
            queue_reviews(tx, &game.id, fixture).await?;
        }
        for hold in crate::budget::in_lock_order(&fixture.holds) {
            hold.settle(tx, usage[hold.side].calls).await?;
        }
        if matches!(ending, Ending::Void(void) if void.passing)
            && fixture.agents().is_some()
            && (fixture.room.is_none() || fixture.pair.is_some())
            // A version test plays the whole pair anew instead.
            && fixture.purpose != Purpose::Test
            && fixture.replays < REPLAYS
        {
            let mut replay =
                Fixture { replays: fixture.replays + 1, room: None, ..fixture.clone() };
            for hold in &mut replay.holds {
                *hold = hold.renewed(tx).await?;
            }
            self.insert_game(tx, &replay, now(), after(self.settings.replay_after)).await?;
        } else if let Some(pair) = &fixture.pair {
            self.close_pair_game(tx, pair, fixture).await?;
        }
        Ok(())
    }
}

async fn usage(tx: &mut Tx, game: &StoredGame) -> Result<BySide<Usage>> {
    let mut usage = BySide::<Usage>::default();
    // People and house players, who have no clock, make no calls either.
    for side in Side::BOTH.into_iter().filter(|&side| game.fixture.seats[side].move_ms().is_some())
    {
        let sums = sql!(
            "SELECT COUNT(micros) AS answers, CAST(COALESCE(SUM(calls), 0) AS BIGINT) AS calls,
                 CAST(COALESCE(SUM(tokens), 0) AS BIGINT) AS tokens,
                 CAST(COALESCE(SUM(second_tries), 0) AS BIGINT) AS second_tries
             FROM moves WHERE game = $1 AND side = $2",
            game.id,
            side
        );
        usage[side] = sums.one(&mut *tx).await?;
    }
    Ok(usage)
}

/// Counts second tries and faults. `decided` is the verdict and the winner, unless it is a draw.
async fn add_to_conduct(
    tx: &mut Tx,
    game: &StoredGame,
    usage: &BySide<Usage>,
    decided: Option<(Verdict, Side)>,
) -> Result<()> {
    let fixture = &game.fixture;
    for side in Side::BOTH.into_iter().filter(|&side| usage[side].answers > 0) {
        let agent = fixture.seats[side].agent();
        sql!(
            "UPDATE entries SET answers = answers + $3, second_tries = second_tries + $4
             WHERE agent = $1 AND game = $2",
            agent,
            fixture.game,
            usage[side].answers,
            usage[side].second_tries
        )
        .run(&mut *tx)
        .await?;
        if let Some((verdict, _)) =
            decided.filter(|&(verdict, winner)| verdict.is_fault() && winner != side)
        {
            sql!(
                "INSERT INTO faults (agent, game, verdict, games, latest)
                 VALUES ($1, $2, $3, 1, $4)
                 ON CONFLICT (agent, game, verdict) DO UPDATE
                 SET games = faults.games + 1, latest = $4",
                agent,
                fixture.game,
                verdict,
                game.id
            )
            .run(&mut *tx)
            .await?;
        }
    }
    Ok(())
}

async fn add_to_totals(tx: &mut Tx, fixture: &Fixture, winner: Option<Side>) -> Result<()> {
    // Rows are always locked in the order of their ids, so that two ends cannot deadlock.
    let mut sides = Side::BOTH;
    sides.sort_by_key(|&side| fixture.seats[side].agent());
    for side in sides {
        let Some(agent) = fixture.seats[side].agent() else { continue };
        let Tally { wins, draws, losses } = Tally::of_game(side, winner);
        let Some(opponent) = fixture.seats[!side].agent() else {
            sql!(
                "UPDATE entries SET people_wins = people_wins + $3,
                     people_draws = people_draws + $4,
                     people_losses = people_losses + $5
                 WHERE agent = $1 AND game = $2",
                agent,
                fixture.game,
                wins,
                draws,
                losses
            )
            .run(&mut *tx)
            .await?;
            continue;
        };
        sql!(
            "UPDATE entries SET wins = wins + $3, draws = draws + $4, losses = losses + $5
             WHERE agent = $1 AND game = $2",
            agent,
            fixture.game,
            wins,
            draws,
            losses
        )
        .run(&mut *tx)
        .await?;
        sql!(
            "INSERT INTO rivalries (agent, game, wins, draws, losses, opponent, met_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7)
             ON CONFLICT (agent, game, opponent) DO UPDATE SET wins = rivalries.wins + $3,
                 draws = rivalries.draws + $4, losses = rivalries.losses + $5, met_at = $7",
            agent,
            fixture.game,
            wins,
            draws,
            losses,
            opponent,
            now()
        )
        .run(&mut *tx)
        .await?;
    }
    Ok(())
}
