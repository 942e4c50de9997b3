use std::sync::Arc;

use engine::House;
use model::{AgentId, AgentKind, CapField, Code, Language, Numbering, ProgramLimits};
use referee::{Endpoint, Hub, ModelServer, Player, Prompt, Secret, TextSettings, Webhook};
use serde::{Deserialize, Serialize};

use crate::error::refuse;
use crate::keys::Sealed;
use crate::store::{Json, record, sql};
use crate::{Arena, Error, Result};

/// How one version of an agent chooses a move. It is stored as JSON, so its shape is a format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Recipe {
    Random,
    Engine {
        level: u8,
    },
    Offensive,
    Defensive,
    Program {
        language: Language,
        /// Stored in a column of its own, and empty in the roster.
        #[serde(skip)]
        source: String,
    },
    Webhook {
        remote: Remote,
        manner: Manner,
    },
    /// Without a `remote` it uses the operator's model server.
    Prompt {
        remote: Option<Remote>,
        chat: Chat,
        manner: Manner,
    },
    NearHub {
        agent: String,
        manner: Manner,
    },
    /// It chooses for itself, through the Duel API.
    Pull,
    /// All that is left of an agent that the operator deleted.
    Deleted,
}

/// An owner's address and the key that goes with it. An address can hold a key too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Remote {
    pub address: Sealed,
    pub secret: Option<Sealed>,
}

/// How an agent that answers in text is asked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manner {
    pub seconds: u32,
    pub numbering: Numbering,
    pub second_tries: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Chat {
    pub prompt: String,
    pub model: String,
    pub schema: bool,
    pub max_tokens: u32,
    pub cap_field: CapField,
}

impl Manner {
    pub fn usual(kind: AgentKind) -> Manner {
        let TextSettings { numbering, second_tries } =
            if kind == AgentKind::NearHub { Hub::SETTINGS } else { TextSettings::default() };
        Manner { seconds: 60, numbering, second_tries }
    }

    fn settings(self) -> TextSettings {
        TextSettings { numbering: self.numbering, second_tries: self.second_tries }
    }
}

impl Chat {
    pub fn new(prompt: &str, model: &str) -> Chat {
        let (prompt, model) = (prompt.trim().into(), model.into());
        Chat {
            prompt,
            model,
            schema: true,
            max_tokens: Prompt::DEFAULT_MAX_TOKENS,
            cap_field: CapField::Auto,
        }
    }
}

impl Recipe {
    pub fn kind(&self) -> AgentKind {
        match self {
            Recipe::Random
            | Recipe::Engine { .. }
            | Recipe::Offensive
            | Recipe::Defensive
            | Recipe::Deleted => AgentKind::House,
            Recipe::Program { .. } => AgentKind::Program,
            Recipe::Webhook { .. } => AgentKind::Webhook,
            Recipe::Prompt { .. } => AgentKind::Prompt,
            Recipe::NearHub { .. } => AgentKind::NearHub,
            Recipe::Pull => AgentKind::Pull,
        }
    }

    pub fn manner(&self) -> Option<Manner> {
        match self {
            Recipe::Webhook { manner, .. }
            | Recipe::Prompt { manner, .. }
            | Recipe::NearHub { manner, .. } => Some(*manner),
            _ => None,
        }
    }

    pub fn remote(&self) -> Option<&Remote> {
        match self {
            Recipe::Webhook { remote, .. } => Some(remote),
            Recipe::Prompt { remote, .. } => remote.as_ref(),
            _ => None,
        }
    }

    pub fn secret_mut(&mut self) -> Option<&mut Option<Sealed>> {
        match self {
            Recipe::Webhook { remote, .. } | Recipe::Prompt { remote: Some(remote), .. } => {
                Some(&mut remote.secret)
            }
            _ => None,
        }
    }

    pub fn has_secret(&self) -> bool {
        self.remote().is_some_and(|remote| remote.secret.is_some())
    }

    pub fn chat(&self) -> Option<&Chat> {
        match self {
            Recipe::Prompt { chat, .. } => Some(chat),
            _ => None,
        }
    }

    /// The operator's model that it needs.
    pub fn house_model(&self) -> Option<&str> {
        self.chat().filter(|_| self.remote().is_none()).map(|chat| chat.model.as_str())
    }

