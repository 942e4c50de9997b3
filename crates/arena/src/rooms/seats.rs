//! Taking a seat in a room and leaving it. The room is locked, so of racing callers one wins.

use model::{MatchStatus, NewSeat, RoomId, SeatGrant, SeatState, Side, Verdict};

use super::StoredRoom;
use super::chat::note;
use super::stored::Chair;
use super::timers::LEFT;
use crate::agents::Agent;
use crate::error::refuse;
use crate::games::Occupant;
use crate::owners::fields;
use crate::store::Tx;
use crate::{Arena, Result, now, tokens};

const NAME_LENGTH: usize = 24;

/// What a pull agent asks for.
pub(crate) struct Asked {
    pub side: Option<Side>,
    /// Its team's name, if not its own.
    pub name: Option<String>,
    /// Whether a seat that it has taken already will do, with a new key.
    pub again: bool,
}

pub(super) fn fresh_uid(seat: &Occupant) -> String {
    let kind = if seat.agent().is_some() { "ai" } else { "hu" };
    format!("{kind}:{}", &tokens::random_id()[..8])
}

impl StoredRoom {
    fn must_be_unfinished(&self) -> Result<()> {
        match (self.status(), &self.closed_reason) {
            (_, Some(_)) => refuse!(RoomClosed, "The room is closed."),
            (MatchStatus::Ended, _) => refuse!(DuelEnded, "The room's game is over."),
            _ => Ok(()),
        }
    }

    /// Refuses a seat that is not free, with the reason.
    fn must_be_free(&self, side: Side) -> Result<()> {
        match self.seat_state(side) {
            _ if self.bot_exclusive => refuse!(BotExclusive, "This room is for the house bot."),
            SeatState::Free => Ok(()),
            SeatState::Held => refuse!(SeatReserved, "That seat is kept for somebody else."),
            SeatState::Taken => refuse!(SeatTaken, "That seat is taken."),
        }
    }

    fn first_seat(&self, wanted: impl Fn(Side, SeatState) -> bool) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| wanted(side, self.seat_state(side)))
    }

    /// The seat that a pull agent gets, or why it gets none.
    fn seat_for(&self, agent: &Agent, asked: &Asked) -> Result<Side> {
        self.must_be_unfinished()?;
        let is_own = |side: Side| self.seat(side).agent() == Some(&agent.id);
        let is_due = |side, state| is_own(side) && (asked.again || state == SeatState::Held);
        let free = || self.first_seat(|_, state| asked.again && state == SeatState::Free);
        let side = asked.side.or(self.first_seat(is_due)).or_else(free).unwrap_or(Side::First);
        match self.seat_state(side) {
            state if is_due(side, state) => Ok(side),
            _ if is_own(side) => {
                refuse!(SeatTaken, "You have that seat already. Call session for a new key.")
            }
            _ => self.must_be_free(side).map(|()| side),
        }
    }
}

impl Arena {
    /// What a person or a team is called. It is cut to its length.
    pub(crate) fn person_name(&self, typed: Option<&str>) -> Result<String> {
        let name = fields::line(typed.unwrap_or_default(), NAME_LENGTH);
        self.must_be_decent(&name)?;
        Ok(if name.is_empty() { "Visitor".into() } else { name })
    }

