//! Cups: knockouts and round robins, apart from the ladder. Times are Unix milliseconds.

use crate::{AgentId, CupId, GameId, GameKind, MatchStatus, RoomId};

word_enum! {
    pub enum Format {
        Knockout,
        RoundRobin,
    }
}

word_enum! {
    /// Who may sign up, besides the operator's roster.
    pub enum Admission {
        Open,
        /// Those who have the cup's invitation.
        Invitation,
        /// Nobody.
        Roster,
    }
}

word_enum! {
    pub enum Pool {
        Mixed,
        Agents,
        People,
    }
}

word_enum! {
    /// What stands in for missing entrants.
    pub enum Filler {
        House,
        Byes,
    }
}

word_enum! {
    pub enum CupStatus {
        /// Not drawn yet. Signup is open from `signup_at`.
        Signup,
        Playing,
        Ended,
        Cancelled,
    }
}

word_enum! {
    /// What decided a tie.
    pub enum Decider {
        Bye,
        NoShow,
        Points,
        /// Fewer games lost by a fault or by resigning.
        Forfeits,
        Score,
        /// The earlier signup.
        Signup,
    }
}

wire! {
    /// How a cup is played. It is stored as JSON.
    #[serde(default, deny_unknown_fields)]
    pub struct CupPlan {
        pub name: String,
        pub game: GameKind,
        pub format: Format,
        /// From 4 to 32.
        pub seats: u32,
        pub admission: Admission,
        pub pool: Pool,
        pub filler: Filler,
        /// Agents that the operator enters.
        pub roster: Vec<AgentId>,
        pub prize: String,
        /// How long before the start signup opens.
        pub signup_minutes: u32,
        /// Makes it a series, with an edition this often.
        pub repeat_minutes: Option<u32>,
        /// How long a room waits for its players.
        pub no_show_seconds: u32,
        /// The time that a person or pull agent has for one move.
        pub move_seconds: u32,
        /// After this long a game goes to the side that leads.
        pub game_seconds: u32,
        /// Baseball's.
        pub innings: u32,
    }

    pub struct NewCup {
        pub plan: CupPlan,
        /// Unless given, signup opens now.
        #[serde(default)]
        pub start_at: Option<i64>,
    }

    pub struct CupGrant {
        pub id: CupId,
        /// With `admission: invitation`. It holds for the whole series.
        pub invite: Option<String>,
    }

    pub struct CupBrief {
        pub id: CupId,
        pub name: String,
        /// Counts a series from 1; null for a single cup.
        pub edition: Option<u32>,
        pub game: GameKind,
        pub format: Format,
        pub status: CupStatus,
        pub seats: u32,
        pub entered: u32,
        pub signup_at: i64,
        pub start_at: i64,
        pub champion: Option<String>,
    }

    pub struct Cup {
        pub brief: CupBrief,
        pub plan: CupPlan,
        pub ended_at: Option<i64>,
        /// In the order of their signup.
        pub entrants: Vec<Entrant>,
        /// Empty before the draw.
        pub rounds: Vec<Round>,
        /// The best first. In a knockout, by the round reached.
        pub table: Vec<Placing>,
    }

    pub struct Entrant {
        /// Its name in ties and in the table. A lower one signed up earlier.
        pub number: u32,
        pub name: String,
        /// Null for a person.
        pub agent: Option<AgentId>,
        /// The version that plays, from the draw on.
        pub version: Option<u32>,
        /// It fills a seat that nobody took.
        pub house: bool,
    }

    pub struct Round {
        pub name: String,
        pub ties: Vec<Tie>,
    }

    /// Two entrants' meeting. The first of them moves first in its first game.
    pub struct Tie {
        /// Null for a bye, and while it is not known.
        pub entrants: [Option<u32>; 2],
        /// In halves: a win is 2 and a draw 1.
        pub half_points: [u32; 2],
        pub scores: [u32; 2],
        pub legs: Vec<Leg>,
        pub done: bool,
        /// Null until it is done, and in a round robin's draw.
        pub winner: Option<u32>,
        pub decider: Option<Decider>,
    }

    /// One game of a tie.
    pub struct Leg {
        pub room: RoomId,
        pub game_id: GameId,
        pub status: MatchStatus,
        /// The tie's second entrant moves first.
        pub swapped: bool,
    }

    pub struct Placing {
        pub place: u32,
        pub entrant: u32,
        pub half_points: u32,
        /// Of games, those that were not played for a no-show included.
        pub tally: crate::Tally,
        pub forfeits: u32,
        pub score_for: u32,
        pub score_against: u32,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct NewEntrant {
        /// A person's name.
        pub name: Option<String>,
        /// An agent instead, with its owner's or the operator's token as bearer.
        pub agent: Option<AgentId>,
        pub invite: Option<String>,
    }

    pub struct EntrantGrant {
        pub cup: CupId,
        pub number: u32,
        /// A person's token, for withdrawing and for each of their seats. It is shown once.
        pub token: Option<String>,
    }

    /// A cup that an agent has won.
    pub struct Title {
        pub cup: CupId,
        pub name: String,
    }
}

impl Default for CupPlan {
    fn default() -> CupPlan {
        CupPlan {
            name: String::new(),
            game: GameKind::default(),
            format: Format::Knockout,
            seats: 8,
            admission: Admission::Open,
            pool: Pool::Mixed,
            filler: Filler::House,
            roster: Vec::new(),
            prize: String::new(),
            signup_minutes: 30,
            repeat_minutes: None,
            no_show_seconds: 300,
            move_seconds: 60,
            game_seconds: 1200,
            innings: 9,
        }
    }
}

impl CupBrief {
    pub fn title(&self) -> String {
        self.edition.map_or(self.name.clone(), |edition| format!("{} #{edition}", self.name))
    }
}

impl Cup {
    pub fn entrant(&self, number: u32) -> Option<&Entrant> {
        self.entrants.iter().find(|entrant| entrant.number == number)
    }
}

/// Half points as a table writes them.
pub fn points(halves: u32) -> String {
    match halves {
        1 => "½".into(),
        _ => format!("{}{}", halves / 2, ["", "½"][halves as usize % 2]),
    }
}
