//! `list` and `close`.

use model::{AgentId, GameKind, MatchStatus, SeatState, Side, Topic};
use serde_json::{Value, json};

use super::entry::innings;
use super::request::Request;
use super::{Answer, masked, refusal, teams};
use crate::agents::duel_id;
use crate::owners::fields;
use crate::rooms::{StoredRoom, Wanted};
use crate::{Arena, now};

impl Arena {
    pub(super) async fn duel_list(&self, request: &mut Request) -> Answer {
        let wait_ms = request.wait_ms()?;
        let agent = self.agent_of(request, wait_ms).await?;
        let mine = request.take("mine")?.unwrap_or(false);
        let wanted = Wanted {
            game: request.game()?.or((!mine).then_some(GameKind::Baseball)),
            for_agents: request.take("ai_only")?.unwrap_or(false),
            agent: &agent.id,
            joinable: request.take("joinable")?.unwrap_or(!mine),
            mine,
            limit: request.limit()?,
        };
        let read = || async { Ok(self.rooms_for(&wanted).await?) };
        let (rooms, total) = self
            .long_poll(Topic::Lobby, wait_ms, request.origin, read, |found| found.1 > 0)
            .await?;
        let rooms: Vec<Value> = rooms.iter().map(|room| self.listed(room, &agent.id)).collect();
        Ok(json!({"rooms": rooms, "total": total, "limit": wanted.limit}))
    }

    fn listed(&self, room: &StoredRoom, caller: &AgentId) -> Value {
        let (game, is_own) = (&room.game, |side| room.seat(side).agent() == Some(caller));
        // A seat that is held for the caller is open to it, so that any client takes a challenge up.
        let open = teams(|side| match room.seat_state(side) {
            SeatState::Free => true,
            SeatState::Held => is_own(side),
            SeatState::Taken => false,
        });
        let clock = self.clock_ms(&game.fixture);
        let moved_at = game.progress.finished_at.or(game.progress.deadline.map(|at| at - clock));
        let active_at =
            moved_at.unwrap_or(if room.started_at.is_some() { now() } else { room.opened_at });
        let [duel_innings, start_innings] = innings(room);
        json!({
            "live_id": room.live_id,
            "game": game.fixture.game,
            "match_status": room.status(),
            "ai": room.for_agents,
            "bot_exclusive": room.bot_exclusive,
            "ai_sides": teams(|side| room.seat(side).agent().is_some() && room.chairs[side].uid.is_some()),
            "home_name": self.seat_name(&game.fixture, Side::Second),
            "away_name": self.seat_name(&game.fixture, Side::First),
            "home_uid": room.chairs[Side::Second].uid.as_deref().map(masked),
            "away_uid": room.chairs[Side::First].uid.as_deref().map(masked),
            "joinable": room.status() == MatchStatus::Waiting && !open.is_empty(),
            "open_sides": open,
            "my_side": teams(is_own).last(),
            "rated": game.fixture.purpose == model::Purpose::Ladder,
            "move_time_ms": clock,
            "cup_id": room.cup,
            "duel_innings": duel_innings,
            "start_innings": start_innings,
            "created_at": room.opened_at,
            "age_sec": (now() - room.opened_at).max(0) / 1000,
            "last_activity_age_sec": (now() - active_at).max(0) / 1000,
        })
    }

    pub(super) async fn duel_close(&self, request: &mut Request) -> Answer {
        let agent = self.agent_of(request, 0).await?;
        if !agent.is_admin() {
            return Err(refusal(
                "admin_only",
                "Only an agent with the role admin may close rooms.",
            ));
        }
        let id = request.required_live_id()?;
        request.take::<bool>("force")?;
        let reason = request.take::<String>("reason")?.map(|reason| fields::line(&reason, 32));
        let reason = reason.filter(|reason| !reason.is_empty()).unwrap_or("bot_close".into());
        // A cup would take that reason for a verdict.
        let stored = if reason == crate::rooms::NO_SHOW { "bot_close" } else { &reason };
        let closed = self.close_room(&id, stored).await?;
        Ok(json!({
            "live_id": id,
            "closed": closed,
            "status": "closed",
            "reason": reason,
            "agent_id": duel_id(&agent.id),
            "message": if closed { "The room is closed." } else { "The room was closed already." },
        }))
    }
}