    /// House players do bounded work and have no clock.
    pub fn move_ms(&self, limits: ProgramLimits) -> Option<u32> {
        self.manner().map(|manner| manner.seconds * 1000).or(self.program().map(|_| limits.time_ms))
    }

    pub fn program(&self) -> Option<(Language, &str)> {
        match self {
            Recipe::Program { language, source } => Some((*language, source)),
            _ => None,
        }
    }

    /// With all its second tries. A hub is called once to run the agent, and once for its messages.
    pub fn calls_a_move(&self) -> u32 {
        let tries = 1 + self.manner().map_or(0, |manner| u32::from(manner.second_tries));
        if self.kind() == AgentKind::NearHub { 2 * tries } else { tries }
    }
}

impl From<House> for Recipe {
    fn from(house: House) -> Recipe {
        match house {
            House::Random => Recipe::Random,
            House::Level(level) => Recipe::Engine { level },
            House::Timed(_) => unreachable!("no arena fields it"),
            House::Offensive => Recipe::Offensive,
            House::Defensive => Recipe::Defensive,
        }
    }
}

record! {
    struct VersionRow { recipe: Json<Recipe>, source: Option<String> }
}

impl Arena {
    pub(crate) async fn recipe(&self, agent: &AgentId, version: u32) -> Result<Recipe> {
        let stored = sql!(
            "SELECT recipe, source FROM versions WHERE agent = $1 AND version = $2",
            agent,
            version
        );
        let missing = || Code::NotFound.because(format!("The agent has no version {version}."));
        let VersionRow { recipe: Json(recipe), source } =
            stored.first(&self.store).await?.ok_or_else(missing)?;
        Ok(match (recipe, source) {
            (Recipe::Program { language, .. }, Some(source)) => {
                Recipe::Program { language, source }
            }
            (recipe, _) => recipe,
        })
    }

    /// Refuses a recipe that this arena cannot play any more.
    pub(crate) fn player(&self, recipe: &Recipe) -> Result<Player> {
        Ok(match recipe {
            Recipe::Random => Player::House(House::Random),
            Recipe::Offensive => Player::House(House::Offensive),
            Recipe::Defensive => Player::House(House::Defensive),
            Recipe::Program { .. } => return Err(Error::internal("a program needs a room")),
            Recipe::Engine { level } => Player::House(House::Level(*level)),
            Recipe::Webhook { remote, manner } => Player::Webhook(Arc::new(Webhook {
                endpoint: self.endpoint(remote)?,
                settings: manner.settings(),
            })),
            Recipe::Prompt { remote, chat, manner } => Player::Prompt(Arc::new(Prompt {
                server: match remote {
                    Some(remote) => ModelServer::own(self.endpoint(remote)?),
                    None => self.outside.model_server.clone(),
                },
                model: chat.model.clone(),
                template: chat.prompt.parse().map_err(Error::internal)?,
                schema: chat.schema,
                max_tokens: chat.max_tokens,
                cap_field: chat.cap_field,
                settings: manner.settings(),
            })),
            Recipe::NearHub { agent, manner } => {
                let Some(endpoint) = self.outside.hub.clone() else {
                    refuse!(Unavailable, "This arena has no NEAR AI hub.")
                };
                Player::Hub(Arc::new(Hub {
                    endpoint,
                    agent: agent.parse().map_err(Error::internal)?,
                    settings: manner.settings(),
                }))
            }
            Recipe::Pull => {
                refuse!(Unavailable, "A pull agent cannot be asked: it fetches its own turns.")
            }
            Recipe::Deleted => refuse!(Unavailable, "The agent was deleted."),
        })
    }

    fn endpoint(&self, remote: &Remote) -> Result<Endpoint> {
        let address = self.keys.unseal(&remote.address)?.parse().map_err(Error::internal)?;
        let secret = remote.secret.as_ref().map(|secret| self.keys.unseal(secret)).transpose()?;
        let secret = Secret::parse(&secret.unwrap_or_default()).map_err(Error::internal)?;
        Ok(Endpoint::new(&self.outside.guarded, address, secret))
    }
}
