//! The Duel API: Rollin' Ace's wire protocol, spoken over the arena's own rooms and cups.

mod act;
mod baseball;
mod cups;
mod entry;
mod lobby;
mod request;
mod session;

use model::{Code, Side};
use serde_json::{Value, json};

pub(crate) use baseball::last_play;
pub use request::DuelHeaders;
use request::Request;

use crate::{Arena, Error, Origin, now};

const ACTIONS: [&str; 15] = [
    "session",
    "create",
    "join",
    "list",
    "cup_signup",
    "cup_cancel",
    "cup_my_schedule",
    "tour_info",
    "state",
    "act",
    "chat",
    "log",
    "heartbeat",
    "leave",
    "close",
];

/// A JSON object, and the HTTP status to send it with.
pub struct DuelReply {
    pub status: u16,
    pub body: Value,
}

#[derive(Clone)]
struct Refusal {
    reason: &'static str,
    message: String,
    extras: Value,
}

type Answer<T = Value> = Result<T, Refusal>;

fn refusal(reason: &'static str, message: impl Into<String>) -> Refusal {
    Refusal { reason, message: message.into(), extras: json!({}) }
}

impl Refusal {
    fn with(mut self, extras: Value) -> Refusal {
        self.extras = merged(self.extras, extras);
        self
    }

    /// Renames a reason that the protocol has its own word for in one action.
    fn calling(self, ours: &str, theirs: &'static str) -> Refusal {
        Refusal { reason: if self.reason == ours { theirs } else { self.reason }, ..self }
    }
}

impl From<model::Problem> for Refusal {
    fn from(problem: model::Problem) -> Refusal {
        let reason = match (problem.error, problem.field.as_deref()) {
            (Code::NotFound, _) => "room_not_found",
            (Code::BadRequest, Some("innings")) => "bad_innings",
            (code, _) => code.into(),
        };
        let named = problem.field.filter(|field| !problem.message.contains(&**field));
        refusal(reason, named.map_or(String::new(), |field| field + ": ") + &problem.message)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        error.into_problem().into()
    }
}

/// Two objects as one.
fn merged(mut base: Value, more: Value) -> Value {
    if let (Some(base), Value::Object(more)) = (base.as_object_mut(), more) {
        base.extend(more);
    }
    base
}

/// A side as the protocol names it. Away moves first in every game.
#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
enum Team {
    Away,
    Home,
}

impl From<Side> for Team {
    fn from(side: Side) -> Team {
        [Team::Away, Team::Home][side as usize]
    }
}

impl From<Team> for Side {
    fn from(team: Team) -> Side {
        Side::BOTH[team as usize]
    }
}

/// The sides that are `wanted`, home first.
fn teams(wanted: impl Fn(Side) -> bool) -> Vec<Team> {
    [Team::Home, Team::Away].into_iter().filter(|&team| wanted(team.into())).collect()
}

fn by_team<T: serde::Serialize>(value: impl Fn(Side) -> T) -> Value {
    json!({"home": value(Side::Second), "away": value(Side::First)})
}

fn masked(uid: &str) -> String {
    format!("{uid:.4}****")
}

impl DuelReply {
    fn of(answer: Answer) -> DuelReply {
        let (status, body) = match answer {
            Ok(body) => (200, merged(body, json!({"ok": true}))),
            Err(Refusal { reason, message, extras }) => {
                let status = match reason {
                    "unauthorized" => 401,
                    "session_mismatch" => 403,
                    "internal" => 500,
                    _ => 200,
                };
                (status, merged(extras, json!({"ok": false, "reason": reason, "message": message})))
            }
        };
        DuelReply { status, body: merged(body, json!({"server_time": now()})) }
    }

    /// For a request that never got as far as being read.
    pub fn bad_request(message: &str) -> DuelReply {
        DuelReply::of(Err(refusal("bad_request", message)))
    }
}

impl Arena {
    /// Answers one call of the Duel API.
    pub async fn duel(&self, body: &[u8], headers: DuelHeaders, origin: Origin) -> DuelReply {
        let answer = async {
            let mut request = Request::read(body, headers, origin)?;
            let reply = self.dispatch_duel(&mut request).await?;
            Ok(merged(reply, json!({"warnings": request.unused()})))
        };
        DuelReply::of(answer.await)
    }

    async fn dispatch_duel(&self, request: &mut Request) -> Answer {
        let action = request.take::<String>("action")?.unwrap_or_default();
        match action.as_str() {
            "state" => self.duel_state(request).await,
            "act" => self.duel_act(request).await,
            "chat" => self.duel_chat(request).await,
            "log" => self.duel_log(request).await,
            "heartbeat" => Ok(self.session(request).await?.echo()),
            "leave" => self.duel_leave(request).await,
            // Boxed, so that the calls of every move do not carry these large futures around.
            "create" => Box::pin(self.duel_create(request)).await,
            "join" => Box::pin(self.duel_join(request, false)).await,
            "session" => Box::pin(self.duel_join(request, true)).await,
            "list" => Box::pin(self.duel_list(request)).await,
            "close" => Box::pin(self.duel_close(request)).await,
            "cup_signup" => Box::pin(self.duel_cup_signup(request)).await,
            "cup_cancel" => Box::pin(self.duel_cup_cancel(request)).await,
            "cup_my_schedule" => Box::pin(self.duel_schedule(request)).await,
            "tour_info" => Box::pin(self.duel_tour_info(request)).await,
            _ => Err(refusal("unknown_action", "Send one of the supported actions as `action`.")
                .with(json!({"supported": ACTIONS}))),
        }
    }
}
