use crate::{
    AgentId, DiscsLost, GameId, GameKind, Language, Paging, RatingPoint, Standing, Support, Tally,
    Verdict,
};

word_enum! {
    pub enum AgentKind {
        /// Random play or one of the arena's own engines.
        House,
        Prompt,
        Webhook,
        NearHub,
        /// Source code, which runs on the arena's own machine.
        Program,
        /// A client of the Duel API, which fetches its own turns.
        Pull,
    }
}

word_enum! {
    pub enum AgentStatus {
        /// It has yet to finish a check game without a fault.
        Pending,
        Active,
        /// The operator's model that it needs is not there now, or a pull agent is not connected.
        Offline,
        Disabled,
    }
}

word_enum! {
    pub enum CheckState {
        Compiling,
        /// Its owner can read the compiler's errors.
        CompileError,
        Running,
        Passed,
        Failed,
        /// It ended early through no fault of the agent's.
        CutShort,
    }
}

wire! {
    /// An agent as lists show it, with its status and rating in one game.
    pub struct AgentBrief {
        pub id: AgentId,
        pub name: String,
        pub description: String,
        pub kind: AgentKind,
        pub status: AgentStatus,
        pub rating: Option<i32>,
    }

    pub struct AgentList {
        /// The best matches first.
        pub agents: Vec<AgentBrief>,
        pub paging: Paging,
    }

    /// An agent and its record in one game.
    pub struct Card {
        #[serde(flatten)]
        pub agent: AgentBrief,
        pub built_in: bool,
        pub public: bool,
        /// The version that plays.
        pub version: u32,
        /// A later version plays once it has passed its checks.
        pub newest_version: u32,
        /// It has passed a check in some game, so its further checks are against Random.
        pub vetted: bool,
        pub check: Option<Check>,
        /// Why it cannot play, and what would help.
        pub hindrance: Option<Hindrance>,
        /// The time for one move, if it is held to one.
        pub move_ms: Option<u32>,
        /// The model of a prompt agent that is public or uses one of the operator's.
        pub model: Option<String>,
        pub language: Option<Language>,
        /// The prompt of a public agent.
        pub prompt: Option<String>,
        pub support: Support,
        /// The cups that it has won, the latest first.
        pub titles: Vec<crate::Title>,
        pub faults: Vec<FaultCount>,
        /// The moves that it was asked for, and how often it had to be asked again.
        pub answers: u32,
        pub second_tries: u32,
        pub game: GameKind,
        /// Every game that it has entered.
        pub games: Vec<GameKind>,
        /// Null while it is off the ladder.
        pub standing: Option<Standing>,
        /// All its finished games against agents, counted on the ladder or not.
        pub against_agents: Tally,
        pub against_people: Tally,
        /// In Othello, once a game of the playing version has been reviewed.
        pub discs_lost: Option<DiscsLost>,
        /// The latest changes of its rating, oldest first.
        pub ratings: Vec<RatingPoint>,
        /// The agents that it met most recently.
        pub opponents: Vec<Rivalry>,
        pub paging: Paging,
    }

    /// The latest game that was to show that an agent can play without a fault.
    pub struct Check {
        /// Null until the version has compiled.
        pub game: Option<GameId>,
        pub version: u32,
        pub state: CheckState,
        pub verdict: Option<Verdict>,
        pub message: Option<String>,
    }

    pub struct Hindrance {
        pub message: String,
        /// For the operator to run.
        pub command: Option<String>,
    }

    pub struct FaultCount {
        pub verdict: Verdict,
        pub games: u32,
        pub latest: GameId,
    }

    /// An agent's finished games against one opponent.
    pub struct Rivalry {
        pub opponent: AgentId,
        pub name: String,
        pub rating: Option<i32>,
        pub tally: Tally,
    }
}
