//! Getting a seat: `create`, `join` and `session`.

use model::{AgentId, BySide, GameKind, NewPair, Problem, Purpose, RoomId, SeatState, Side, is_id};
use serde::Deserialize;
use serde_json::{Value, json};

use super::request::Request;
use super::session::{KEY_LIFE, Position};
use super::{Answer, Team, by_team, merged, refusal, teams};
use crate::agents::{Agent, duel_id, plain_id};
use crate::games::Occupant;
use crate::owners::fields::number;
use crate::rooms::{Asked, Setting, StoredRoom, rules_options};
use crate::store::{record, sql};
use crate::{Arena, now};

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct HeldFor {
    home: Option<String>,
    away: Option<String>,
}

record! {
    struct Due { room: RoomId, side: Side }
}

fn grant(room: &StoredRoom, side: Side, key: &str, agent: &AgentId) -> Value {
    json!({
        "side": Team::from(side),
        "key": key,
        "expires_at": now() + KEY_LIFE,
        "uid": room.chairs[side].uid,
        "agent_id": duel_id(agent),
    })
}

/// `duel_innings` and `start_innings`, which are null in a board game.
pub(super) fn innings(room: &StoredRoom) -> [Option<u32>; 2] {
    let fixture = &room.game.fixture;
    let options = serde_json::from_str::<rules::baseball::Options>(&fixture.options).ok();
    let options = options.filter(|_| fixture.game == GameKind::Baseball);
    [options.map(|options| options.innings()), options.map(|options| options.start_inning())]
}

impl Arena {
    pub(super) async fn duel_create(&self, request: &mut Request) -> Answer {
        let agent = self.agent_of(request, 0).await?;
        let game = request.game()?.unwrap_or(GameKind::Baseball);
        self.must_offer_game(game)?;
        if let Some(opponent) = request.take::<String>("opponent")? {
            return self.challenge(request, &agent, game, plain_id(&opponent)).await;
        }
        let innings = request.take::<i64>("innings")?.unwrap_or(9);
        let start = request.take::<i64>("start_inning")?.unwrap_or(1).clamp(1, innings.max(1));
        let options = rules_options(game, innings, start)?;
        let clock_ms = number("move_time_ms", request.take("move_time_ms")?, 100..=3_600_000)?;
        let id = request.live_id()?;
        if id.as_deref().is_some_and(|id| !is_id(id)) {
            let why = "live_id may have up to 32 letters, digits, hyphens and underscores.";
            return Err(Problem::in_field("live_id", why).into());
        }

        let claimed = request.take::<Vec<Team>>("ai_sides")?;
        let own =
            BySide::from_fn(|side| claimed.as_ref().is_none_or(|all| all.contains(&side.into())));
        let HeldFor { home, away } = request.take("ai_agent_for")?.unwrap_or_default();
        let (held, level) = (BySide::new(away, home), request.take("level")?);
        let has_house = request.take("platform_ai_opponent")?.unwrap_or(false);
        if has_house && (own != BySide::new(false, true) || held[Side::First].is_some()) {
            return Err(refusal(
                "bad_seat",
                r#"The house bot takes away: send ai_sides ["home"]."#,
            ));
        }
        let (mut seats, mut names) = (BySide::from_fn(|_| Occupant::Vacant), BySide::default());
        for (side, field) in Side::BOTH.into_iter().zip(["away_name", "home_name"]) {
            let name = request.take::<String>(field)?;
            if own[side] {
                names[side] = self.team_name(&agent, name, own[!side])?;
            } else if let Some(name) = name.filter(|name| !name.trim().is_empty()) {
                request.ignore(field);
                names[side] = (!has_house).then(|| self.person_name(Some(&name))).transpose()?;
            }
            let Some(id) = &held[side] else { continue };
            if own[side] {
                return Err(refusal(
                    "bad_seat",
                    "A seat cannot be in ai_sides and in ai_agent_for.",
                ));
            }
            let expected = self.admitted(&plain_id(id)).ok().filter(|agent| agent.pulls());
            let unknown = || refusal("bad_agent", format!("There is no pull agent \"{id:.40}\"."));
            seats[side] = self.playing(&*expected.ok_or_else(unknown)?);
        }
        if has_house {
            seats[Side::First] = self.playing(&*self.house_bot(game, level)?);
        }
        for side in Side::BOTH.into_iter().filter(|&side| own[side]) {
            seats[side] = self.playing(&agent);
        }
        let mut fixture = self.fixture(game, Purpose::Friendly, seats);
        (fixture.names, fixture.clock_ms) = (names.clone(), clock_ms);
        fixture.options = options.unwrap_or(fixture.options);
        self.game_starts.spend(request.origin)?;

        let setting = Setting {
            id,
            host: Some(agent.id.clone()),
            bot_exclusive: has_house,
            ..Setting::for_pull_agents(&fixture)
        };
        let mut tx = self.store.begin().await?;
        let (mut room, mut keys) = (self.open_room(&mut tx, &fixture, setting).await?, Vec::new());
        for side in teams(|side| own[side]).into_iter().map(Side::from) {
            let asked = Asked { side: Some(side), name: names[side].take(), again: false };
            let seated = self.seat_pull(&mut tx, room, &agent, asked).await?;
            keys.push(grant(&seated.0, side, &seated.2, &agent.id));
            room = seated.0;
        }
        tx.commit().await?;
        self.announce_room(&room);
        let house = match has_house {
            true => json!({"platform_ai_opponent": true, "platform_ai_seat": Team::Away}),
            false => json!({}),
        };
        Ok(merged(self.created(room, &agent, keys).await?, house))
    }

