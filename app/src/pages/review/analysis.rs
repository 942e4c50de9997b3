//! What the engine has said so far: of the game's moves, and of the position on the board.

use std::time::Duration;

use leptos::prelude::*;
use model::{Care, GameRecord, Job, Report, ReviewTotals, ReviewedMove, Side, ValuedMove};

use super::analyst::employ;
use crate::viewer::Playback;

/// Scrubbing past a position should not start a search of it.
const SETTLE: Duration = Duration::from_millis(60);

/// A quick pass over the game gives the graph, and a deep one then corrects it.
#[derive(Clone, Copy)]
pub struct Analysis {
    /// One for each ply.
    pub moves: RwSignal<Vec<Option<ReviewedMove>>>,
    /// The plies of a set opening, for which neither side answers.
    pub opening: usize,
    pub running: RwSignal<Option<Care>>,
    /// The moves that the running pass has judged.
    pub done: RwSignal<usize>,
    /// The last pass that went through.
    pub finished: RwSignal<Option<Care>>,
    pub failure: RwSignal<Option<String>>,
}

impl Analysis {
    pub fn new(record: &GameRecord) -> Analysis {
        let analysis = Analysis {
            moves: RwSignal::new(vec![None; record.moves.len()]),
            opening: record.opening_plies(),
            running: RwSignal::new(Some(Care::Quick)),
            done: RwSignal::new(0),
            finished: RwSignal::new(None),
            failure: RwSignal::new(None),
        };
        let moves = record.moves.clone();
        let job = move |_: Option<&_>| {
            analysis.running.get().map(|care| Job::Review { moves: moves.clone(), care })
        };
        employ(Memo::new(job), Callback::new(move |report| analysis.hear(report)));
        analysis
    }

    /// The pass that would come next.
    pub fn next(self) -> Option<Care> {
        match self.finished.get() {
            None => Some(Care::Quick),
            Some(Care::Quick | Care::Steady) => Some(Care::Deep),
            Some(Care::Deep) => Some(Care::Deepest),
            Some(Care::Deepest) => None,
        }
    }

    /// `None` stops it, and keeps what it has found.
    pub fn run(self, care: Option<Care>) {
        self.done.set(0);
        self.failure.set(None);
        self.running.set(care);
    }

    fn hear(self, report: Report) {
        match report {
            Report::Move(reviewed) => {
                let ply = reviewed.ply;
                self.moves.write()[ply] = Some(reviewed);
                *self.done.write() += 1;
            }
            Report::Reviewed => {
                let care = self.running.get_untracked();
                self.finished.set(care);
                self.run((care == Some(Care::Quick)).then_some(Care::Deep));
            }
            Report::Failed(why) => {
                self.run(None);
                self.failure.set(Some(why));
            }
            Report::Values(_) => {}
        }
    }

    /// The verdict on a move that its player chose.
    pub fn chosen(self, ply: usize) -> Option<ReviewedMove> {
        self.moves.read().get(ply).cloned().flatten().filter(|_| ply >= self.opening)
    }

    pub fn totals(self, side: Side) -> ReviewTotals {
        ReviewTotals::of(side, self.moves.read().iter().skip(self.opening).flatten())
    }
}

/// The value of every legal move on the board. It has a worker of its own, so as not to wait for
/// the review, and looks as deep as the review once that has finished.
#[derive(Clone, Copy)]
pub struct Values {
    /// Best first.
    pub moves: RwSignal<Vec<ValuedMove>>,
    pub job: Memo<Option<Job>>,
}

impl Values {
    pub fn new(playback: Playback, analysis: Analysis) -> Values {
        let shown = playback.shown_line();
        let line = Memo::new(move |_| shown.get().moves);
        let (moves, settled) = (RwSignal::new(Vec::new()), RwSignal::new(None));
        let reached = RwSignal::new(None::<Care>);
        Effect::new(move || {
            let line = line.get();
            settled.set(None);
            reached.set(None);
            moves.write().clear();
            if let Ok(pending) = set_timeout_with_handle(move || settled.set(Some(line)), SETTLE) {
                on_cleanup(move || pending.clear());
            }
        });
        let job = Memo::new(move |_| {
            let deepest = analysis.finished.get().filter(|&care| care != Care::Quick);
            let care = match reached.get() {
                None => Care::Steady,
                _ if moves.read().iter().all(|valued: &ValuedMove| valued.exact) => return None,
                Some(reached) => deepest.filter(|&deepest| deepest != reached)?,
            };
            Some(Job::Values { moves: settled.get()?, care })
        });
        let hear = move |report| {
            let Some(Job::Values { care, .. }) = job.get_untracked() else { return };
            reached.set(Some(care));
            // The review fails in the same way, and says so.
            moves.set(if let Report::Values(values) = report { values } else { Vec::new() });
        };
        employ(job, Callback::new(hear));
        Values { moves, job }
    }
}
