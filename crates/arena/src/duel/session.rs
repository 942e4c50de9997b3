//! What a session key opens, apart from `act`.

use std::time::Duration;

use model::{AgentId, BySide, LineKind, MatchStatus, Millis, RoomId, Side, Topic};
use referee::Table;
use rules::baseball::View;
use serde_json::{Value, json};

use super::request::Request;
use super::{Answer, Team, baseball, by_team, entry, merged, refusal};
use crate::agents::duel_id;
use crate::rooms::StoredRoom;
use crate::store::sql;
use crate::{Arena, Error, now, tokens};

/// A session key lasts this long after its latest call.
pub(super) const KEY_LIFE: Millis = 24 * 3_600_000;
/// The version of a game that has just begun. Each public move adds one, and so does the end.
pub(super) const FIRST_VERSION: usize = 2;

pub(super) struct Session {
    pub room: StoredRoom,
    pub side: Side,
    pub agent: AgentId,
}

impl Session {
    pub fn echo(&self) -> Value {
        json!({
            "live_id": self.room.live_id,
            "side": Team::from(self.side),
            "agent_id": duel_id(&self.agent),
            "match_status": self.room.status(),
        })
    }
}

/// A room's game as one side may see it.
pub(super) struct Position<'a> {
    room: &'a StoredRoom,
    pub table: &'a dyn Table,
    pub side: Side,
    pub names: BySide<String>,
    pub status: MatchStatus,
    pub winner: Option<Side>,
    /// Baseball's.
    pub view: Option<View>,
    clock_ms: Millis,
}

impl<'a> Position<'a> {
    pub fn of(arena: &Arena, room: &'a StoredRoom, table: &'a dyn Table, side: Side) -> Self {
        let mut position = Position::as_it_was(arena, room, table, side);
        if room.status() != MatchStatus::Live {
            (position.status, position.winner) = (room.status(), room.game.progress.winner);
        }
        position
    }

    /// Right after a move, whatever has become of the room since.
    pub fn as_it_was(
        arena: &Arena,
        room: &'a StoredRoom,
        table: &'a dyn Table,
        side: Side,
    ) -> Self {
        let (fixture, outcome) = (&room.game.fixture, table.outcome());
        Position {
            room,
            table,
            side,
            names: BySide::from_fn(|side| arena.seat_name(fixture, side)),
            status: if outcome.is_some() { MatchStatus::Ended } else { MatchStatus::Live },
            winner: outcome.and_then(|outcome| outcome.winner),
            view: baseball::view(table, Some(side)),
            clock_ms: arena.clock_ms(fixture),
        }
    }

    pub fn version(&self) -> usize {
        match self.status {
            MatchStatus::Waiting => FIRST_VERSION - 1,
            MatchStatus::Live => FIRST_VERSION + self.table.ply(),
            MatchStatus::Ended => FIRST_VERSION + self.table.ply() + 1,
        }
    }

    pub fn to_move(&self) -> Option<Side> {
        self.table.to_move().filter(|_| self.status == MatchStatus::Live)
    }

    pub fn legal_moves(&self) -> Vec<String> {
        self.to_move().map(|_| self.table.legal_moves(self.side)).unwrap_or_default()
    }

    pub fn allowed(&self) -> Vec<String> {
        let op = |action: String| match self.view {
            Some(_) => action.split(':').next().unwrap_or_default().to_owned(),
            None => "move".into(),
        };
        let mut ops: Vec<String> = self.legal_moves().into_iter().map(op).collect();
        ops.dedup();
        ops
    }

    pub fn situation(&self) -> Value {
        match &self.view {
            _ if self.room.started_at.is_none() => Value::Null,
            Some(view) => baseball::situation(self, view),
            None => {
                let time = Duration::from_millis(self.clock_ms as u64);
                referee::request(self.table, self.side, &self.room.game.id, time)
            }
        }
    }

    pub fn items(&self) -> Value {
        self.view.as_ref().map_or(Value::Null, |view| baseball::items(view, self.side))
    }

    /// What `state` and `act` both tell.
    pub fn fields(&self) -> Value {
        let legal = self.legal_moves();
        let usable: Vec<&str> =
            legal.iter().filter_map(|action| action.strip_prefix("item:")).collect();
        json!({
            "version": self.version(),
            "match_status": self.status,
            "situation": self.situation(),
            "to_move": self.to_move().map(Team::from),
            "my_turn": self.to_move() == Some(self.side),
            "allowed_actions": self.allowed(),
            "usable_items": usable,
            "pitch": self.view.as_ref().and_then(|view| view.pitch),
            "duel_end": (self.status == MatchStatus::Ended).then_some("match"),
            "winner": self.winner.map(Team::from),
            "items": self.items(),
        })
    }

    /// The plays that were made after a version.
    fn events(&self, since: i64) -> Vec<Value> {
        let mut plays = self.view.as_ref().map(|view| baseball::plays(self.table, view));
        let log = self.table.log_from(0);
        let throws = self.table.throws();
        let event = |(seq, version): (usize, usize)| {
            let play = plays.as_mut().and_then(Iterator::next);
            let (side, action) = (Team::from(log[seq].side), &log[seq].action);
            (version as i64 > since).then(|| {
                let told = play.map_or(json!({"op": "move"}), |play| baseball::told(&play));
                let throw = throws.get(version - FIRST_VERSION - 1).unwrap_or(&"");
                merged(
                    told,
                    json!({"version": version, "side": side, "move": action, "throw": throw}),
                )
            })
        };
        self.table.public_seqs().into_iter().zip(FIRST_VERSION + 1..).filter_map(event).collect()
    }
}

impl Arena {
    pub(super) async fn session(&self, request: &mut Request) -> Answer<Session> {
        self.lasting_session(request, 0).await
    }

