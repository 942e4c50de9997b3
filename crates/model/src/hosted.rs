//! Games that are played on the arena, and the calls that start and move them.

use crate::{
    AgentBrief, AgentId, BySide, GameId, GameKind, GameRecord, Millis, ProgramLimits, RoomId, Side,
    Tally,
};

/// Stands in a record's `first` or `second` where no agent plays.
pub const PERSON: &str = "person";

word_enum! {
    pub enum Purpose {
        /// Its pair counts on the ladder until a later one replaces it.
        Ladder,
        Friendly,
        /// Shows that a new agent or version can finish a game.
        Check,
        /// Part of a version test. Both seats may be one agent's.
        Test,
        Cup,
    }
}

wire! {
    #[derive(Default)]
    pub struct Seat {
        /// Null for a person.
        pub agent: Option<AgentId>,
        pub name: String,
        /// The arena asks it for its moves. A person or a pull agent sends them.
        pub asked: bool,
        /// The version of the agent that plays this game.
        pub version: Option<u32>,
        /// The agent's rating now.
        pub rating: Option<i32>,
        /// The time for one move, if the seat is held to one.
        pub move_ms: Option<u32>,
        /// The tokens that its model used, once the game is over.
        pub tokens: u32,
    }

    /// A game record, with what the arena knows besides. Times are Unix milliseconds.
    pub struct HostedGame {
        pub id: GameId,
        #[serde(flatten)]
        pub record: GameRecord,
        pub purpose: Purpose,
        /// Random moves finish the person's side.
        pub autopilot: bool,
        /// What a program may use for one move, if one plays.
        pub limits: Option<ProgramLimits>,
        #[cfg_attr(feature = "openapi", schema(value_type = Vec<Seat>))]
        pub seats: BySide<Seat>,
        #[cfg_attr(feature = "openapi", schema(value_type = i64))]
        pub created_at: Millis,
        #[cfg_attr(feature = "openapi", schema(value_type = Option<i64>))]
        pub finished_at: Option<Millis>,
        /// Where its players meet and chat, if it has a room.
        pub room: Option<RoomId>,
        /// In a game with dice, the face that each move threw, or an empty text.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub throws: Vec<String>,
        /// In a game with dice, the SHA-256 of their seed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub dice_commitment: Option<String>,
        /// That seed, once the game is over.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub dice_seed: Option<String>,
        /// When the person or pull agent to move has lost on time.
        #[cfg_attr(feature = "openapi", schema(value_type = Option<i64>))]
        pub deadline: Option<Millis>,
    }

    /// The history of two agents.
    pub struct Versus {
        pub game: GameKind,
        pub a: AgentBrief,
        pub b: AgentBrief,
        /// All their finished games, as `a` sees them.
        pub tally: Tally,
        /// Up to 15 finished games, the latest first.
        pub games: Vec<HostedGame>,
        /// Give this as `before` for the games before these.
        pub older: Option<GameId>,
        /// Their games that are queued or in play.
        pub live: Vec<GameId>,
        /// What their next pair would be.
        pub next_purpose: Purpose,
    }

    pub struct NewPair {
        #[serde(default)]
        pub game: GameKind,
        /// Moves first in the first game.
        pub a: AgentId,
        pub b: AgentId,
    }

    pub struct Pair {
        pub games: Vec<GameId>,
        pub purpose: Purpose,
        /// False if the two already had a pair under way, which this then is.
        pub created: bool,
    }

    pub struct NewGame {
        #[serde(default)]
        pub game: GameKind,
        pub opponent: AgentId,
        /// The caller's side; `first` unless given.
        #[serde(default)]
        pub side: Option<Side>,
    }

    pub struct SeatGrant {
        pub id: GameId,
        pub side: Side,
        /// The bearer token for this game's moves. It is shown once.
        pub seat_token: String,
        /// The game's room, if it has one.
        pub room: Option<RoomId>,
    }

    pub struct NewMove {
        #[serde(rename = "move")]
        pub action: String,
        /// The number of moves so far, passes included. It makes a repeated call harmless.
        pub ply: u32,
        /// A hidden action to follow at once if it is then legal, such as a pitch style.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub then: Option<String>,
    }
}
