//! Who meets whom, and how they stand: a pure function of the draw and the games so far.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use model::{Format, Leg, Placing, Round, Tally};

use super::tie::{End, Judged, judge};

/// The games so far, by round and tie.
pub(super) type Legs = HashMap<(u32, u32), Vec<(Leg, Option<End>)>>;

pub(super) struct Bracket {
    format: Format,
    drawn: Vec<u32>,
    rounds: Vec<Vec<Judged>>,
}

/// A game that is to start now.
pub(super) struct Due {
    pub round: u32,
    pub tie: u32,
    pub leg: u32,
    pub entrants: [u32; 2],
    pub swapped: bool,
}

pub(crate) fn round_names(format: Format, entrants: usize) -> Vec<String> {
    let knockout = |round: u32| match 1 << round {
        2 => "F".into(),
        4 => "SF".into(),
        8 => "QF".into(),
        left => format!("R{left}"),
    };
    match format {
        Format::Knockout => {
            (1..=entrants.next_power_of_two().ilog2()).rev().map(knockout).collect()
        }
        Format::RoundRobin => {
            (1..entrants.next_multiple_of(2)).map(|at| format!("R{at}")).collect()
        }
    }
}

/// A knockout's first round. Byes are spread, so that no half of the bracket has them all.
fn first_round(drawn: &[u32]) -> Vec<[Option<u32>; 2]> {
    let ties = drawn.len().next_power_of_two() / 2;
    let spread = |tie: usize| tie.reverse_bits().rotate_left(ties.ilog2());
    (0..ties).map(|tie| [Some(drawn[tie]), drawn.get(ties + spread(tie)).copied()]).collect()
}

/// A round of the circle method: one seat stays, and the others move on by one.
fn circle_round(drawn: &[u32], round: usize) -> Vec<[u32; 2]> {
    let moving = drawn.len().next_multiple_of(2) - 1;
    let pair = |step: usize| {
        let (ahead, behind) = ((round + step) % moving, (round + moving - step) % moving);
        let mut pair = [drawn[ahead], *drawn.get(if step == 0 { moving } else { behind })?];
        // So that everyone moves first about as often as second.
        pair.rotate_left(if step == 0 { round % 2 } else { step % 2 });
        Some(pair)
    };
    (0..=moving / 2).filter_map(pair).collect()
}

impl Bracket {
    /// `drawn` holds at least two entrants, in the order of their lots. A tie has `games` games.
    pub fn new(format: Format, drawn: Vec<u32>, games: u32, legs: &Legs) -> Bracket {
        let knockout = format == Format::Knockout;
        let meet = |round: usize, tie: usize, entrants: [u32; 2]| {
            let legs = legs.get(&(round as u32, tie as u32)).map_or(&[][..], Vec::as_slice);
            judge(entrants, legs, games, knockout)
        };
        let mut rounds: Vec<Vec<Judged>> = Vec::new();
        for round in 0..round_names(format, drawn.len()).len() {
            let pairs = match rounds.last() {
                _ if !knockout => {
                    circle_round(&drawn, round).into_iter().map(|pair| pair.map(Some)).collect()
                }
                None => first_round(&drawn),
                Some(last) => {
                    last.chunks(2).map(|two| [two[0].tie.winner, two[1].tie.winner]).collect()
                }
            };
            let judged = pairs.into_iter().enumerate().map(|(tie, pair)| match pair {
                [Some(first), Some(second)] => meet(round, tie, [first, second]),
                [Some(alone), None] if round == 0 => Judged::bye(alone),
                unknown => Judged::open(unknown),
            });
            rounds.push(judged.collect());
        }
        Bracket { format, drawn, rounds }
    }

    /// Nobody plays two games at once: a tie waits for its entrants' earlier ones.
    pub fn due(&self) -> Vec<Due> {
        let (mut busy, mut due) = (HashSet::new(), Vec::new());
        for (ties, round) in self.rounds.iter().zip(0..) {
            for (judged, tie) in ties.iter().zip(0..).filter(|(judged, _)| !judged.tie.done) {
                let [Some(first), Some(second)] = judged.tie.entrants else { continue };
                let are_free = busy.insert(first) & busy.insert(second);
                let (leg, entrants) = (judged.tie.legs.len() as u32, [first, second]);
                let swapped = judged.due.filter(|_| are_free);
                due.extend(swapped.map(|swapped| Due { round, tie, leg, entrants, swapped }));
            }
        }
        due
    }

    /// Each of an entrant's ties, with its round and the entrant's place in it.
    fn ties_of(&self, entrant: u32) -> impl Iterator<Item = (usize, &Judged, usize)> {
        let all = self.rounds.iter().enumerate();
        let all = all.flat_map(|(round, ties)| ties.iter().map(move |judged| (round, judged)));
        all.filter_map(move |(round, judged)| {
            Some((round, judged, judged.tie.entrants.iter().position(|&at| at == Some(entrant))?))
        })
    }

    /// The ties to which an entrant did not come.
    pub fn missed(&self, entrant: u32) -> usize {
        self.ties_of(entrant).filter(|&(_, judged, at)| judged.missed[at]).count()
    }

    pub fn champion(&self) -> Option<u32> {
        let is_over = self.rounds.iter().flatten().all(|judged| judged.tie.done);
        is_over.then(|| self.table()[0].entrant)
    }

