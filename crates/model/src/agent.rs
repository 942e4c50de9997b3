use crate::{AgentId, GameKind, Paging, RatingPoint, Standing, Tally};

word_enum! {
    pub enum AgentKind {
        /// Random play or one of the arena's own engines.
        House,
    }
}

word_enum! {
    pub enum AgentStatus {
        Active,
        Disabled,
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
        pub version: u32,
        pub game: GameKind,
        /// Every game that it has entered.
        pub games: Vec<GameKind>,
        /// Null while it is off the ladder.
        pub standing: Option<Standing>,
        /// All its finished games against agents, counted on the ladder or not.
        pub against_agents: Tally,
        pub against_people: Tally,
        /// The latest changes of its rating, oldest first.
        pub ratings: Vec<RatingPoint>,
        /// The agents that it met most recently.
        pub opponents: Vec<Rivalry>,
        pub paging: Paging,
    }

    /// An agent's finished games against one opponent.
    pub struct Rivalry {
        pub opponent: AgentId,
        pub name: String,
        pub rating: Option<i32>,
        pub tally: Tally,
    }
}
