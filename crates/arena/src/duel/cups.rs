//! The cup actions. The protocol knows one cup at a time, so each call first settles which.

use model::{
    Cup, CupId, CupStatus, Format, GameKind, Leg, MatchStatus, Millis, Pool, Side, Tie, Topic,
};
use serde_json::{Map, Value, json};

use super::request::Request;
use super::{Answer, Refusal, Team, masked, merged, refusal};
use crate::agents::{Agent, duel_id};
use crate::cups::{CupRow, StoredCup, round_names};
use crate::{Arena, now};

const SECOND: Millis = 1000;
const HALF_HOUR: Millis = 1800 * SECOND;

/// The cups that a call may mean.
struct Scope {
    id: Option<CupId>,
    games: Vec<GameKind>,
}

impl Scope {
    /// Unless it names a cup or a game, it means baseball and the games that its agent entered.
    fn of(request: &mut Request, agent: &Agent) -> Answer<Scope> {
        let usual = || [vec![GameKind::Baseball], agent.games()].concat();
        Ok(Scope {
            id: request.take("cup_id")?,
            games: request.game()?.map_or_else(usual, |game| vec![game]),
        })
    }

    fn holds(&self, cup: &CupRow) -> bool {
        self.id.as_ref().map_or(self.games.contains(&cup.plan().game), |id| *id == cup.id)
    }
}

/// The cup that a call means, and the next one whose signup is yet to open.
struct Calendar {
    current: Option<StoredCup>,
    next: Option<CupRow>,
    /// Those that take signups, but are not meant.
    others: Vec<Value>,
}

fn suggest(wait: Option<Millis>, why: &str) -> Value {
    json!({"next_poll_ms": wait, "next_check_at": now() + wait.unwrap_or(0), "why": why})
}

fn until(time: Millis) -> Option<Millis> {
    Some((time - now()).clamp(5 * SECOND, 12 * HALF_HOUR))
}

impl Calendar {
    fn idle(&self) -> Value {
        match &self.next {
            Some(next) => suggest(until(next.signup_at), "The next signup opens then."),
            None => suggest(Some(HALF_HOUR), "No further cup is planned."),
        }
    }
}

fn is_out(cup: &Cup, number: u32) -> bool {
    let ties = cup.rounds.iter().flat_map(|round| &round.ties);
    let mut own = ties.filter(|tie| tie.entrants.contains(&Some(number)));
    match cup.plan.format {
        Format::Knockout => own.any(|tie| tie.done && tie.winner != Some(number)),
        Format::RoundRobin => !cup.rounds.is_empty() && own.all(|tie| tie.done),
    }
}

/// A tie's entrants by their sides in one of its games.
fn seated(tie: &Tie, leg: Option<&Leg>) -> model::BySide<Option<u32>> {
    let mut entrants = tie.entrants;
    entrants.rotate_left(leg.is_some_and(|leg| leg.swapped).into());
    model::BySide(entrants)
}

fn name(cup: &Cup, number: Option<u32>) -> Option<&str> {
    Some(&cup.entrant(number?)?.name)
}

fn uid(cup: &Cup, number: u32) -> String {
    let agent = cup.entrant(number).and_then(|entrant| entrant.agent.as_ref());
    masked(&agent.map_or(format!("hu:{number}"), |agent| format!("ai:{agent}")))
}

