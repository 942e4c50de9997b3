//! What the engine says of a game's moves, to the command line and to the review page.

use crate::{GameKind, Side};

wire! {
    pub struct ValuedMove {
        #[serde(rename = "move")]
        pub action: String,
        /// The final lead that its player can expect after it.
        pub discs: f32,
        /// The value is the outcome of perfect play, and no estimate.
        pub exact: bool,
    }

    pub struct ReviewedMove {
        /// The moves before it, passes included.
        pub ply: usize,
        pub side: Side,
        pub played: ValuedMove,
        /// The move played, unless another is better.
        pub best: ValuedMove,
        pub lost: f32,
        pub slip: Option<Slip>,
    }

    /// One side's moves, taken together.
    #[derive(Default)]
    pub struct ReviewTotals {
        /// Passes are not counted.
        pub moves: u32,
        pub lost: f32,
        pub inaccuracies: u32,
        pub mistakes: u32,
        pub blunders: u32,
    }

    /// A position about which an owner asks their agent.
    pub struct AskedPosition {
        #[serde(default)]
        pub game: GameKind,
        /// As in a game's record.
        #[serde(default)]
        #[cfg_attr(feature = "openapi", schema(value_type = Option<Object>))]
        pub options: Option<serde_json::Value>,
        /// From the start, with any passes.
        pub moves: Vec<String>,
    }
}

word_enum! {
    pub enum Slip {
        Inaccuracy,
        Mistake,
        Blunder,
    }
}

word_enum! {
    /// How hard the analyst looks.
    pub enum Care {
        Quick,
        Steady,
        Deep,
        Deepest,
    }
}

word_enum! {
    /// The forms in which games are exported.
    pub enum ExportFormat {
        Transcript,
        Pgn,
        Ggf,
        Json,
    }
}

/// A page's message to the analyst's worker, which takes one at a time. The moves must be legal.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Job {
    Review {
        moves: Vec<String>,
        care: Care,
    },
    /// Of the position after the moves.
    Values {
        moves: Vec<String>,
        care: Care,
    },
}

/// The worker's messages. A job ends with `Reviewed`, `Values` or `Failed`.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Report {
    Move(ReviewedMove),
    Reviewed,
    /// Best first.
    Values(Vec<ValuedMove>),
    Failed(String),
}

impl ValuedMove {
    /// Such as `+4` if it is exact, and `+3.6` if not.
    pub fn figure(&self) -> String {
        let tenths = (self.discs * 10.0).round() as i32;
        let sign = ["-", "", "+"][(tenths.signum() + 1) as usize];
        let (whole, tenth) = (tenths.abs() / 10, tenths.abs() % 10);
        if self.exact { format!("{sign}{whole}") } else { format!("{sign}{whole}.{tenth}") }
    }
}

impl ReviewedMove {
    pub fn new(ply: usize, side: Side, played: ValuedMove, best: ValuedMove) -> ReviewedMove {
        let lost = best.discs - played.discs;
        let changes_result = best.exact && lost > 0.0 && best.discs >= 0.0 && played.discs <= 0.0;
        let slip = match lost {
            12.0.. => Some(Slip::Blunder),
            _ if lost >= Slip::MISTAKE || changes_result => Some(Slip::Mistake),
            3.0.. => Some(Slip::Inaccuracy),
            _ => None,
        };
        ReviewedMove { ply, side, played, best, lost, slip }
    }
}

impl Slip {
    /// The least loss of discs that is a mistake.
    pub const MISTAKE: f32 = 6.0;

    pub fn sign(self) -> &'static str {
        match self {
            Slip::Inaccuracy => "?!",
            Slip::Mistake => "?",
            Slip::Blunder => "??",
        }
    }
}

impl ReviewTotals {
    pub fn of<'a>(side: Side, moves: impl Iterator<Item = &'a ReviewedMove>) -> ReviewTotals {
        let mut totals = ReviewTotals::default();
        for reviewed in moves.filter(|it| it.side == side && it.played.action != "pass") {
            totals.moves += 1;
            totals.lost += reviewed.lost;
            match reviewed.slip {
                Some(Slip::Inaccuracy) => totals.inaccuracies += 1,
                Some(Slip::Mistake) => totals.mistakes += 1,
                Some(Slip::Blunder) => totals.blunders += 1,
                None => {}
            }
        }
        totals
    }

    pub fn lost_a_move(&self) -> f32 {
        self.lost / self.moves.max(1) as f32
    }
}
