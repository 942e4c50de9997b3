//! The sequential test against simulated players of known strength.

use model::Finding;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use referee::SequentialTest;

const RUNS: u32 = 1000;

/// Two players whose lead, draws and openings are known.
#[derive(Clone, Copy, Debug)]
struct Matchup {
    elo: f64,
    /// The share of games that are drawn.
    draws: f64,
    /// The share of pairs whose opening decides both games, which are then one win each.
    lopsided: f64,
}

const STYLES: [(f64, f64); 3] = [(0.0, 0.0), (0.6, 0.0), (0.05, 0.5)];

impl Matchup {
    fn pair(self, rng: &mut Xoshiro256PlusPlus) -> u32 {
        if rng.random_bool(self.lopsided) {
            return 2;
        }
        let lead = 1.0 / (1.0 + 10_f64.powf(-self.elo / 400.0)) - 0.5;
        let wins = 0.5 + lead / (1.0 - self.lopsided) / (1.0 - self.draws);
        let mut game =
            || if rng.random_bool(self.draws) { 1 } else { 2 * u32::from(rng.random_bool(wins)) };
        game() + game()
    }
}

#[test]
fn each_wrong_verdict_comes_about_once_in_twenty() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for (draws, lopsided) in STYLES {
        for (elo, wrong) in [(0.0, Finding::Better), (50.0, Finding::NotBetter)] {
            let (matchup, mut errors, mut pairs) = (Matchup { elo, draws, lopsided }, 0, 0);
            for _ in 0..RUNS {
                let mut test = SequentialTest { margin: 50, pairs: [0; 5] };
                let finding = loop {
                    test.add_pair(matchup.pair(&mut rng));
                    match test.finding() {
                        Finding::Undecided => pairs += 1,
                        decided => break decided,
                    }
                };
                errors += u32::from(finding == wrong);
            }
            println!("{matchup:?}: {errors} errors in {RUNS}, {} pairs a test", pairs / RUNS + 1);
            // 50 are allowed, and two standard errors of the count are 14.
            assert!((15..=64).contains(&errors), "{matchup:?}: {errors}");
        }
    }
}

#[test]
fn the_interval_holds_the_true_lead_nineteen_times_in_twenty() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for (draws, lopsided) in STYLES {
        let matchup = Matchup { elo: 80.0, draws, lopsided };
        let holds = |_: &u32| {
            let mut test = SequentialTest { margin: 50, pairs: [0; 5] };
            (0..100).for_each(|_| test.add_pair(matchup.pair(&mut rng)));
            let evidence = test.evidence();
            (evidence.elo_low..=evidence.elo_high).contains(&80)
        };
        let held = (0..RUNS).filter(holds).count();
        assert!((930..=970).contains(&held), "{matchup:?}: {held}");
    }
}

#[test]
fn a_perfect_record_has_finite_figures() {
    let swept = SequentialTest { margin: 50, pairs: [0, 0, 0, 0, 50] }.evidence();
    // 50.5 points of 51, and 50 times the logarithm of 0.5715 / 0.5.
    assert_eq!((swept.elo, swept.finding), (802, Finding::Better));
    assert!((swept.llr - 6.680).abs() < 0.001, "{swept:?}");
    assert!(swept.elo_low > 400 && swept.elo_high < 1500, "{swept:?}");
}

#[test]
fn a_player_that_only_ever_splits_pairs_is_not_better() {
    let finding = |count| SequentialTest { margin: 50, pairs: [0, 0, count, 0, 0] }.finding();
    assert_eq!([finding(19), finding(20)], [Finding::Undecided, Finding::NotBetter]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn figures_are_finite_ordered_and_mirrored(
        pairs in prop::array::uniform5(prop_oneof![Just(0_u32), 0..5_u32, 0..100_000_u32]),
        margin in 1..=200_u32,
    ) {
        let mut test = SequentialTest { margin, pairs };
        let ours = test.evidence();
        prop_assert!(ours.llr.is_finite() && ours.elo_low > -3000 && ours.elo_high < 3000);
        prop_assert!(ours.elo_low <= ours.elo && ours.elo <= ours.elo_high);

        test.add_pair(4);
        prop_assert!(test.evidence().llr >= ours.llr, "a won pair never counts against");

        let theirs = SequentialTest { margin, pairs: [4, 3, 2, 1, 0].map(|at| pairs[at]) }.evidence();
        prop_assert!((theirs.elo + ours.elo).abs() + (theirs.elo_low + ours.elo_high).abs() <= 1);
    }
}