/// An entrant's ties, each as its latest game. Those that are not done come first.
fn matches(cup: &Cup, number: u32) -> Vec<Value> {
    let mut matches = Vec::new();
    for round in &cup.rounds {
        for (index, tie) in round.ties.iter().enumerate() {
            // Between a tie's games there is no room to go to.
            let leg = tie.legs.last().filter(|leg| tie.done || leg.status != MatchStatus::Ended);
            let sides = seated(tie, leg);
            let Some(side) = sides.find(|&entrant| entrant == Some(number)) else { continue };
            let status = match leg.map(|leg| leg.status) {
                _ if tie.done => "done",
                Some(MatchStatus::Live) => "playing",
                _ => "scheduled",
            };
            matches.push(json!({
                "round": round.name,
                "index": index,
                "live_id": leg.map(|leg| &leg.room),
                "my_side": Team::from(side),
                "opponent": name(cup, sides[!side]),
                "home_name": name(cup, sides[Side::Second]),
                "away_name": name(cup, sides[Side::First]),
                "status": status,
                "won": tie.done.then_some(tie.winner == Some(number)),
            }));
        }
    }
    matches.sort_by_key(|tie| tie["status"] == "done");
    matches
}

fn schedule(calendar: &Calendar, agent: &Agent) -> Value {
    let Some(stored) = &calendar.current else {
        return json!({"status": "no_cup", "suggest": calendar.idle(), "other_cups": calendar.others});
    };
    let (cup, entry) = (stored.public(), stored.entry_of(&agent.id));
    let start = || suggest(until(stored.start_at), "The cup starts then.");
    let standing = match entry.map(|entry| (entry.number, matches(&cup, entry.number))) {
        None if cup.plan.pool == Pool::People || cup.plan.admission == model::Admission::Roster => {
            json!({"status": "external_disabled", "suggest": calendar.idle()})
        }
        None if !stored.takes_signups() => {
            json!({"status": "signup_closed", "suggest": suggest(Some(60 * SECOND), "The cup is under way.")})
        }
        None if stored.is_full() => json!({"status": "cup_full", "suggest": start()}),
        None => json!({
            "status": "open",
            "seats_left": cup.plan.seats - cup.brief.entered,
            "suggest": suggest(Some(60 * SECOND), "Call cup_signup to enter."),
        }),
        Some((_, matches)) if matches.is_empty() => {
            json!({"status": "registered", "suggest": suggest(Some(30 * SECOND), "The draw is to come.")})
        }
        Some((number, matches)) => {
            let next = Some(&matches[0]).filter(|tie| tie["status"] != "done");
            let room = next.map(|tie| &tie["live_id"]).filter(|id| !id.is_null());
            let suggest = match room {
                Some(_) => suggest(None, "Your room is open: join it."),
                None if is_out(&cup, number) => calendar.idle(),
                None => suggest(Some(10 * SECOND), "Your next opponent is still playing."),
            };
            json!({
                "status": "scheduled",
                "live_id": room,
                "my_side": next.map(|tie| &tie["my_side"]),
                "eliminated": is_out(&cup, number),
                "suggest": suggest,
                "matches": matches,
            })
        }
    };
    let edition = cup.brief.edition.unwrap_or(1);
    let over = json!({"status": "no_cup", "eliminated": entry.is_some(), "champion": stored.champion, "live_id": null, "suggest": calendar.idle()});
    let standing = if stored.ended_at.is_some() { merged(standing, over) } else { standing };
    merged(standing, json!({"cup_id": cup.brief.id, "edition": edition, "game": cup.plan.game}))
}

