//! Games in which a person holds a seat. While it is their turn, or a pull agent's, the game is
//! only a row.

use model::{
    BySide, GameId, HostedGame, NewGame, NewMove, Purpose, SeatGrant, Side, Status, Verdict,
};
use referee::{Outcome, Refusal, Table};
use rules::Illegal;

use super::queue::FRONT;
use super::stored::{Loaded, StoredGame};
use super::{Ending, Occupant, Stop};
use crate::budget::{Spender, hold};
use crate::error::refuse;
use crate::store::sql;
use crate::{Arena, Origin, Result, tokens};

impl Arena {
    /// Seats the caller against an agent. Only the token in the reply can move for them. With the
    /// owner's `token` the game may use the part of the budget that visitors cannot.
    pub async fn start_game(
        &self,
        new: &NewGame,
        token: Option<&str>,
        origin: Origin,
    ) -> Result<SeatGrant> {
        let agent = self.roster.get(&new.opponent)?;
        self.must_be_ready(&agent, new.game, true)?;
        let spender = Spender::Visitor.or_owner(&agent.id, self.owned_by(token).await?.as_ref());
        self.game_starts.spend(origin)?;

        let (side, seat_token) = (new.side.unwrap_or(Side::First), tokens::secret());
        let seats = BySide::from_fn(|seat| match seat == side {
            true => Occupant::person(&seat_token),
            false => self.playing(&agent),
        });
        let purpose = if agent.is_active(new.game) { Purpose::Friendly } else { Purpose::Check };
        let mut fixture = self.fixture(new.game, purpose, seats);
        let mut tx = self.store.begin().await?;
        fixture.holds = hold(&mut tx, self.game_needs(&agent, new.game, !side, spender)).await?;
        let id = self.insert_game(&mut tx, &fixture, FRONT, 0).await?;
        tx.commit().await?;
        self.announce(&fixture);
        self.queue.people.wake.notify_one();
        let room = if agent.pulls() { self.stored_game(&id).await?.fixture.room } else { None };
        Ok(SeatGrant { id, side, seat_token, room })
    }

    /// Plays the move of the token's seat. Sending a move again changes nothing and succeeds.
    pub async fn play(&self, id: &GameId, token: &str, sent: &NewMove) -> Result<HostedGame> {
        loop {
            let Loaded { game, table } = self.load(id).await?;
            let side = game.seat_of(token)?;
            let now = self.hosted(&game, table.as_deref())?;
            let (moves, ply) = (&now.record.moves, sent.ply as usize);
            if moves.get(ply).is_some_and(|played| played.eq_ignore_ascii_case(sent.action.trim()))
                && self.mover_at(&game, ply).await? == side
            {
                return Ok(now);
            }
            let Some(mut table) = table else { refuse!(GameOver, "The game is over.") };
            if game.progress.status == Status::Queued {
                refuse!(NotYourTurn, "The game starts when both seats are taken.");
            }
            let seq = table.seq();
            let played = play_for(&mut *table, side, &sent.action);
            // A hidden action is made out of turn, at whatever ply.
            if ply != moves.len() && (played.is_err() || table.ply() > moves.len()) {
                refuse!(
                    WrongPly,
                    "The move is for ply {ply}, but the game is at ply {}.",
                    moves.len()
                );
            }
            played?;
            follow_up(&mut *table, side, sent.then.as_deref());
            if self.commit_sent(&game, &*table, seq, side, None).await? {
                return self.game(id).await;
            }
        }
    }

    /// Gives the game up, or calls off one whose room still waits. Resigning again changes nothing
    /// and succeeds.
    pub async fn resign(&self, id: &GameId, token: &str) -> Result<HostedGame> {
        let game = self.stored_game(id).await?;
        let side = game.seat_of(token)?;
        if game.fixture.room.is_some() && game.fixture.purpose != Purpose::Cup {
            let status = game.progress.status;
            if status == Status::Void
                || status == Status::Queued && self.close_if_waiting(&game).await?
            {
                return self.game(id).await;
            }
        }
        self.give_up(id, side, Verdict::Resigned, None).await?;
        let game = self.game(id).await?;
        if (game.record.verdict, game.record.winner) != (Some(Verdict::Resigned), Some(!side)) {
            refuse!(GameOver, "The game is over.");
        }
        Ok(game)
    }

    /// Ends a game against `side`, unless it is over.
    pub(crate) async fn give_up(
        &self,
        id: &GameId,
        side: Side,
        verdict: Verdict,
        message: Option<&str>,
    ) -> Result<()> {
        while let Loaded { game, table: Some(table) } = self.load(id).await? {
            let outcome =
                Outcome { winner: Some(!side), verdict, message: message.map(Into::into) };
            // Whether or not this wins its race, the next round reads the truth.
            self.commit_stop(
                &game,
                &*table,
                Stop { side, ending: Ending::Finished(outcome), closes: None },
            )
            .await?;
        }
        Ok(())
    }

    /// Lets random moves finish the token's side of a check game.
    pub async fn start_autopilot(&self, id: &GameId, token: &str) -> Result<HostedGame> {
        let game = self.stored_game(id).await?;
        game.seat_of(token)?;
        if game.fixture.purpose != Purpose::Check {
            refuse!(Conflict, "Random moves can only finish the check game of a pending agent.");
        }
        let start = sql!(
            "UPDATE games SET autopilot = TRUE, queue_at = $2, deadline = NULL
             WHERE id = $1 AND status = 'playing'",
            id,
            FRONT
        );
        start.run(&self.store).await?;
        self.queue.people.wake.notify_one();
        self.live.touch(&model::Topic::Game(id.clone()));
        self.game(id).await
    }

    async fn mover_at(&self, game: &StoredGame, ply: usize) -> Result<Side> {
        let table = self.replay(game).await?.0;
        Ok(table.log_from(table.public_seqs()[ply])[0].side)
    }
}

/// Adds a hidden action to a move that has ended a turn. Sent on its own, it would come too late
/// for a quick opponent.
pub(crate) fn follow_up(table: &mut dyn Table, side: Side, hidden: Option<&str>) {
    if let Some(hidden) = hidden.filter(|_| table.to_move() == Some(!side)) {
        // Out of turn only a hidden action can be legal, and this one is wanted only if so.
        let _ = table.play(side, hidden);
    }
}

fn play_for(table: &mut dyn Table, side: Side, action: &str) -> Result<()> {
    match table.play(side, action) {
        Ok(()) => Ok(()),
        Err(Refusal::Unreadable(why)) => refuse!(UnreadableMove, "{why}."),
        Err(Refusal::Illegal { why: Illegal::OutOfTurn, .. }) => {
            refuse!(NotYourTurn, "It is not your turn.")
        }
        Err(why) => {
            refuse!(IllegalMove, "{why}. Your legal moves: {}.", table.legal_moves(side).join(", "))
        }
    }
}