    /// Starts a pair, and seats the caller in its first game that is not over.
    async fn challenge(
        &self,
        request: &Request,
        agent: &Agent,
        game: GameKind,
        opponent: AgentId,
    ) -> Answer {
        let rival =
            self.roster.get(&opponent).map_err(|error| refusal("bad_agent", error.to_string()))?;
        if rival.id == agent.id {
            return Err(refusal(
                "bad_agent",
                "You cannot challenge yourself. Take both seats instead.",
            ));
        }
        self.must_be_ready(&rival, game, false)?;
        if !agent.is_active(game) {
            sql!(
                "INSERT INTO entries (agent, game, status, placed) VALUES ($1, $2, 'active', TRUE)
                 ON CONFLICT (agent, game) DO UPDATE SET status = 'active'",
                agent.id,
                game
            )
            .run(&self.store)
            .await?;
            self.agent_changed(&agent.id).await?;
        }
        let new = NewPair { game, a: agent.id.clone(), b: opponent };
        let pair = self.pair_for(&new, Some(agent.id.clone()), request.origin).await?;
        // In the order in which `list` offers them to the other agent.
        let unfinished = sql!(
            "SELECT room, CASE WHEN first_agent = $2 THEN 'first' ELSE 'second' END AS side
             FROM games JOIN pairs ON pairs.id = pair
             WHERE pair = (SELECT pair FROM games WHERE id = $1) AND finished_at IS NULL
             ORDER BY status = 'queued', first_agent <> a",
            pair.games.first(),
            agent.id
        );
        let rooms: Vec<Due> = unfinished.all(&self.store).await?;
        let Some(Due { room: id, side }) = rooms.first() else {
            return Err(refusal("busy", "Your pair with that agent has just ended. Ask again."));
        };
        let asked = Asked { side: Some(*side), name: None, again: true };
        let (room, side, key) = self.take_seat(id, agent, asked).await?;
        let keys = vec![grant(&room, side, &key, &agent.id)];
        let next = rooms
            .get(1)
            .map(|Due { room: id, side }| json!({"live_id": id, "my_side": Team::from(*side)}));
        let rated = json!({"rated": pair.purpose == Purpose::Ladder, "return_match": next});
        Ok(merged(self.created(room, agent, keys).await?, rated))
    }

    async fn created(&self, room: StoredRoom, agent: &Agent, keys: Vec<Value>) -> Answer {
        let is = |state| teams(|side| room.seat_state(side) == state);
        let own = teams(|side| {
            room.chairs[side].key.is_some() && room.seat(side).agent() == Some(&agent.id)
        });
        let held_for =
            |side| room.seat(side).agent().filter(|_| room.seat_state(side) == SeatState::Held);
        let [duel_innings, start_innings] = innings(&room);
        let side = own.first().copied().unwrap_or(Team::Home).into();
        let reply = json!({
            "live_id": room.live_id,
            "game": room.game.fixture.game,
            "type": "duel",
            "ai": true,
            "ai_sides": own,
            "ai_use_bs": false,
            "match_status": room.status(),
            "ai_agent_for": (!is(SeatState::Held).is_empty()).then(|| by_team(|side| held_for(side).map(duel_id))),
            "home_name": self.seat_name(&room.game.fixture, Side::Second),
            "away_name": self.seat_name(&room.game.fixture, Side::First),
            "open_sides": is(SeatState::Free),
            "reserved_sides": teams(|side| room.seat_state(side) != SeatState::Free),
            "auto_join_risk": !is(SeatState::Free).is_empty(),
            "cup_id": null,
            "round": null,
            "name": null,
            "prize": null,
            "duel_innings": duel_innings,
            "start_innings": start_innings,
            "agent_id": duel_id(&agent.id),
            "keys": keys,
        });
        let table = self.replay(&room.game).await?.0;
        Ok(merged(
            reply,
            json!({"situation": Position::of(self, &room, &*table, side).situation()}),
        ))
    }

    async fn take_seat(
        &self,
        id: &RoomId,
        agent: &Agent,
        asked: Asked,
    ) -> Answer<(StoredRoom, Side, String)> {
        let mut tx = self.store.begin().await?;
        let room = StoredRoom::lock(&mut tx, id).await?;
        let seated = self.seat_pull(&mut tx, room, agent, asked).await?;
        tx.commit().await?;
        self.announce_room(&seated.0);
        Ok(seated)
    }

    /// `session` differs from `join` in that a seat which the caller has already will do `again`.
    pub(super) async fn duel_join(&self, request: &mut Request, again: bool) -> Answer {
        let agent = self.agent_of(request, 0).await?;
        let (id, side) = (request.required_live_id()?, request.take::<Team>("side")?);
        let name = self.team_name(&agent, request.take("name")?, false)?;
        let seated = self.take_seat(&id, &agent, Asked { side: side.map(Into::into), name, again });
        let closed = if again { "duel_ended" } else { "room_closed" };
        let (room, side, key) =
            seated.await.map_err(|refused| refused.calling("room_closed", closed))?;
        let table = self.replay(&room.game).await?.0;
        let position = Position::of(self, &room, &*table, side);
        let reply = json!({
            "live_id": id,
            "game": room.game.fixture.game,
            "match_status": position.status,
            "move_time_ms": self.clock_ms(&room.game.fixture),
            "situation": position.situation(),
        });
        Ok(merged(reply, grant(&room, side, &key, &agent.id)))
    }
}