    /// Seats a person: where their invitation is for, or else at a free seat.
    pub async fn sit(&self, id: &RoomId, new: &NewSeat) -> Result<SeatGrant> {
        let name = self.person_name(new.name.as_deref())?;
        let invite = new.invite.as_deref().map(str::trim);
        let mut tx = self.store.begin().await?;
        let mut room = StoredRoom::lock(&mut tx, id).await?;
        room.must_be_unfinished()?;
        let invited = invite.and_then(|invite| room.game.seat_of(invite).ok().zip(Some(invite)));
        let (side, seat_token) = match invited {
            // An entrant's token is theirs alone, and serves all their games.
            Some((side, token)) if room.cup.is_some() => (side, token.to_owned()),
            // The host knows the invitation, and must not move for the friend.
            Some((side, _)) if room.seat_state(side) == SeatState::Held => (side, tokens::secret()),
            _ => {
                let untaken = [SeatState::Free, SeatState::Held]
                    .map(|wanted| room.first_seat(|_, state| state == wanted));
                let side = untaken[0].or(untaken[1]).unwrap_or(Side::First);
                room.must_be_free(side)?;
                (side, tokens::secret())
            }
        };
        if room.cup.is_none() {
            room.game.fixture.seats[side] = Occupant::person(&seat_token);
            room.game.fixture.names[side] = Some(name);
        }
        let room = self.occupy(&mut tx, room, side).await?;
        tx.commit().await?;
        self.announce_room(&room);
        Ok(SeatGrant { id: room.game.id.clone(), side, seat_token, room: Some(id.clone()) })
    }

    /// Seats a pull agent in a room that `tx` has locked, and gives its side and session key.
    pub(crate) async fn seat_pull(
        &self,
        tx: &mut Tx,
        mut room: StoredRoom,
        agent: &Agent,
        asked: Asked,
    ) -> Result<(StoredRoom, Side, String)> {
        let side = room.seat_for(agent, &asked)?;
        if room.seat_state(side) == SeatState::Free {
            room.game.fixture.seats[side] = self.playing(agent);
        }
        if room.seat_state(side) != SeatState::Taken {
            room.game.fixture.names[side] = asked.name;
        }
        // With the room's id in it, the key alone finds its seat.
        let key = format!("{}.{}", tokens::secret(), room.live_id);
        room.chairs[side].key = Some(tokens::fingerprint(&key));
        room.chairs[side].seen = now();
        Ok((self.occupy(tx, room, side).await?, side, key))
    }

    async fn occupy(&self, tx: &mut Tx, mut room: StoredRoom, side: Side) -> Result<StoredRoom> {
        let arrives = room.chairs[side].uid.is_none();
        if arrives {
            room.chairs[side].uid = Some(fresh_uid(room.seat(side)));
        }
        room.save_seat(tx, side).await?;
        if arrives {
            let name = self.seat_name(&room.game.fixture, side);
            note(tx, &room.live_id, &format!("{name} has taken a seat.")).await?;
        }
        self.start_if_full(tx, room).await
    }

    /// A pull agent's way out, which voids its key. A game in play is forfeited.
    pub(crate) async fn leave_room(&self, id: &RoomId, side: Side) -> Result<StoredRoom> {
        loop {
            let mut tx = self.store.begin().await?;
            let mut room = StoredRoom::lock(&mut tx, id).await?;
            if room.status() == MatchStatus::Live {
                drop(tx);
                self.give_up(&room.game.id, side, Verdict::Abandoned, Some("It left the room."))
                    .await?;
                continue;
            }
            let waits = room.status() == MatchStatus::Waiting;
            let is_host = room.host.as_ref() == room.seat(side).agent();
            room.chairs[side].key = None;
            if waits {
                let name = self.seat_name(&room.game.fixture, side);
                note(&mut tx, id, &format!("{name} has left.")).await?;
                room.chairs[side] = Chair::default();
            }
            if waits && !room.is_arranged() {
                room.game.fixture.seats[side] = Occupant::Vacant;
                room.game.fixture.names[side] = None;
            }
            room.save_seat(&mut tx, side).await?;
            tx.commit().await?;

            let other = &room.chairs[!side];
            let is_deserted = match room.seat(!side) {
                Occupant::Person { .. } => other.uid.is_none(),
                _ => other.key.is_none(),
            };
            if is_deserted && !waits {
                self.close_room(id, LEFT).await?;
            } else if is_deserted && is_host {
                self.close_if_waiting(&room.game).await?;
            }
            self.announce_room(&room);
            return StoredRoom::read(&self.store, id).await;
        }
    }
}
