use engine::House;
use model::{AgentId, AgentKind};
use referee::Player;
use serde::{Deserialize, Serialize};

use crate::store::{Json, sql};
use crate::{Arena, Result};

/// How one version of an agent chooses a move. It is stored as JSON, so its shape is a format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Recipe {
    Random,
    Engine { level: u8 },
}

impl Recipe {
    pub fn kind(&self) -> AgentKind {
        AgentKind::House
    }

    /// House players do bounded work and have no clock.
    pub fn move_ms(&self) -> Option<u32> {
        None
    }
}

impl Arena {
    pub(crate) async fn player(&self, agent: &AgentId, version: u32) -> Result<Player> {
        let stored =
            sql!("SELECT recipe FROM versions WHERE agent = $1 AND version = $2", agent, version);
        Ok(match stored.one::<Json<Recipe>>(&self.store).await?.0 {
            Recipe::Random => Player::House(House::Random),
            Recipe::Engine { level } => Player::House(House::Level(level)),
        })
    }
}
