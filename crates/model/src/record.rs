use serde_json::Value;

use crate::{BySide, GameKind, Side};

word_enum! {
    pub enum Status {
        Queued,
        Playing,
        Finished,
        /// Stopped by a fault of the arena's own. It counts for nobody.
        Void,
        /// An imported game that stops before its end.
        Unfinished,
    }
}

impl Status {
    pub fn is_live(self) -> bool {
        matches!(self, Status::Queued | Status::Playing)
    }
}

word_enum! {
    /// How a game ended. Any verdict but `ok` is the loser's.
    pub enum Verdict {
        Ok,
        Resigned,
        IllegalMove,
        NoMove,
        TimeLimit,
        MemoryLimit,
        OutputLimit,
        Crashed,
        Unreachable,
        Abandoned,
        /// A cup game reached its time limit, and the score decided.
        Adjudicated,
    }
}

impl Verdict {
    /// Whether something went wrong with the loser, rather than on the board or by its choice.
    pub fn is_fault(self) -> bool {
        !matches!(self, Verdict::Ok | Verdict::Resigned | Verdict::Abandoned | Verdict::Adjudicated)
    }
}

wire! {
    /// A game as the command line prints it and the API returns it.
    pub struct GameRecord {
        pub game: GameKind,
        /// What the moves are replayed from, such as Trap Gomoku's traps or an Othello
        /// pair's `opening`, with which `moves` begins. Left out when empty.
        #[serde(default = "no_options", skip_serializing_if = "is_empty")]
        #[cfg_attr(feature = "openapi", schema(value_type = Object))]
        pub options: Value,
        /// Who moves first: on the arena an agent's id, or `person`.
        pub first: String,
        pub second: String,
        pub status: Status,
        /// Every public action in order, passes included.
        pub moves: Vec<String>,
        /// First's score, then second's. In Othello, the discs on the board.
        #[cfg_attr(feature = "openapi", schema(value_type = Vec<u32>))]
        pub scores: BySide<u32>,
        /// Null in a draw, and until the end.
        pub winner: Option<Side>,
        /// Null until the game is finished.
        pub verdict: Option<Verdict>,
        /// What went wrong, if anything did.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub message: Option<String>,
        /// Only while the game is in play.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub to_move: Option<Side>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub legal_moves: Vec<String>,
    }
}

fn no_options() -> Value {
    Value::Object(Default::default())
}

fn is_empty(options: &Value) -> bool {
    options.is_null() || *options == no_options()
}

impl GameRecord {
    /// How many of the first moves were set for the pair, and chosen by neither player.
    pub fn opening_plies(&self) -> usize {
        self.options["opening"].as_array().map_or(0, Vec::len)
    }

    pub fn player(&self, side: Side) -> &str {
        match side {
            Side::First => &self.first,
            Side::Second => &self.second,
        }
    }
}
