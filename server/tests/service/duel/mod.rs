//! The Duel API, rooms and cups, and a client for them.

mod baseball;
mod calls;
mod cups;
mod news;
#[cfg(target_os = "linux")]
mod nodes;
mod pairs;
mod rooms;

use serde_json::{Value, json};

use crate::site::{Database, Reply, Site, list, send, text};

pub async fn start(database: Database, flags: &[&str]) -> Site {
    Site::start(database, &[&["--games=othello,baseball,tictactoe"], flags].concat()).await
}

pub async fn ai(site: &Site, body: &Value) -> Reply {
    send(site.client.post(format!("{}/api/ai", site.address)).json(body)).await
}

pub fn operator(site: &Site) -> String {
    std::fs::read_to_string(site.data.path().join("operator.token")).unwrap().trim().into()
}

#[track_caller]
pub fn granted(reply: Value) -> Value {
    assert_eq!(reply["ok"], true, "{reply}");
    reply
}

/// A refusal's reason, and its detail after a slash.
#[track_caller]
pub fn reason(reply: &Value) -> String {
    assert!(reply["ok"] == false && text(&reply["message"]).len() > 10, "{reply}");
    let detail = reply["reason_detail"].as_str().map(|detail| format!("/{detail}"));
    format!("{}{}", text(&reply["reason"]), detail.unwrap_or_default())
}

/// An agent's credentials, or a session key.
#[derive(Clone)]
pub struct Caller(pub Value);

impl Caller {
    pub async fn register(site: &Site, name: &str) -> Caller {
        Caller(site.post("/agents", json!({"kind": "pull", "name": name})).await.ok())
    }

    /// `count` agents, named by letters.
    pub async fn crowd(site: &Site, count: u8) -> Vec<Caller> {
        let mut crowd = Vec::new();
        for letter in (b'a'..b'a' + count).map(char::from) {
            crowd.push(Caller::register(site, &format!("Crowd{letter}")).await);
        }
        crowd
    }

    pub async fn send(&self, site: &Site, action: &str, mut body: Value) -> Reply {
        body["action"] = action.into();
        (body["agent_id"], body["key"]) = (self.0["agent_id"].clone(), self.0["key"].clone());
        ai(site, &body).await
    }

    /// A call that is answered with the status 200, be it a refusal.
    pub async fn call(&self, site: &Site, action: &str, body: Value) -> Value {
        self.send(site, action, body).await.ok()
    }

    pub async fn state(&self, site: &Site) -> Value {
        granted(self.call(site, "state", json!({})).await)
    }

    pub async fn act(&self, site: &Site, op: &str) -> Value {
        self.call(site, "act", json!({"op": op})).await
    }

    /// Opens a room, and gives its id and its keys, home first.
    pub async fn create(&self, site: &Site, body: Value) -> (Value, Vec<Caller>) {
        let room = granted(self.call(site, "create", body).await);
        (room["live_id"].clone(), list(&room["keys"]).iter().cloned().map(Caller).collect())
    }

    pub async fn join(&self, site: &Site, room: &Value) -> Caller {
        Caller(granted(self.call(site, "join", json!({"live_id": room})).await))
    }

    /// Always takes the first offer, and gives the last state.
    pub async fn play_out(&self, site: &Site) -> Value {
        loop {
            let state = granted(self.call(site, "state", json!({"wait_ms": 30_000})).await);
            if state["match_status"] == "ended" {
                return state;
            } else if state["my_turn"] == true {
                let (op, action) =
                    (&state["allowed_actions"][0], &state["situation"]["turns_list"][0]);
                let act = json!({"op": op, "move": action, "expect_version": state["version"]});
                granted(self.call(site, "act", act).await);
            }
        }
    }
}