    pub fn table(&self) -> Vec<Placing> {
        let row = |&entrant: &u32| {
            let sum = |part: fn(&Judged, usize) -> u32| {
                self.ties_of(entrant).map(|(_, judged, at)| part(judged, at)).sum::<u32>()
            };
            let placing = Placing {
                place: 0,
                entrant,
                half_points: sum(|judged, at| judged.tie.half_points[at]),
                tally: Tally {
                    wins: sum(|judged, at| judged.tallies[at].wins),
                    draws: sum(|judged, at| judged.tallies[at].draws),
                    losses: sum(|judged, at| judged.tallies[at].losses),
                },
                forfeits: sum(|judged, at| judged.forfeits[at]),
                score_for: sum(|judged, at| judged.tie.scores[at]),
                score_against: sum(|judged, at| judged.tie.scores[1 - at]),
            };
            let lead = i64::from(placing.score_for) - i64::from(placing.score_against);
            let won = self.ties_of(entrant).filter(|tie| tie.1.tie.winner == Some(entrant));
            let merit = match self.format {
                Format::Knockout => (won.count() as u32, Reverse(0), 0, Reverse(0)),
                Format::RoundRobin => {
                    (placing.half_points, Reverse(placing.forfeits), lead, Reverse(entrant))
                }
            };
            (merit, placing)
        };
        let mut rows: Vec<_> = self.drawn.iter().map(row).collect();
        rows.sort_by_key(|(merit, placing)| (Reverse(*merit), placing.entrant));
        let placed = |(merit, placing): &(_, Placing)| Placing {
            place: 1 + rows.iter().filter(|other| other.0 > *merit).count() as u32,
            ..placing.clone()
        };
        rows.iter().map(placed).collect()
    }

    pub fn into_rounds(self) -> Vec<Round> {
        let round = |(name, ties): (String, Vec<Judged>)| Round {
            name,
            ties: ties.into_iter().map(|judged| judged.tie).collect(),
        };
        round_names(self.format, self.drawn.len()).into_iter().zip(self.rounds).map(round).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::super::tie::tests::leg;
    use super::*;

    fn end() -> impl Strategy<Value = End> {
        let player = || proptest::option::of(0..2_usize);
        prop_oneof![
            6 => (player(), [0..3_u32, 0..3_u32], any::<bool>())
                .prop_map(|(winner, scores, forfeited)| End::Played { winner, scores, forfeited }),
            1 => player().prop_map(|came| End::NoShow { came }),
            1 => Just(End::Void),
        ]
    }

    /// Plays a cup out, and gives it with each tie that was played.
    fn played(format: Format, entrants: u32, games: u32, ends: &[End]) -> (Bracket, Vec<[u32; 2]>) {
        let (mut legs, mut ends, mut met) = (Legs::new(), ends.iter().cycle(), Vec::new());
        loop {
            let bracket = Bracket::new(format, (1..=entrants).collect(), games, &legs);
            let due = bracket.due();
            let players: HashSet<u32> = due.iter().flat_map(|due| due.entrants).collect();
            assert_eq!(players.len(), 2 * due.len(), "nobody plays two games at once");
            assert_eq!(due.is_empty(), bracket.champion().is_some());
            if due.is_empty() {
                return (bracket, met);
            }
            for due in due {
                met.extend((due.leg == 0).then_some(due.entrants));
                legs.entry((due.round, due.tie)).or_default().push(leg(*ends.next().unwrap()));
            }
        }
    }

    #[test]
    fn byes_are_spread_over_the_bracket() {
        let round = first_round(&[1, 2, 3, 4, 5, 6]);
        assert_eq!(
            round.iter().map(|tie| tie[1]).collect::<Vec<_>>(),
            [Some(5), None, Some(6), None]
        );
        assert_eq!(round_names(Format::Knockout, 30), ["R32", "R16", "QF", "SF", "F"]);
    }

    proptest! {
        #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_knockout_puts_all_but_its_champion_out(entrants in 2..=32_u32, games in 1..=2_u32, ends in prop::collection::vec(end(), 1..40)) {
            let (bracket, met) = played(Format::Knockout, entrants, games, &ends);
            prop_assert_eq!(met.len() as u32, entrants - 1);
            prop_assert_eq!(bracket.champion(), bracket.rounds.last().unwrap()[0].tie.winner);
            prop_assert_eq!(bracket.table()[1].place, 2);
        }

        #[test]
        fn in_a_round_robin_all_meet_once_and_start_about_as_often(entrants in 2..=13_u32, games in 1..=2_u32, ends in prop::collection::vec(end(), 1..40)) {
            let (bracket, met) = played(Format::RoundRobin, entrants, games, &ends);
            let pairs: HashSet<_> = met.iter().map(|&[a, b]| (a.min(b), a.max(b))).collect();
            prop_assert_eq!([met.len(), pairs.len()], [(entrants * (entrants - 1) / 2) as usize; 2]);
            for entrant in 1..=entrants {
                let starts = met.iter().filter(|pair| pair[0] == entrant).count() as u32;
                prop_assert!((2 * starts).abs_diff(entrants - 1) <= 1);
            }
            prop_assert!(bracket.table().is_sorted_by_key(|placing| Reverse(placing.half_points)));
        }
    }
}
