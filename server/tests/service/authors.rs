//! Agents for tests to enter, and the mocks that they call.

use reqwest::Method;
use serde_json::{Value, json};

use crate::mock::{self, Mock};
use crate::site::{Reply, Site, send, text};

/// Lets owners use the tests' mocks.
pub const LOOPBACK: &str = "--allow-agent-host=127.0.0.1";
pub const PIN: &str = "correct horse";

pub struct Owned {
    pub id: String,
    pub path: String,
    pub token: String,
}

impl Site {
    pub async fn enter(&self, name: &str, mut draft: Value) -> Owned {
        (draft["name"], draft["pin"]) = (json!(name), json!(PIN));
        let login = self.post("/agents", draft).await.ok();
        let id = text(&login["id"]).to_owned();
        Owned { path: format!("/agents/{id}"), id, token: text(&login["token"]).into() }
    }

    /// A webhook that plays the first legal move, through its check.
    pub async fn active_webhook(&self, name: &str) -> (Owned, Mock) {
        let mock = Mock::new(mock::webhook).await;
        let agent = self.enter(name, json!({"kind": "webhook", "url": mock.url})).await;
        agent.pass_check(self).await;
        (agent, mock)
    }

    pub async fn get_as(&self, token: &str, path: &str) -> Reply {
        send(self.request(Method::GET, path).bearer_auth(token)).await
    }
}

impl Owned {
    /// Has the agent move first against random moves, and gives the finished game.
    pub async fn check(&self, site: &Site) -> Value {
        let seat = site.sit(&self.id, "second").await;
        let game =
            site.post_as(&seat.token, &format!("{}/autopilot", seat.path), json!({})).await.ok();
        site.over(&game["id"]).await
    }

    pub async fn pass_check(&self, site: &Site) -> Value {
        let game = self.check(site).await;
        assert_eq!(game["verdict"], "ok", "{game}");
        site.until(&self.path, |card| card["status"] == "active").await;
        game
    }

    pub async fn edit(&self, site: &Site, change: Value) -> Reply {
        send(site.request(Method::PATCH, &self.path).bearer_auth(&self.token).json(&change)).await
    }

    pub async fn setup(&self, site: &Site) -> Value {
        site.get_as(&self.token, &format!("{}/setup", self.path)).await.ok()
    }
}