fn tour(stored: &StoredCup, next: Option<&CupRow>) -> Value {
    let (cup, plan) = (stored.public(), stored.plan());
    let entry = |tie: &Tie| {
        let (leg, sides) = (tie.legs.last(), seated(tie, tie.legs.last()));
        json!({
            "live_id": leg.map(|leg| &leg.room),
            "home_name": name(&cup, sides[Side::Second]),
            "away_name": name(&cup, sides[Side::First]),
            "winner_name": name(&cup, tie.winner),
            "winner_uid": tie.winner.map(|number| uid(&cup, number)),
        })
    };
    let drawn = if cup.rounds.is_empty() { plan.seats } else { cup.brief.entered };
    let rounds = round_names(plan.format, drawn as usize);
    let (mut bracket, mut round_start) = (Map::new(), Map::new());
    for (index, round) in rounds.iter().enumerate() {
        let ties = cup.rounds.get(index).into_iter().flat_map(|round| &round.ties);
        bracket.insert(round.clone(), ties.map(entry).collect());
        round_start.insert(round.clone(), json!(stored.round_start(index as u32)));
    }
    let (house, entered): (Vec<_>, Vec<_>) = cup.entrants.iter().partition(|entrant| entrant.house);
    let (agents, people): (Vec<&model::Entrant>, Vec<_>) =
        entered.iter().copied().partition(|entrant| entrant.agent.is_some());
    let about = json!({
        "version": 2,
        "cup_id": stored.id,
        "name": plan.name,
        "edition": stored.edition.unwrap_or(1),
        "game": plan.game,
        "format": plan.format,
        "mode": match plan.pool {
            Pool::Mixed => "mixed",
            Pool::Agents => "eve",
            Pool::People => "pvp",
        },
        "status": if stored.ended_at.is_some() { "ended" } else { "open" },
        "owner_agent_id": null,
        "allow_external_ai": plan.pool != Pool::People && plan.admission != model::Admission::Roster,
        "slots": plan.seats,
        "rounds": rounds,
        "signup_count": entered.len(),
        "settings": {
            "signup_window_min": plan.signup_minutes,
            "innings": plan.innings,
            "match_timeout_min": plan.game_seconds.div_ceil(60),
            "no_show_minutes": plan.no_show_seconds.div_ceil(60),
        },
        "prize": Some(&plan.prize).filter(|prize| !prize.is_empty()),
        "prizes": null,
    });
    let course = json!({
        "created_at": stored.created_at,
        "updated_at": stored.updated_at,
        "ended_at": stored.ended_at,
        "signup_open_at": stored.signup_at,
        "start_at": stored.start_at,
        "schedule": {"signup_at": stored.signup_at, "start_at": stored.start_at},
        "round_start": round_start,
        "ai_roster": house.iter().map(|bot| &bot.name).collect::<Vec<_>>(),
        "signups": people.iter().map(|person| json!({"uid": uid(&cup, person.number), "name": person.name})).collect::<Vec<_>>(),
        "ai_signups": agents.iter().map(|agent| json!({"agent_id": agent.agent.as_ref().map(duel_id), "name": agent.name})).collect::<Vec<_>>(),
        "bracket": bracket,
        "champion": stored.champion,
        "next": next.map(|next| json!({
            "name": next.plan().name,
            "edition": next.edition.unwrap_or(1),
            "signup_open_at": next.signup_at,
            "start_at": next.start_at,
        })),
    });
    merged(about, course)
}

impl Arena {
    /// A cup that the agent is still in comes first, then one that it could enter, then the earliest.
    async fn calendar(&self, scope: &Scope, agent: &Agent) -> Answer<Calendar> {
        let (mut running, mut next, mut others) = (Vec::new(), None, Vec::new());
        for cup in self.open_cups().await? {
            if cup.takes_signups() && !scope.holds(&cup) {
                others.push(
                    json!({"cup_id": cup.id, "name": cup.plan().name, "game": cup.plan().game}),
                );
            }
            let is_entered = cup.plan().roster.contains(&agent.id);
            if cup.status == CupStatus::Signup && !cup.takes_signups() && !is_entered {
                next = next.or(Some(cup).filter(|cup| scope.holds(cup)));
            } else if scope.holds(&cup) || scope.id.is_none() {
                let cup = StoredCup::read(&self.store, &cup.id).await?;
                // Whatever its game, the agent must learn of a cup in which it was entered.
                running.extend(
                    (scope.holds(&cup) || cup.entry_of(&agent.id).is_some()).then_some(cup),
                );
            }
        }
        if let Some(id) = scope.id.as_ref().filter(|_| running.is_empty() && next.is_none()) {
            // A cup that is asked for by name answers when it is over too.
            let named = StoredCup::read(&self.store, id).await;
            running.push(named.map_err(|error| {
                Refusal::from(error).calling("room_not_found", "cup_not_found")
            })?);
        }
        let rank = |cup: &StoredCup| match cup.entry_of(&agent.id) {
            Some(entry) if is_out(&cup.public(), entry.number) => 3,
            Some(_) => u8::from(cup.status != CupStatus::Playing),
            None if cup.takes_signups() && !cup.is_full() && cup.must_admit(true, None).is_ok() => {
                2
            }
            None => 4,
        };
        Ok(Calendar { current: running.into_iter().min_by_key(rank), next, others })
    }

