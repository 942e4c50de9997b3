//! Entering an agent and looking after it.

use crate::{AgentId, AgentKind, CapField, Exchange, GameKind, Language, Millis, Numbering, Side};

wire! {
    /// An agent's settings. A field that is left out gets its default in a new agent, and stays as
    /// it is in an edit.
    #[derive(Default)]
    #[serde(default)]
    pub struct Draft {
        pub name: Option<String>,
        pub description: Option<String>,
        /// At least 10 characters. A new agent without one is given one.
        pub pin: Option<String>,
        /// `["othello"]` unless given.
        pub games: Option<Vec<GameKind>>,
        /// Receives the agent's donations. An empty text removes it.
        pub near_account: Option<String>,
        /// Lets everyone read its prompt or source, and its replies and logs.
        pub public: Option<bool>,
        pub disabled: Option<bool>,
        pub games_at_once: Option<u32>,
        /// Calls that the arena may make to it in a UTC day. Only a webhook may have 0, for no limit.
        pub calls_a_day: Option<u32>,

        /// In an edit, the version from which the fields below come when they are left out.
        pub from_version: Option<u32>,
        pub kind: Option<AgentKind>,
        /// A webhook's address, a hub agent's address, or a prompt's own model server. An empty
        /// text gives a prompt the operator's server.
        pub url: Option<String>,
        /// The bearer secret or API key for `url`. It is dropped when `url` changes.
        pub secret: Option<String>,
        /// The time for one move, from 1 to 600.
        pub seconds: Option<u32>,
        pub numbering: Option<Numbering>,
        pub second_tries: Option<u32>,
        pub prompt: Option<String>,
        pub model: Option<String>,
        /// Whether the model server is asked to allow only legal moves.
        pub schema: Option<bool>,
        pub max_tokens: Option<u32>,
        pub cap_field: Option<CapField>,
        pub language: Option<Language>,
        /// A `choose_move` function or a whole program, of at most 256 KB.
        pub source: Option<String>,
    }

    pub struct Pin {
        pub pin: String,
    }

    pub struct Login {
        pub id: AgentId,
        pub name: String,
        /// The owner's bearer token for this agent.
        pub token: String,
        /// Only when the arena made the PIN up. It is shown once.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub pin: Option<String>,
        /// A new pull agent's credentials.
        #[serde(flatten)]
        pub credentials: Option<Credentials>,
    }

    /// With these a pull agent calls the Duel API.
    pub struct Credentials {
        pub agent_id: String,
        /// It is shown once.
        pub key: String,
    }

    /// An agent as its owner sees it.
    pub struct Setup {
        /// Its newest version, without the PIN, the address and the secret.
        pub settings: Draft,
        /// The address, without any password or query.
        pub address: Option<String>,
        pub has_secret: bool,
        /// Why this version's source does not compile.
        pub compiler_errors: Option<String>,
        /// Made today, and set aside for games under way.
        pub calls_today: u32,
        /// The newest first.
        pub versions: Vec<Version>,
    }

    pub struct Version {
        pub version: u32,
        #[cfg_attr(feature = "openapi", schema(value_type = i64))]
        pub created_at: Millis,
        pub playing: bool,
    }

    /// What this arena offers an author.
    pub struct Offer {
        pub games: Vec<GameOffer>,
        /// The operator's models.
        pub models: Vec<String>,
        /// Whether the operator has set up a NEAR AI hub.
        pub hub: bool,
        /// Each placeholder of a prompt, and what it means.
        pub placeholders: Vec<(String, String)>,
        /// A fresh PIN that nobody else has seen.
        pub pin: String,
        pub calls_a_day: u32,
    }

    pub struct GameOffer {
        pub game: GameKind,
        /// The prompt that an agent has unless its owner writes another.
        pub prompt: String,
        /// About how many calls an agent's check and placement take.
        pub placement_calls: u32,
    }

    pub struct Preview {
        /// What the model would be sent for the first move.
        pub text: String,
    }

    /// What came of asking an agent for one move.
    pub struct MoveNote {
        pub side: Side,
        /// Null if the agent gave no legal move.
        #[serde(rename = "move")]
        pub action: Option<String>,
        /// Null where no agent was asked.
        pub ms: Option<f32>,
        pub memory_kb: Option<u32>,
        pub tokens: u32,
        pub second_tries: u32,
        /// One for each try. Null unless the caller may read them; empty once they are dropped.
        pub exchanges: Option<Vec<Exchange>>,
        /// More on a fault, for the owner alone.
        pub detail: Option<String>,
    }

    pub struct Ruling {
        pub action: Measure,
    }

    pub struct Ruled {
        pub message: String,
        /// The new PIN, after `reset_pin`.
        pub pin: Option<String>,
    }
}

word_enum! {
    /// What the operator can do to an agent.
    pub enum Measure {
        Disable,
        Enable,
        Delete,
        ResetPin,
        /// Lets a pull agent's key work, on an arena that asks for approval.
        Approve,
        /// Lets a pull agent close rooms.
        GrantAdmin,
        RevokeAdmin,
    }
}
