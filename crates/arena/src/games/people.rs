//! Games in which a person holds a seat. While it is their turn the game is only a row.

use model::{
    BySide, Code, GameId, HostedGame, NewGame, NewMove, Purpose, SeatGrant, Side, Verdict,
};
use referee::{Refusal, Table};
use rules::Illegal;

use super::Occupant;
use super::commit::Step;
use super::queue::FRONT;
use super::settle::Voided;
use super::stored::{Loaded, StoredGame};
use crate::budget::{Spender, hold};
use crate::error::refuse;
use crate::store::sql;
use crate::{Arena, Origin, Result, now, tokens};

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
            true => Occupant::Person { fingerprint: tokens::fingerprint(&seat_token) },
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
        Ok(SeatGrant { id, side, seat_token })
    }

    /// Plays the move of the token's seat. Sending a move again changes nothing and succeeds.
    pub async fn play(&self, id: &GameId, token: &str, sent: &NewMove) -> Result<HostedGame> {
        loop {
            let Loaded { game, table } = self.load(id).await?;
            let side = seat_of(&game, token)?;
            let now = self.hosted(&game, table.as_deref())?;
            let (moves, ply) = (&now.record.moves, sent.ply as usize);
            if moves.get(ply).is_some_and(|played| played.eq_ignore_ascii_case(sent.action.trim()))
                && self.mover_at(&game, ply).await? == side
            {
                return Ok(now);
            }
            let Some(mut table) = table else { refuse!(GameOver, "The game is over.") };
            if ply != moves.len() {
                refuse!(
                    WrongPly,
                    "The move is for ply {ply}, but the game is at ply {}.",
                    moves.len()
                );
            }
            let seq = table.seq();
            play_for(&mut *table, side, &sent.action)?;
            if self.commit(&game, &*table, Step { seq, side, answer: None, void: None }).await? {
                return self.game(id).await;
            }
        }
    }

    /// Gives the game up. Resigning again changes nothing and succeeds.
    pub async fn resign(&self, id: &GameId, token: &str) -> Result<HostedGame> {
        loop {
            let Loaded { game, table } = self.load(id).await?;
            let side = seat_of(&game, token)?;
            let Some(mut table) = table else {
                if (game.progress.verdict, game.progress.winner)
                    == (Some(Verdict::Resigned), Some(!side))
                {
                    return self.hosted(&game, None);
                }
                refuse!(GameOver, "The game is over.");
            };
            let seq = table.seq();
            table.forfeit(side, Verdict::Resigned, None);
            // Whether or not this wins its race, the next round reads the truth.
            self.commit(&game, &*table, Step { seq, side, answer: None, void: None }).await?;
        }
    }

    /// Lets random moves finish the token's side of a check game.
    pub async fn start_autopilot(&self, id: &GameId, token: &str) -> Result<HostedGame> {
        let game = self.stored_game(id).await?;
        seat_of(&game, token)?;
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

    /// Ends the games whose person is past the deadline.
    pub(super) async fn expire_abandoned(&self) -> Result<()> {
        let in_reach = self.in_reach();
        // Whoever could not reach the arena for some of their time gets all of it again.
        let cut_short = in_reach.start.saturating_add(self.deadline() - now());
        let due = sql!("SELECT id FROM games WHERE deadline < $1 LIMIT 1000", in_reach.end);
        for id in due.all::<GameId>(&self.store).await? {
            let afresh = "UPDATE games SET deadline = $3 WHERE id = $1 AND deadline < $2";
            if sql!(afresh, id, cut_short, self.deadline()).run(&self.store).await? == 1 {
                self.live.touch(&model::Topic::Game(id));
                continue;
            }
            let Loaded { game, table: Some(mut table) } = self.load(&id).await? else { continue };
            let late = |&side: &Side| {
                game.fixture.is_person(side)
                    && game.progress.deadline.is_some_and(|deadline| deadline < now())
            };
            let Some(side) = table.to_move().filter(late) else { continue };
            // Opening a board and walking away is no game, and no win for the agent.
            let untouched = table.log_from(0).iter().all(|entry| entry.side != side);
            let (seq, void) = (
                table.seq(),
                untouched
                    .then(|| Voided { why: "The visitor never moved.".into(), passing: false }),
            );
            table.forfeit(side, Verdict::Abandoned, Some("The visitor left the game.".into()));
            self.commit(&game, &*table, Step { seq, side, answer: None, void }).await?;
        }
        Ok(())
    }

    async fn mover_at(&self, game: &StoredGame, ply: usize) -> Result<Side> {
        let table = self.replay(game).await?.0;
        Ok(table.log_from(table.public_seqs()[ply])[0].side)
    }
}

fn seat_of(game: &StoredGame, token: &str) -> Result<Side> {
    let given = tokens::fingerprint(token);
    let seat = game
        .fixture
        .seats
        .find(|seat| matches!(seat, Occupant::Person { fingerprint } if *fingerprint == given));
    seat.ok_or_else(|| Code::Forbidden.because("That token holds no seat in this game.").into())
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
