//! What an exam's wrong answers have in common, in words that a prompt or a program can act on.

use model::{ExamAnswer, Habit};
use rules::othello::{Position, Square, Squares};

const CORNERS: Squares = Squares(0x8100_0000_0000_0081);
/// A difference of one flip, or of one reply, is mostly chance.
const CLEARLY_MORE: usize = 2;
const SHOWN: usize = 3;

/// Whether the answer, which comes first, has a fault that the best move is free of.
type Test = fn(Position, Square, Square) -> bool;

/// The most telling first, since an answer counts for the first that fits.
const HABITS: [(&str, Test); 5] = [
    ("Plays next to an empty corner", |position, played, best| {
        let beside = Squares(Squares(CORNERS.0 & position.empty().0).widened().0 & !CORNERS.0);
        beside.contains(played) && !beside.contains(best)
    }),
    ("Passes up a corner", |_, played, best| CORNERS.contains(best) && !CORNERS.contains(played)),
    ("Lets the opponent take a corner", |position, played, best| {
        let corners = |square| (replies(position, square).0 & CORNERS.0).count_ones();
        corners(played) > corners(best)
    }),
    ("Flips too many discs", |position, played, best| {
        position.flips(played).len() >= position.flips(best).len() + CLEARLY_MORE
    }),
    ("Leaves the opponent too many moves", |position, played, best| {
        replies(position, played).len() >= replies(position, best).len() + CLEARLY_MORE
    }),
];

fn replies(position: Position, square: Square) -> Squares {
    position.play_unchecked(square).legal()
}

fn habit(answer: &ExamAnswer) -> Option<&'static str> {
    let Some(action) = &answer.action else { return Some("Gives no legal move") };
    let position = answer.moves.iter().try_fold(Position::START, |position, action| {
        Some(position.after_unchecked(action.parse().ok()?))
    })?;
    let (played, best) = (action.parse().ok()?, answer.best.parse().ok()?);
    HABITS.iter().find(|(_, shows)| shows(position, played, best)).map(|(name, _)| *name)
}

/// The few that cost the most discs, the worst first.
pub fn habits(answers: &[ExamAnswer]) -> Vec<Habit> {
    let all: f32 = answers.iter().map(|answer| answer.lost).sum();
    let mut found: Vec<Habit> = Vec::new();
    for answer in answers.iter().filter(|answer| answer.lost > 0.0) {
        let (Some(name), share) = (habit(answer), answer.lost / all) else { continue };
        match found.iter_mut().find(|known| known.name == name) {
            Some(known) => (known.answers, known.share) = (known.answers + 1, known.share + share),
            None => found.push(Habit { name: name.into(), answers: 1, share }),
        }
    }
    found.sort_by(|a, b| b.share.total_cmp(&a.share));
    found.truncate(SHOWN);
    found
}
