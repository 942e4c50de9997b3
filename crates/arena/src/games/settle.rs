//! A game's end and every total that it changes, in one transaction.

use std::time::Duration;

use model::{Side, Status, Tally, Verdict};
use referee::{Outcome, Table};

use super::Fixture;
use super::stored::StoredGame;
use crate::store::{Tx, sql};
use crate::{Arena, Result, after, now};

/// How often a pair's void game is tried again, and after how long.
const REPLAYS: u32 = 2;
const REPLAY_AFTER: Duration = Duration::from_secs(60);

pub(super) enum Ending {
    Finished(Outcome),
    Void(String),
}

impl Ending {
    pub fn verdict(&self) -> Option<Verdict> {
        match self {
            Ending::Finished(outcome) => Some(outcome.verdict),
            Ending::Void(_) => None,
        }
    }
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
            Ending::Void(why) => (Status::Void, None, Some(why)),
        };
        let scores = table.scores();
        sql!(
            "UPDATE games SET status = $2, finished_at = $3, moves = $4, first_score = $5, second_score = $6,
                 winner = $7, verdict = $8, message = $9,
                 queue_at = NULL, lease_owner = NULL, lease_until = 0, deadline = NULL
             WHERE id = $1",
            game.id, status, now(), table.moves().join(","), scores[Side::First], scores[Side::Second],
            winner, ending.verdict(), message
        )
        .run(&mut *tx)
        .await?;

        if status == Status::Finished {
            add_to_totals(tx, fixture, winner).await?;
        }
        match &fixture.pair {
            Some(_) if status == Status::Void && fixture.replays < REPLAYS => {
                let replay = Fixture { replays: fixture.replays + 1, ..fixture.clone() };
                self.insert_game(tx, &replay, now(), after(REPLAY_AFTER)).await.map(drop)
            }
            Some(pair) => self.close_pair_game(tx, pair, fixture).await,
            None => Ok(()),
        }
    }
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
                "UPDATE entries SET people_wins = people_wins + $3, people_draws = people_draws + $4,
                     people_losses = people_losses + $5
                 WHERE agent = $1 AND game = $2",
                agent, fixture.game, wins, draws, losses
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
