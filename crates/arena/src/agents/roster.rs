//! Every agent, kept in memory: nearly every read needs some of their names.

use std::collections::HashMap;
use std::sync::{Arc, RwLock};

use model::{AgentBrief, AgentId, AgentStatus, Code, GameKind, Hindrance, Topic};

use super::{Recipe, Role, fold};
use crate::error::refuse;
use crate::store::{FromRow, Json, Row, record, sql};
use crate::{Arena, Result};

record! {
    /// What the `agents` table holds.
    pub(crate) struct Profile {
        id: AgentId,
        name: String,
        description: String,
        built_in: bool,
        is_public: bool,
        near_account: Option<String>,
        version: u32,
        newest: u32,
        games_at_once: u32,
        calls_a_day: Option<u32>,
        disabled: bool,
        barred: bool,
        edits: i64,
        role: Option<Role>,
        titles: u32,
        version_is_public: bool,
    }
}

record! {
    struct EntryRow { recipe: Json<Recipe>, game: GameKind, status: AgentStatus, check_passed: bool }
}

struct Joined(Profile, EntryRow);

impl FromRow for Joined {
    fn from_row(row: &Row) -> Result<Joined> {
        Ok(Joined(Profile::from_row(row)?, EntryRow::from_row(row)?))
    }
}

pub(crate) struct Agent {
    profile: Profile,
    /// Of the version that plays.
    pub recipe: Recipe,
    /// Never empty. A game that the owner has left is `Disabled`, and comes last.
    pub entries: Vec<(GameKind, AgentStatus)>,
    has_passed: bool,
    pub folded_name: String,
    pub folded_description: String,
}

impl std::ops::Deref for Agent {
    type Target = Profile;

    fn deref(&self) -> &Profile {
        &self.profile
    }
}

impl Agent {
    /// Whether or not its model is there now.
    pub fn status(&self, game: GameKind) -> Option<AgentStatus> {
        let entered = self.entries.iter().find(|entry| entry.0 == game)?.1;
        Some(match entered {
            _ if self.disabled || self.barred => AgentStatus::Disabled,
            AgentStatus::Active if self.role == Some(Role::Applicant) => AgentStatus::Pending,
            entered => entered,
        })
    }

    pub fn pulls(&self) -> bool {
        self.recipe == Recipe::Pull
    }

    pub fn is_admin(&self) -> bool {
        self.role == Some(Role::Admin)
    }

    pub fn is_active(&self, game: GameKind) -> bool {
        self.status(game) == Some(AgentStatus::Active)
    }

    pub fn games(&self) -> Vec<GameKind> {
        self.entries
            .iter()
            .filter(|entry| entry.1 != AgentStatus::Disabled)
            .map(|entry| entry.0)
            .collect()
    }

    /// Whether Random does its checking: it is a program, or has passed a check in some game.
    pub fn is_vetted(&self) -> bool {
        self.recipe.program().is_some() || self.has_passed
    }

    /// Whether anyone may read how the version that plays works.
    pub fn is_open(&self) -> bool {
        self.is_public && self.version_is_public
    }

    pub fn is_deleted(&self) -> bool {
        matches!(self.recipe, Recipe::Deleted)
    }
}

#[derive(Default)]
pub(crate) struct Roster {
    agents: RwLock<HashMap<AgentId, Arc<Agent>>>,
    /// Keeps an older reading from overwriting a newer one.
    loading: tokio::sync::Mutex<()>,
}

impl Roster {
    pub fn get(&self, id: &AgentId) -> Result<Arc<Agent>> {
        self.ever(id).and_then(|agent| {
            if agent.is_deleted() {
                refuse!(NotFound, "This agent was deleted.")
            } else {
                Ok(agent)
            }
        })
    }

    /// Also finds a deleted agent, whose games remain.
    pub fn ever(&self, id: &AgentId) -> Result<Arc<Agent>> {
        let agent = self.agents.read().unwrap().get(id).cloned();
        agent.ok_or_else(|| {
            Code::NotFound.because(format!("There is no agent \"{:.40}\".", id.0)).into()
        })
    }

    /// In no particular order.
    pub fn select(&self, wanted: impl Fn(&Agent) -> bool) -> Vec<Arc<Agent>> {
        let agents = self.agents.read().unwrap();
        agents.values().filter(|agent| !agent.is_deleted() && wanted(agent)).cloned().collect()
    }
}

macro_rules! agents_where {
    ($condition:literal) => {
        concat!(
            "SELECT agents.*, versions.is_public AS version_is_public, recipe, game, status,
                 check_passed
             FROM agents
             JOIN versions ON versions.agent = id AND versions.version = agents.version
             JOIN entries ON entries.agent = id WHERE ",
            $condition
        )
    };
}

