//! The Othello exam: positions whose move values the engine knows, and the marking of answers.

use std::sync::Arc;
use std::time::Duration;

use engine::House;
use engine::othello::Question;
use model::{ExamAnswer, ExamScore, Yardstick};
use rules::othello::{Options, Othello};
use rules::{Seed, Side};
use tokio::sync::Semaphore;

pub use crate::habits::habits;
use crate::{Answer, Asking, Fault, Player, Referee, Table, Void};

/// One question, set up as a game that has come this far.
pub struct Paper {
    question: &'static Question,
    table: Referee<Othello>,
}

pub fn papers() -> impl ExactSizeIterator<Item = Paper> {
    engine::othello::exam().iter().map(|question| {
        let options = Options::with_opening(question.moves.clone()).expect("the game goes on");
        Paper { question, table: Referee::new(&options, &Seed::default()) }
    })
}

impl Paper {
    pub fn table(&self) -> &dyn Table {
        &self.table
    }

    pub fn side(&self) -> Side {
        self.table.to_move().expect("the game goes on")
    }

    /// A fault of the arena's own is no answer, and ends the exam.
    pub fn mark(&self, answer: &Answer) -> Result<ExamAnswer, Void> {
        if let Err(Fault::Arena(void)) = &answer.action {
            return Err(void.clone());
        }
        let (values, action) = (&self.question.values, answer.action.clone().ok());
        let played = values.iter().find(|value| Some(value.action.to_string()) == action);
        let (best, worst) = (values[0], values[values.len() - 1]);
        Ok(ExamAnswer {
            moves: self.table().moves(),
            action,
            error: answer.action.as_ref().err().map(|fault| fault.message().into()),
            best: best.action.to_string(),
            lost: hundredths(best.discs - played.unwrap_or(&worst).discs),
            exact: best.exact,
        })
    }
}

/// `answers` holds one or more whole sittings, a question's answers side by side.
pub fn score(answers: &[ExamAnswer]) -> ExamScore {
    let share = |counts: fn(&ExamAnswer) -> bool| {
        answers.iter().filter(|answer| counts(answer)).count() as f32 / answers.len() as f32
    };
    let losses: Vec<f32> = (answers.chunk_by(|a, b| a.moves == b.moves))
        .map(|tries| tries.iter().map(|answer| answer.lost).sum::<f32>() / tries.len() as f32)
        .collect();
    let count = losses.len() as f32;
    let mean = losses.iter().sum::<f32>() / count;
    let variance = losses.iter().map(|lost| (lost - mean).powi(2)).sum::<f32>() / (count - 1.0);
    // Student's t, to two decimals from 20 questions up.
    let reach = (1.96 + 2.45 / (count - 1.0)) * (variance / count).sqrt();
    ExamScore {
        legal: share(|answer| answer.action.is_some()),
        best: share(|answer| answer.action.is_some() && answer.lost == 0.0),
        lost: hundredths(mean),
        lost_low: hundredths((mean - reach).max(0.0)),
        lost_high: hundredths(mean + reach),
    }
}

fn hundredths(discs: f32) -> f32 {
    (100.0 * discs).round() / 100.0
}

/// Lets a house player sit the exam, always with the same luck. The weaker it is, the more chance
/// there is in its play and the less a move costs, so the more often it sits.
pub async fn yardstick(house: House, cores: &Arc<Semaphore>) -> Result<Yardstick, Void> {
    let level = if let House::Level(level) = house { level.min(4) } else { 0 };
    let mut answers = Vec::new();
    for (paper, number) in papers().zip(0_u64..) {
        for sitting in 0..256 >> (2 * level) {
            let luck = number << 8 | sitting;
            let asking = Asking { game_id: "exam", time_limit: Duration::MAX, cores, luck };
            let answer = Player::House(house).ask(paper.table(), paper.side(), &asking).await;
            answers.push(paper.mark(&answer)?);
        }
    }
    Ok(Yardstick { agent: house.id().as_str().into(), score: score(&answers) })
}
