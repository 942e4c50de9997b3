//! What all parts of one search share.

use std::ops::ControlFlow;

use super::evaluation::{DISC, Weights};
use super::table::Table;

/// Beyond every value that a search returns.
pub const INFINITY: i32 = 65 * DISC;

/// The positions between two calls of a [`Watch`]: about a millisecond's.
const WATCHED_EVERY: u64 = 10_000;

/// How far the answer to one question has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// The moves dealt with, out of `moves`. Looking for the best move goes over them many times.
    pub done: usize,
    pub moves: usize,
    /// The positions visited.
    pub nodes: u64,
}

/// Told of progress about once a millisecond. It cancels the work by returning `Break`.
pub type Watch<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// The [`Watch`] that never cancels: pass `&mut unwatched`.
pub fn unwatched(_: Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the search was cancelled")]
pub struct Cancelled;

/// How far a search looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Horizon {
    /// This many moves, fewer than 64. A pass is not counted.
    Depth(u8),
    /// To the end, leaving out lines that a short search finds hopeless.
    Likely,
    Exact,
}

impl Horizon {
    /// What one search found serves another whose draft is no greater.
    #[inline(always)]
    pub fn draft(self) -> u8 {
        match self {
            Horizon::Depth(depth) => depth,
            Horizon::Likely => 64,
            Horizon::Exact => 65,
        }
    }
}

pub struct Search<'a> {
    pub weights: &'a Weights,
    pub table: &'a mut Table,
    pub progress: Progress,
    watch: Watch<'a>,
    watch_at: u64,
}

impl<'a> Search<'a> {
    pub fn new(weights: &'a Weights, table: &'a mut Table, watch: Watch<'a>) -> Search<'a> {
        table.grow_older();
        Search { weights, table, progress: Progress::default(), watch, watch_at: 0 }
    }

    #[inline(always)]
    pub fn count(&mut self) {
        self.progress.nodes = self.progress.nodes.wrapping_add(1);
    }

    /// Counts a position, and gives the watch its turn if that is due.
    #[inline(always)]
    pub fn visit(&mut self) -> Result<(), Cancelled> {
        self.count();
        if self.progress.nodes < self.watch_at { Ok(()) } else { self.report() }
    }

    #[cold]
    fn report(&mut self) -> Result<(), Cancelled> {
        self.watch_at = self.progress.nodes + WATCHED_EVERY;
        (self.watch)(self.progress).continue_value().ok_or(Cancelled)
    }
}
