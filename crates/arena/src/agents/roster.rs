//! Every agent, kept in memory: nearly every read needs some of their names.

use std::collections::HashMap;
use std::sync::{Arc, RwLock};

use model::{AgentBrief, AgentId, AgentStatus, Code, GameKind};

use super::Recipe;
use super::search::fold;
use crate::error::refuse;
use crate::store::{Json, record, sql};
use crate::{Arena, Result};

pub(crate) struct Agent {
    pub id: AgentId,
    pub name: String,
    pub description: String,
    pub built_in: bool,
    pub version: u32,
    pub games_at_once: u32,
    pub recipe: Recipe,
    pub entries: Vec<(GameKind, AgentStatus)>,
    pub folded_name: String,
    pub folded_description: String,
}

record! {
    struct EntryRow {
        id: AgentId,
        name: String,
        description: String,
        built_in: bool,
        version: u32,
        games_at_once: u32,
        recipe: Json<Recipe>,
        game: GameKind,
        status: AgentStatus,
    }
}

impl Agent {
    pub fn status(&self, game: GameKind) -> Option<AgentStatus> {
        self.entries.iter().find(|entry| entry.0 == game).map(|entry| entry.1)
    }

    pub fn is_active(&self, game: GameKind) -> bool {
        self.status(game) == Some(AgentStatus::Active)
    }

    /// Refuses, with the reason, an agent that cannot start this game now.
    pub fn must_be_active(&self, game: GameKind) -> Result<()> {
        let name = &self.name;
        match self.status(game) {
            Some(AgentStatus::Active) => Ok(()),
            Some(AgentStatus::Disabled) => refuse!(Unavailable, "{name} is disabled."),
            None => refuse!(Unavailable, "{name} does not play {game}."),
        }
    }
}

#[derive(Default)]
pub(crate) struct Roster {
    agents: RwLock<HashMap<AgentId, Arc<Agent>>>,
}

impl Roster {
    pub fn get(&self, id: &AgentId) -> Result<Arc<Agent>> {
        let agent = self.agents.read().unwrap().get(id).cloned();
        agent.ok_or_else(|| {
            Code::NotFound.because(format!("There is no agent \"{:.40}\".", id.0)).into()
        })
    }

    /// In no particular order.
    pub fn select(&self, wanted: impl Fn(&Agent) -> bool) -> Vec<Arc<Agent>> {
        self.agents.read().unwrap().values().filter(|agent| wanted(agent)).cloned().collect()
    }
}

impl Arena {
    pub(crate) async fn load_roster(&self) -> Result<()> {
        let rows = sql!(
            "SELECT id, name, description, built_in, agents.version, games_at_once, recipe, game, status
             FROM agents
             JOIN versions ON versions.agent = id AND versions.version = agents.version
             JOIN entries ON entries.agent = id"
        );
        let mut agents: HashMap<AgentId, Agent> = HashMap::new();
        for row in rows.all::<EntryRow>(&self.store).await? {
            let agent = agents.entry(row.id.clone()).or_insert_with(|| Agent {
                folded_name: fold(&row.name),
                folded_description: fold(&row.description),
                id: row.id,
                name: row.name,
                description: row.description,
                built_in: row.built_in,
                version: row.version,
                games_at_once: row.games_at_once,
                recipe: row.recipe.0,
                entries: Vec::new(),
            });
            agent.entries.push((row.game, row.status));
            agent.entries.sort_by_key(|entry| entry.0 as usize);
        }
        let loaded = agents.into_iter().map(|(id, agent)| (id, Arc::new(agent)));
        self.roster.agents.write().unwrap().extend(loaded);
        Ok(())
    }

    pub(crate) fn brief(&self, agent: &Agent, game: GameKind) -> AgentBrief {
        AgentBrief {
            id: agent.id.clone(),
            name: agent.name.clone(),
            description: agent.description.clone(),
            kind: agent.recipe.kind(),
            status: agent.status(game).unwrap_or(AgentStatus::Disabled),
            rating: self.ladders.get(game).rating(&agent.id),
        }
    }
}
