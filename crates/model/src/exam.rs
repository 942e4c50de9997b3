//! A player's answers to positions whose move values the engine knows.

use crate::{AgentId, Millis};

word_enum! {
    /// How far an exam or a version test has got.
    pub enum RunState {
        Running,
        Finished,
        /// By its owner.
        Stopped,
        /// By the arena. The message says why.
        CutShort,
    }
}

wire! {
    pub struct ExamAnswer {
        /// The moves that lead to the position, passes included.
        pub moves: Vec<String>,
        /// Null if the player gave no legal move.
        #[serde(rename = "move")]
        pub action: Option<String>,
        /// Why it gave none.
        pub error: Option<String>,
        pub best: String,
        /// The discs given away. No legal move costs as much as the worst one.
        pub lost: f32,
        /// The values are the outcomes of perfect play, and no estimates.
        pub exact: bool,
    }

    #[derive(Copy)]
    pub struct ExamScore {
        /// The shares of legal and of best answers, from 0 to 1.
        pub legal: f32,
        pub best: f32,
        /// The mean of the discs lost, and the ends of its 95% interval.
        pub lost: f32,
        pub lost_low: f32,
        pub lost_high: f32,
    }

    /// What some of the answers that lose discs have in common.
    pub struct Habit {
        pub name: String,
        pub answers: u32,
        /// Of all the discs lost, from 0 to 1.
        pub share: f32,
    }

    /// How one of the house's players does in the same exam.
    pub struct Yardstick {
        pub agent: AgentId,
        #[serde(flatten)]
        pub score: ExamScore,
    }

    /// An exam on the arena.
    pub struct Exam {
        pub id: String,
        /// Null for a draft of a new agent.
        pub agent: Option<AgentId>,
        pub name: String,
        /// Null if what is examined is not saved.
        pub version: Option<u32>,
        pub state: RunState,
        pub message: Option<String>,
        pub questions: u32,
        /// Those given so far. A list of exams leaves them out.
        pub answers: Vec<ExamAnswer>,
        /// Null until the exam is finished.
        pub score: Option<ExamScore>,
        /// The worst first, once the exam is finished.
        pub habits: Vec<Habit>,
        /// Random and the house levels, once the exam is finished.
        pub yardsticks: Vec<Yardstick>,
        #[cfg_attr(feature = "openapi", schema(value_type = i64))]
        pub created_at: Millis,
    }
}
