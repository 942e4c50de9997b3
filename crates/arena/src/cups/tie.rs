//! What the games of two entrants add up to.

use std::cmp::Ordering;

use model::{Decider, Leg, Tally, Tie};

/// A game that the arena voids is played anew this often, and then counts as a draw.
const REPLAYS: u32 = 2;

/// How a game ended. Players are counted as in their tie, whichever side they had.
#[derive(Clone, Copy, Debug)]
pub(super) enum End {
    Played { winner: Option<usize>, scores: [u32; 2], forfeited: bool },
    NoShow { came: Option<usize> },
    Void,
}

#[derive(Clone, Debug)]
pub(super) struct Judged {
    pub tie: Tie,
    pub tallies: [Tally; 2],
    /// Games lost by a fault, by resigning or by not coming.
    pub forfeits: [u32; 2],
    pub missed: [bool; 2],
    /// If a game is due now, whether the second entrant moves first in it.
    pub due: Option<bool>,
}

impl Judged {
    /// A tie of which an entrant is not known, or is a bye.
    pub fn open(entrants: [Option<u32>; 2]) -> Judged {
        let tie = Tie {
            entrants,
            half_points: [0; 2],
            scores: [0; 2],
            legs: Vec::new(),
            done: false,
            winner: None,
            decider: None,
        };
        Judged { tie, tallies: Default::default(), forfeits: [0; 2], missed: [false; 2], due: None }
    }

    pub fn bye(entrant: u32) -> Judged {
        let mut bye = Judged::open([Some(entrant), None]);
        (bye.tie.done, bye.tie.winner, bye.tie.decider) = (true, Some(entrant), Some(Decider::Bye));
        bye
    }
}

/// `legs` are in order, and `games` of them must count. Only a knockout must have a winner.
pub(super) fn judge(
    entrants: [u32; 2],
    legs: &[(Leg, Option<End>)],
    games: u32,
    knockout: bool,
) -> Judged {
    let Judged { mut tie, mut tallies, mut forfeits, mut missed, .. } =
        Judged::open(entrants.map(Some));
    let (mut counted, mut voids) = (0, 0);
    for (leg, end) in legs {
        tie.legs.push(leg.clone());
        let winner = match *end {
            None => break,
            Some(End::Void) if voids < REPLAYS => {
                voids += 1;
                continue;
            }
            Some(End::Void) => None,
            Some(End::Played { winner, scores, forfeited }) => {
                tie.scores = [0, 1].map(|player| tie.scores[player] + scores[player]);
                winner.inspect(|winner| forfeits[1 - winner] += u32::from(forfeited))
            }
            Some(End::NoShow { came }) => {
                for player in [0, 1] {
                    missed[player] = came != Some(player);
                    match missed[player] {
                        true => {
                            forfeits[player] += games - counted;
                            tallies[player].losses += games - counted;
                        }
                        false => tallies[player].wins += games - counted,
                    }
                }
                counted = games;
                break;
            }
        };
        for player in [0, 1] {
            match winner {
                None => tallies[player].draws += 1,
                Some(winner) if winner == player => tallies[player].wins += 1,
                Some(_) => tallies[player].losses += 1,
            }
        }
        (counted, voids) = (counted + 1, 0);
    }
    tie.half_points = tallies.map(|tally| 2 * tally.wins + tally.draws);
    if counted < games {
        let is_under_way = legs.iter().any(|leg| leg.1.is_none());
        let due = (!is_under_way).then_some(counted % 2 == 1);
        return Judged { tie, tallies, forfeits, missed, due };
    }

    let first_is_ahead = |[first, second]: [u32; 2]| first.cmp(&second);
    // Forfeits come before the score, or resigning early would save discs.
    let tests = [
        (Decider::NoShow, first_is_ahead(missed.map(u32::from)).reverse()),
        (Decider::Points, first_is_ahead(tie.half_points)),
        (Decider::Forfeits, first_is_ahead(forfeits).reverse()),
        (Decider::Score, first_is_ahead(tie.scores)),
        (Decider::Signup, first_is_ahead(entrants).reverse()),
    ];
    let tests = if knockout { &tests[..] } else { &tests[1..2] };
    if let Some(&(decider, order)) = tests.iter().find(|test| test.1 != Ordering::Equal) {
        (tie.winner, tie.decider) = (Some(entrants[usize::from(order.is_lt())]), Some(decider));
    }
    tie.done = true;
    Judged { tie, tallies, forfeits, missed, due: None }
}

#[cfg(test)]
pub(super) mod tests {
    use model::MatchStatus;

    use super::*;

    pub fn leg(end: End) -> (Leg, Option<End>) {
        let (room, game_id) = Default::default();
        (Leg { room, game_id, status: MatchStatus::Ended, swapped: false }, Some(end))
    }

    fn won(winner: usize, scores: [u32; 2], forfeited: bool) -> End {
        End::Played { winner: Some(winner), scores, forfeited }
    }

    fn decided(ends: &[End]) -> Option<(u32, Decider)> {
        let legs: Vec<_> = ends.iter().copied().map(leg).collect();
        let tie = judge([7, 3], &legs, 2, true).tie;
        tie.winner.zip(tie.decider)
    }

    #[test]
    fn each_tie_break_waits_for_the_one_before() {
        let (near, wide) = (won(0, [33, 31], false), won(1, [10, 54], false));
        assert_eq!(decided(&[near]), None);
        assert_eq!(decided(&[near, near]), Some((7, Decider::Points)));
        assert_eq!(decided(&[near, wide]), Some((3, Decider::Score)));
        assert_eq!(decided(&[wide, won(0, [2, 2], true)]), Some((7, Decider::Forfeits)));
        assert_eq!(decided(&[near, won(1, [31, 33], false)]), Some((3, Decider::Signup)));
        assert_eq!(decided(&[wide, End::NoShow { came: Some(0) }]), Some((7, Decider::NoShow)));
        assert_eq!(decided(&[End::NoShow { came: None }]), Some((3, Decider::Signup)));
    }

    #[test]
    fn a_void_game_is_replayed_twice_and_then_drawn() {
        let due = |voids| judge([1, 2], &vec![leg(End::Void); voids], 2, true).due;
        assert_eq!(
            [0, 2, 3, 5, 6].map(due),
            [Some(false), Some(false), Some(true), Some(true), None]
        );
    }
}