    pub(super) async fn duel_cup_signup(&self, request: &mut Request) -> Answer {
        let agent = self.agent_of(request, 0).await?;
        let (scope, invite) = (Scope::of(request, &agent)?, request.take::<String>("invite")?);
        self.team_name(&agent, request.take("name")?, false)?;
        let Calendar { current, next, others } = self.calendar(&scope, &agent).await?;
        let Some(id) = current.map(|cup| cup.row).or(next).map(|cup| cup.id) else {
            let why =
                "No cup is open in your games. To enter one of `other_cups`, send its `cup_id`.";
            return Err(refusal("cup_not_found", why).with(json!({"other_cups": others})));
        };
        let entered = self.sign_agent_up(&id, &agent, invite.as_deref(), false).await;
        let number = entered
            .map_err(|error| Refusal::from(error).calling("forbidden", "external_ai_disabled"))?;
        let cup = StoredCup::read(&self.store, &id).await?;
        let at =
            cup.entrants.iter().find(|entrant| entrant.number == number).map(|entrant| entrant.at);
        Ok(
            json!({"cup_id": id, "signup": {"agent_id": duel_id(&agent.id), "name": agent.name, "at": at}}),
        )
    }

    pub(super) async fn duel_cup_cancel(&self, request: &mut Request) -> Answer {
        let agent = self.agent_of(request, 0).await?;
        let scope = Scope::of(request, &agent)?;
        let removed = match self.calendar(&scope, &agent).await?.current {
            Some(cup) => self.remove_entrant(&cup.id, Some(&agent.id), None).await?,
            None => false,
        };
        Ok(json!({"removed": removed}))
    }

    pub(super) async fn duel_schedule(&self, request: &mut Request) -> Answer {
        let wait_ms = request.wait_ms()?;
        let agent = self.agent_of(request, wait_ms).await?;
        let scope = Scope::of(request, &agent)?;
        let read = || async { Ok(schedule(&self.calendar(&scope, &agent).await?, &agent)) };
        // An entrant waits for its room, or for the news that it has no more to play.
        let is_news = |reply: &Value| match reply["status"].as_str() {
            Some("registered") => false,
            Some("scheduled") => !reply["live_id"].is_null() || reply["eliminated"] == true,
            _ => true,
        };
        self.long_poll(Topic::Lobby, wait_ms, request.origin, read, is_news).await
    }

    pub(super) async fn duel_tour_info(&self, request: &mut Request) -> Answer {
        let agent = self.agent_of(request, 0).await?;
        let scope = Scope::of(request, &agent)?;
        let calendar = self.calendar(&scope, &agent).await?;
        let suggest = schedule(&calendar, &agent)["suggest"].take();
        let (cup, next) = match calendar {
            Calendar { current: Some(cup), next, .. } => (Some(cup), next),
            Calendar { current: None, mut next, .. } => {
                let past = self.past_cups().await?.into_iter().find(|cup| scope.holds(cup));
                match past.or_else(|| next.take()) {
                    Some(cup) => (Some(StoredCup::read(&self.store, &cup.id).await?), next),
                    None => (None, None),
                }
            }
        };
        let tour = cup.map(|cup| tour(&cup, next.as_ref()));
        Ok(json!({"has_tour": tour.is_some(), "tour": tour, "suggest": suggest}))
    }
}