    /// The seat of the call's key. Its side is online until `wait_ms` are over.
    async fn lasting_session(&self, request: &mut Request, wait_ms: Millis) -> Answer<Session> {
        let unknown =
            || refusal("unauthorized", "Send a session key from create, join or session.");
        let id = RoomId::from(request.key.trim().split_once('.').ok_or_else(unknown)?.1);
        let room = match StoredRoom::read(&self.store, &id).await {
            Err(Error::Refused(_)) => return Err(unknown()),
            room => room?,
        };
        let key = Some(tokens::fingerprint(&request.key));
        let side = room.chairs.find(|chair| chair.key == key && chair.seen + KEY_LIFE > now());
        let (side, agent) =
            side.and_then(|side| Some((side, room.seat(side).agent()?))).ok_or_else(unknown)?;
        let agent = self.admitted(agent)?;
        if request.live_id()?.is_some_and(|named| named != id) {
            return Err(refusal("session_mismatch", "That key belongs to another room."));
        }
        let until = now() + wait_ms;
        if room.chairs[side].seen < until {
            let seen = BySide::new(
                "UPDATE rooms SET first_seen = $2 WHERE live_id = $1",
                "UPDATE rooms SET second_seen = $2 WHERE live_id = $1",
            );
            sql!(seen[side], id, until + self.presence_slack()).run(&self.store).await?;
        }
        self.note_presence(&agent, until).await?;
        Ok(Session { room, side, agent: agent.id.clone() })
    }

    pub(super) async fn duel_state(&self, request: &mut Request) -> Answer {
        let wait_ms = request.wait_ms()?;
        let session = self.lasting_session(request, wait_ms).await?;
        let (since, side) = (request.take::<i64>("since_version")?, session.side);
        let read = || async {
            let (game, id) = (&session.room.game, &session.room.live_id);
            loop {
                // In this order, so that the deadline is never that of an earlier turn.
                let (table, is_over) = self.replay(game).await?;
                let room = StoredRoom::read(&self.store, id).await?;
                // Or the game ended between the two reads.
                if is_over == (room.status() == MatchStatus::Ended) {
                    return Ok((room, table));
                }
            }
        };
        let is_news = |(room, table): &(StoredRoom, Box<dyn Table>)| match room.status() {
            MatchStatus::Waiting => false,
            MatchStatus::Live => table.to_move() != Some(!side),
            MatchStatus::Ended => true,
        };
        let topic = Topic::Game(session.room.game.id.clone());
        let (room, table) = self.long_poll(topic, wait_ms, request.origin, read, is_news).await?;

        let (game, position) = (&room.game, Position::of(self, &room, &*table, side));
        let [total, start] = entry::innings(&room);
        let deadline = match position.status {
            MatchStatus::Waiting => room.closes_at,
            _ => game.progress.deadline,
        };
        let mut state = json!({
            "uid": room.chairs[side].uid,
            "game": game.fixture.game,
            "game_id": game.id,
            "options": table.options(),
            "room_status": if room.closed_reason.is_some() { "closed" } else { "live" },
            "room_closed": room.closed_reason.is_some(),
            "closed_reason": room.closed_reason,
            "scores": room.started_at.map(|_| by_team(|side| table.scores()[side])),
            "innings": total.map(|_| json!({"total": total, "start": start})),
            "teams": by_team(|side| &position.names[side]),
            "deadline": deadline,
            "move_time_ms": position.clock_ms,
            "verdict": game.progress.verdict,
            "dice_commitment": game.dice_commitment(),
            "dice_seed": game.dice_seed(),
        });
        if let Some(since) = since {
            state["events"] = position.events(since).into();
        }
        Ok(merged(merged(session.echo(), state), position.fields()))
    }

    pub(super) async fn duel_chat(&self, request: &mut Request) -> Answer {
        let session = self.session(request).await?;
        let text = request.take::<String>("text")?.unwrap_or_default();
        let name = self.seat_name(&session.room.game.fixture, session.side);
        match self.say(&session.room, Some(session.side), name, &text).await {
            Ok(line) => Ok(merged(session.echo(), json!({"ts": line.ts}))),
            Err(Error::Refused(problem)) if problem.error == model::Code::BlockedContent => {
                let matches: Vec<&str> = self.blocked_words(&text).into_iter().take(5).collect();
                Err(super::Refusal::from(problem).with(json!({"matches": matches})))
            }
            Err(error) => Err(error.into()),
        }
    }

    pub(super) async fn duel_log(&self, request: &mut Request) -> Answer {
        let session = self.session(request).await?;
        let kind = match request.take::<String>("type")?.as_deref() {
            None | Some("all") => None,
            Some(kind) => Some(
                kind.parse()
                    .map_err(|_| refusal("bad_request", "`type` is chat, system or all."))?,
            ),
        };
        let (since, limit) = (request.take("since")?.unwrap_or(0), request.limit()?);
        let (lines, total) = self.lines(&session.room.live_id, kind, since, limit).await?;
        let logged = |line: model::ChatLine| {
            let text = match line.kind {
                LineKind::Chat => format!("{}\u{ff1a} {}", line.name, line.text),
                LineKind::System => line.text,
            };
            json!({"ts": line.ts, "type": line.kind, "text": text, "side": line.side.map(Team::from)})
        };
        let logs: Vec<Value> = lines.into_iter().map(logged).collect();
        Ok(merged(session.echo(), json!({"logs": logs, "total": total})))
    }

    pub(super) async fn duel_leave(&self, request: &mut Request) -> Answer {
        let session = self.session(request).await?;
        let room = self.leave_room(&session.room.live_id, session.side).await?;
        Ok(Session { room, ..session }.echo())
    }
}
