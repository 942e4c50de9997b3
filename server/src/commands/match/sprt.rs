//! Feeds a match's games, in order, to the sequential test.

use std::io::{self, Write};

use model::Finding;
use referee::SequentialTest;

use super::{Match, Tally};

pub struct Sprt {
    test: SequentialTest,
    /// The games of the pair under way.
    open: Tally,
}

impl Sprt {
    pub fn new(margin: u32) -> Sprt {
        Sprt { test: SequentialTest { margin, pairs: [0; 5] }, open: Tally::default() }
    }

    /// Takes one game. A pair with a void game is left out.
    pub fn add(&mut self, game: &Tally) {
        self.open.add_results(game);
        if self.open.games() == 2
            && let Some(half_points) = std::mem::take(&mut self.open).half_points()
        {
            self.test.add_pair(half_points);
        }
    }

    pub fn has_decided(&self) -> bool {
        self.test.finding() != Finding::Undecided
    }

    pub fn figures(&self) -> String {
        let model::Evidence { elo, elo_low, elo_high, llr, bound, .. } = self.test.evidence();
        format!(
            "Elo {elo:+} (95% interval {elo_low:+} to {elo_high:+}), LLR {llr:.2} of ±{bound:.2}"
        )
    }

    pub fn write_verdict(&self, out: &mut impl Write, contest: &Match) -> io::Result<()> {
        let ([a, b], evidence) = (&contest.lineup.entrants, self.test.evidence());
        let counts = evidence.pairs.map(|count| count.to_string()).join(", ");
        writeln!(out, "pairs {}, with 0 to 2 points: {counts}", evidence.pair_count())?;
        writeln!(out, "{}", self.figures())?;
        writeln!(out, "{}", evidence.verdict(&a.name, &b.name))
    }
}
