use std::ops::AddAssign;

use crate::{AgentBrief, AgentId, AgentKind, GameKind, Millis, Side};

wire! {
    #[derive(Copy, Default, Eq)]
    pub struct Tally {
        pub wins: u32,
        pub draws: u32,
        pub losses: u32,
    }

    /// An agent's place on a ladder. Everything here comes from its counted games alone.
    pub struct Standing {
        /// From 1.
        pub rank: u32,
        pub agent: AgentId,
        pub name: String,
        pub kind: AgentKind,
        /// It keeps its place, but cannot play now.
        pub offline: bool,
        /// Null until a pair has been counted.
        pub rating: Option<i32>,
        /// Half the width of the rating's 95% interval.
        pub margin: Option<u32>,
        /// The rating rests on few opponents.
        pub provisional: bool,
        pub opponents: u32,
        pub tally: Tally,
        /// Mean time a move, in milliseconds.
        pub mean_ms: Option<f32>,
        /// Mean peak memory a move, where it is known.
        pub mean_kb: Option<u32>,
    }

    pub struct Leaderboard {
        pub game: GameKind,
        pub standings: Vec<Standing>,
        /// Built-in agents that have no place yet because their model is missing.
        pub offline: Vec<AgentBrief>,
        pub paging: Paging,
    }

    /// Where a page stands in its list. Pages count from 1.
    #[derive(Copy)]
    pub struct Paging {
        pub page: u32,
        pub more: bool,
    }

    #[derive(Copy)]
    pub struct RatingPoint {
        #[cfg_attr(feature = "openapi", schema(value_type = i64))]
        pub at: Millis,
        pub rating: i32,
    }
}

impl Tally {
    /// One finished game, as `side` sees it.
    pub fn of_game(side: Side, winner: Option<Side>) -> Tally {
        Tally {
            wins: (winner == Some(side)).into(),
            draws: winner.is_none().into(),
            losses: (winner == Some(!side)).into(),
        }
    }

    pub fn games(self) -> u32 {
        self.wins + self.draws + self.losses
    }

    /// The share of games won. A draw is no win.
    pub fn win_rate(self) -> Option<f64> {
        (self.games() > 0).then(|| f64::from(self.wins) / f64::from(self.games()))
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Tally) {
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
    }
}
