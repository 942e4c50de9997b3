//! A sequential probability ratio test on the outcomes of pairs.
//!
//! The two games of a pair share an opening, so they are one observation with five outcomes. Nothing
//! is assumed of how often each occurs: a hypothesis fixes only the mean score, and is credited with
//! the likeliest distribution that has that mean. So no count needs to be padded, and a player that
//! wins or draws every game is judged like any other.

use model::{Evidence, Finding};

/// The chance of each wrong verdict: "better" of an equal, and "not better" of one that leads by
/// the margin.
const ERROR_RATE: f64 = 0.05;
/// Half the 95th percentile of chi-squared with one degree of freedom.
const INTERVAL_SURPRISE: f64 = 1.920_729;

/// ```
/// let mut test = referee::SequentialTest { margin: 50, pairs: [0; 5] };
/// while test.finding() == model::Finding::Undecided {
///     test.add_pair(4);
/// }
/// assert_eq!((test.finding(), test.pairs), (model::Finding::Better, [0, 0, 0, 0, 23]));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct SequentialTest {
    /// The test is between a lead of 0 and one of this many Elo.
    pub margin: u32,
    /// Counts by the tested player's half points.
    pub pairs: [u32; 5],
}

impl SequentialTest {
    pub fn add_pair(&mut self, half_points: u32) {
        self.pairs[half_points as usize] += 1;
    }

    /// Ask after every pair, and stop at the first that decides.
    pub fn finding(&self) -> Finding {
        match self.llr() {
            llr if llr >= bound() => Finding::Better,
            llr if llr <= -bound() => Finding::NotBetter,
            _ => Finding::Undecided,
        }
    }

    pub fn evidence(&self) -> Evidence {
        // One imagined even pair keeps the estimate of a perfect record finite.
        let mut padded = self.pairs;
        padded[2] += 1;
        let mean = outcomes(padded).map(|(count, score)| count * score).sum::<f64>()
            / f64::from(padded.iter().sum::<u32>());
        let end = |edge| boundary(mean, edge, |score| surprise(padded, score) < INTERVAL_SURPRISE);
        Evidence {
            pairs: self.pairs,
            elo: elo_of(mean),
            elo_low: elo_of(end(0.0)),
            elo_high: elo_of(end(1.0)),
            margin: self.margin,
            llr: self.llr() as f32,
            bound: bound() as f32,
            finding: self.finding(),
        }
    }

    fn llr(&self) -> f64 {
        surprise(self.pairs, 0.5) - surprise(self.pairs, score_of(self.margin.into()))
    }
}

fn bound() -> f64 {
    ((1.0 - ERROR_RATE) / ERROR_RATE).ln()
}

fn score_of(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

fn elo_of(score: f64) -> i32 {
    (400.0 * (score / (1.0 - score)).log10()).round() as i32
}

/// The count and the score of each outcome that has occurred.
fn outcomes(pairs: [u32; 5]) -> impl Iterator<Item = (f64, f64)> {
    let scored = pairs.into_iter().map(f64::from).zip([0.0, 0.25, 0.5, 0.75, 1.0]);
    scored.filter(|&(count, _)| count > 0.0)
}

/// How much log-likelihood is lost by insisting that the mean score is `mean`. By Lagrange duality
/// it is the maximum of a concave function of one multiplier.
fn surprise(pairs: [u32; 5], mean: f64) -> f64 {
    let leads: Vec<_> = outcomes(pairs).map(|(count, score)| (count, score - mean)).collect();
    let rises = |multiplier: f64| {
        let mut slope = 0.0;
        for &(count, lead) in &leads {
            slope += count * lead / (1.0 + multiplier * lead);
        }
        slope > 0.0
    };
    let best = boundary(-1.0 / (1.0 - mean), 1.0 / mean, rises);
    leads.iter().map(|(count, lead)| count * (best * lead).ln_1p()).sum()
}

/// Bisects for the point at which `holds` stops holding. It is never asked at the ends.
fn boundary(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..30 {
        let middle = f64::midpoint(inside, outside);
        *if holds(middle) { &mut inside } else { &mut outside } = middle;
    }
    f64::midpoint(inside, outside)
}
