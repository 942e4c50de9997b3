//! "Is it better?": pairs of games off the ladder, until a sequential test decides.

use crate::{AgentId, Evidence, GameId, GameKind, Millis, Paging, RunState, Tally};

wire! {
    /// With every field left out, the newest version meets the one before it.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct NewVersionTest {
        /// The agent's first game unless given.
        pub game: Option<GameKind>,
        pub version: Option<u32>,
        /// Another agent, whose playing version is met.
        pub opponent: Option<AgentId>,
        /// Without an `opponent`: the agent's own version to meet.
        pub opponent_version: Option<u32>,
        /// From 1 to 1000; 300 unless given.
        pub max_pairs: Option<u32>,
        /// The gain in Elo that the test must notice, from 1 to 200; 50 unless given.
        pub margin: Option<u32>,
    }

    pub struct Contender {
        pub agent: AgentId,
        /// As the verdict names it.
        pub name: String,
        pub version: u32,
        /// The counted games that it lost by a fault.
        pub faults: u32,
    }

    pub struct TestPair {
        /// From 1.
        pub number: u32,
        /// The tested version moves first in the first of them.
        pub games: Vec<GameId>,
        /// Its points, doubled. Null while the pair is in play, and if a game of it is void.
        pub half_points: Option<u32>,
    }

    pub struct VersionTest {
        pub id: String,
        pub game: GameKind,
        pub tested: Contender,
        pub opponent: Contender,
        pub max_pairs: u32,
        pub state: RunState,
        /// Why it was cut short.
        pub message: Option<String>,
        /// A plain sentence, once it is over.
        pub verdict: Option<String>,
        pub evidence: Evidence,
        /// The counted games, as the tested version sees them.
        pub tally: Tally,
        /// The latest first. A list of tests leaves them out.
        pub pairs: Vec<TestPair>,
        pub paging: Paging,
        #[cfg_attr(feature = "openapi", schema(value_type = i64))]
        pub created_at: Millis,
    }
}

impl NewVersionTest {
    pub const USUAL_PAIRS: u32 = 300;
    pub const MOST_PAIRS: u32 = 1000;
}