impl Arena {
    /// Reads one agent afresh, or all of them.
    pub(crate) async fn load_roster(&self, only: Option<&AgentId>) -> Result<()> {
        let _loading = self.roster.loading.lock().await;
        let rows = only
            .map_or_else(|| sql!(agents_where!("TRUE")), |id| sql!(agents_where!("id = $1"), id));
        let mut agents: HashMap<AgentId, Agent> = HashMap::new();
        for Joined(profile, entry) in rows.all(&self.store).await? {
            let agent = agents.entry(profile.id.clone()).or_insert_with(|| Agent {
                folded_name: fold(&profile.name),
                folded_description: fold(&profile.description),
                profile,
                recipe: entry.recipe.0,
                entries: Vec::new(),
                has_passed: false,
            });
            agent.has_passed |= entry.check_passed || entry.status == AgentStatus::Active;
            agent.entries.push((entry.game, entry.status));
            agent
                .entries
                .sort_by_key(|&(game, status)| (status == AgentStatus::Disabled, game as usize));
        }
        let loaded = agents.into_iter().map(|(id, agent)| (id, Arc::new(agent)));
        self.roster.agents.write().unwrap().extend(loaded);
        Ok(())
    }

    /// Lets everything that depends on an agent catch up with a stored change, on every node.
    pub(crate) async fn agent_changed(&self, id: &AgentId) -> Result<()> {
        tokio::join!(self.take_up_agent(id), self.tell_of_agent(id)).0
    }

    /// This node's part of [`Arena::agent_changed`].
    pub(crate) async fn take_up_agent(&self, id: &AgentId) -> Result<()> {
        self.load_roster(Some(id)).await?;
        for &(game, _) in &self.roster.ever(id)?.entries {
            self.live.touch_here(&Topic::Agent(game, id.clone()));
            self.ladders.refit_here(game);
        }
        self.ladders.to_place.notify_one();
        Ok(())
    }

    /// What of the operator's a recipe needs and cannot have now.
    pub(crate) fn lack(&self, recipe: &Recipe) -> Option<Hindrance> {
        self.lack_here(recipe).filter(|_| !self.is_played_elsewhere(recipe))
    }

    pub(crate) fn lack_here(&self, recipe: &Recipe) -> Option<Hindrance> {
        match recipe {
            Recipe::NearHub { .. } if self.outside.hub.is_none() => {
                Some(Hindrance { message: "This arena has no NEAR AI hub.".into(), command: None })
            }
            Recipe::Program { language, .. } => {
                Some(Hindrance { message: self.programs.lack_of(*language)?, command: None })
            }
            _ => self.outside.lack_of(recipe.house_model()?),
        }
    }

    /// What keeps an agent that is not disabled from playing now.
    pub(crate) fn hindrance(&self, agent: &Agent) -> Option<Hindrance> {
        let message = match agent.role {
            Some(_) if agent.disabled => return None,
            Some(Role::Applicant) => "Its key works once the arena's operator has approved it.",
            Some(_) if !self.is_online(&agent.id) => {
                "It is not connected. It can be challenged while it calls the Duel API."
            }
            _ => return self.lack(&agent.recipe),
        };
        Some(Hindrance { message: message.into(), command: None })
    }

    pub(crate) fn status(&self, agent: &Agent, game: GameKind) -> AgentStatus {
        match agent.status(game) {
            None | Some(AgentStatus::Disabled) => AgentStatus::Disabled,
            Some(AgentStatus::Pending) if agent.pulls() => AgentStatus::Pending,
            Some(_) if self.hindrance(agent).is_some() => AgentStatus::Offline,
            Some(status) => status,
        }
    }

    /// Refuses, with the reason, an agent that cannot start this game now. A new one can play only
    /// people.
    pub(crate) fn must_be_ready(
        &self,
        agent: &Agent,
        game: GameKind,
        against_person: bool,
    ) -> Result<()> {
        let name = &agent.name;
        match self.status(agent, game) {
            AgentStatus::Active => Ok(()),
            AgentStatus::Pending if agent.pulls() => {
                refuse!(Unavailable, "{name} awaits the operator's approval.")
            }
            AgentStatus::Pending if against_person && !agent.is_vetted() => Ok(()),
            AgentStatus::Pending => refuse!(
                Unavailable,
                "{name} is pending: it meets agents once it has finished a check game without a \
                 fault."
            ),
            AgentStatus::Offline => refuse!(Unavailable, "{name} is offline. Its card says why."),
            AgentStatus::Disabled if agent.games().contains(&game) => {
                refuse!(Unavailable, "{name} is disabled.")
            }
            AgentStatus::Disabled => refuse!(Unavailable, "{name} does not play {game}."),
        }
    }

    pub(crate) fn brief(&self, agent: &Agent, game: GameKind) -> AgentBrief {
        AgentBrief {
            id: agent.id.clone(),
            name: agent.name.clone(),
            description: super::built_in::description(agent, game)
                .unwrap_or(&agent.description)
                .into(),
            kind: agent.recipe.kind(),
            status: self.status(agent, game),
            rating: self.ladders.get(game).rating(&agent.id),
        }
    }
}
