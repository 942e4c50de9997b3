//! A match's totals, and the summary made of them.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use referee::{Answer, Fault, Outcome};
use rules::BySide;

use super::Match;

/// Entrants are numbered: A is 0 and B is 1.
#[derive(Default)]
pub struct Tally {
    wins: [u64; 2],
    draws: u64,
    void: u64,
    efforts: [Effort; 2],
    /// By entrant and verdict.
    faults: BTreeMap<(usize, &'static str), Faults>,
}

#[derive(Clone, Copy, Default)]
struct Effort {
    moves: u64,
    time: Duration,
    second_tries: u64,
    calls: u64,
    tokens: u64,
    peak_kb: Option<u64>,
}

struct Faults {
    count: u64,
    first: String,
}

impl Effort {
    fn add(&mut self, other: Effort) {
        self.moves += other.moves;
        self.time += other.time;
        self.second_tries += other.second_tries;
        self.calls += other.calls;
        self.tokens += other.tokens;
        self.peak_kb = self.peak_kb.max(other.peak_kb);
    }
}

impl Tally {
    pub fn games(&self) -> u64 {
        self.wins[0] + self.wins[1] + self.draws + self.void
    }

    /// Counts a game. One without an outcome is void.
    pub fn count(&mut self, outcome: Option<Outcome>, seats: BySide<usize>) {
        *match outcome.map(|outcome| outcome.winner) {
            Some(Some(winner)) => &mut self.wins[seats[winner]],
            Some(None) => &mut self.draws,
            None => &mut self.void,
        } += 1;
    }

    /// Notes an answer in the game of this number, counted from 0.
    pub fn note(&mut self, entrant: usize, number: u64, answer: &Answer) {
        self.efforts[entrant].add(Effort {
            moves: 1,
            time: answer.time,
            second_tries: answer.second_tries().into(),
            calls: answer.calls.into(),
            tokens: answer.tokens,
            peak_kb: answer.memory_kb,
        });
        let Err(fault) = &answer.action else { return };
        let (verdict, detail) = match fault {
            Fault::Agent { verdict, detail, .. } => (verdict.into(), detail),
            Fault::Arena(void) => ("void", &void.detail),
        };
        let mut first = format!("game {}: {}", number + 1, fault.message());
        if let Some(detail) = detail {
            // Quoted, so that an agent's bytes cannot steer the terminal.
            first += &format!(" {:?}", detail.chars().take(300).collect::<String>());
        }
        self.add_faults((entrant, verdict), Faults { count: 1, first });
    }

    fn add_faults(&mut self, key: (usize, &'static str), more: Faults) {
        let count = more.count;
        self.faults.entry(key).and_modify(|faults| faults.count += count).or_insert(more);
    }

    /// A's, unless a game is void.
    pub fn half_points(&self) -> Option<u32> {
        (self.void == 0).then(|| (2 * self.wins[0] + self.draws) as u32)
    }

    pub fn add_results(&mut self, more: &Tally) {
        self.wins = [0, 1].map(|entrant| self.wins[entrant] + more.wins[entrant]);
        self.draws += more.draws;
        self.void += more.void;
    }

    /// Adds games that come after these.
    pub fn merge(&mut self, later: Tally) {
        self.add_results(&later);
        for entrant in 0..2 {
            self.efforts[entrant].add(later.efforts[entrant]);
        }
        for (key, faults) in later.faults {
            self.add_faults(key, faults);
        }
    }

    pub fn write_summary(
        &self,
        out: &mut impl Write,
        contest: &Match,
        took: Duration,
    ) -> io::Result<()> {
        let [a, b] = contest.lineup.entrants.each_ref().map(|entrant| &entrant.name);
        let ([wins, losses], draws) = (self.wins, self.draws);
        writeln!(out, "{a} against {b} at {}, seed {}", contest.game, contest.seed)?;
        writeln!(out, "games {}: wins {wins}, draws {draws}, losses {losses}", self.games())?;
        if wins + draws + losses > 0 {
            let [low, score, high] = score(wins, draws, losses).map(|share| 100.0 * share);
            writeln!(out, "score {score:.1}% (95% interval {low:.1}% to {high:.1}%)")?;
        }
        for (entrant, effort) in contest.lineup.entrants.iter().zip(self.efforts) {
            let Effort { moves, time, second_tries, calls, tokens, peak_kb } = effort;
            if moves == 0 || entrant.house().is_some() {
                continue;
            }
            let (name, ms) = (&entrant.name, 1000.0 * time.as_secs_f64() / moves as f64);
            write!(out, "{name}: {ms:.1} ms a move")?;
            if calls > 0 {
                write!(out, ", second tries {second_tries}, calls {calls}, tokens {tokens}")?;
            }
            if let Some(kb) = peak_kb {
                write!(out, ", peak memory {kb} KB")?;
            }
            writeln!(out)?;
        }
        self.write_faults(out, contest)?;
        let rate = self.games() as f64 / took.as_secs_f64();
        let decimals = if rate < 100.0 { 2 } else { 0 };
        writeln!(out, "{:.2} s, {rate:.decimals$} games/s", took.as_secs_f64())
    }

    pub fn write_faults(&self, out: &mut impl Write, contest: &Match) -> io::Result<()> {
        self.faults.iter().try_for_each(|(&(entrant, verdict), Faults { count, first })| {
            let name = &contest.lineup.entrants[entrant].name;
            writeln!(out, "{name}: {verdict} {count}, first in {first}")
        })
    }
}

/// The share of the points between the ends of its 95% Wilson interval, which stays honest for a
/// perfect record. Draws make it a little wider than it need be.
fn score(wins: u64, draws: u64, losses: u64) -> [f64; 3] {
    const Z: f64 = 1.959_964;
    let games = (wins + draws + losses) as f64;
    let points = wins as f64 + draws as f64 / 2.0;
    let spread = Z * (points * (games - points) / games + Z * Z / 4.0).sqrt();
    let end = |offset: f64| ((points + Z * Z / 2.0 + offset) / (games + Z * Z)).clamp(0.0, 1.0);
    [end(-spread), points / games, end(spread)]
}

#[cfg(test)]
mod tests {
    use super::score;

    #[test]
    fn the_interval_is_wilsons() {
        let rounded = |shares: [f64; 3]| shares.map(|share| (1000.0 * share).round() as u32);
        assert_eq!(rounded(score(40, 20, 40)), [404, 500, 596]);
        assert_eq!(rounded(score(10, 0, 0)), [722, 1000, 1000]);
        assert_eq!(rounded(score(0, 0, 10)), [0, 0, 278]);
    }
}
