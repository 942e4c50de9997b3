//! A Bradley-Terry fit of the counted games, on the Elo scale. A draw is half a win.

/// What an agent is taken to be before any game. The spread keeps a perfect record finite.
const PRIOR_MEAN: f64 = 1500.0;
const PRIOR_SPREAD: f64 = 400.0;
const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
const PRIOR_WEIGHT: f64 = (ELO_PER_LOGIT / PRIOR_SPREAD) * (ELO_PER_LOGIT / PRIOR_SPREAD);

/// One agent's results against one opponent, named by its index.
#[derive(Clone, Copy, Debug)]
pub(super) struct Meeting {
    pub opponent: usize,
    pub games: f64,
    pub points: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    pub rating: f64,
    /// Half the 95% interval, in which a game tells less the less is known of the opponent.
    pub margin: f64,
}

/// The most probable ratings, given each agent's meetings. Every meeting is listed for both sides.
pub(super) fn fit(meetings: &[Vec<Meeting>]) -> Vec<Estimate> {
    let mut strength = vec![0.0_f64; meetings.len()];
    let slope_and_curve = |agent: usize, strength: &[f64]| {
        meetings[agent].iter().fold(
            (-PRIOR_WEIGHT * strength[agent], PRIOR_WEIGHT),
            |(slope, curve), meeting| {
                let expected = expected(strength[agent], strength[meeting.opponent]);
                (
                    slope + meeting.points - meeting.games * expected,
                    curve + meeting.games * expected * (1.0 - expected),
                )
            },
        )
    };
    for _ in 0..2000 {
        let mut largest_step = 0.0_f64;
        for agent in 0..meetings.len() {
            let (slope, curve) = slope_and_curve(agent, &strength);
            // Far from the top a full Newton step overshoots.
            let step = (slope / curve).clamp(-1.0, 1.0);
            strength[agent] += step;
            largest_step = largest_step.max(step.abs());
        }
        // The best fit has mean zero, and single steps would take long to drift there.
        let mean = strength.iter().sum::<f64>() / strength.len().max(1) as f64;
        strength.iter_mut().for_each(|strength| *strength -= mean);
        if largest_step < 1e-8 {
            break;
        }
    }
    let known: Vec<f64> =
        (0..meetings.len()).map(|agent| slope_and_curve(agent, &strength).1).collect();
    let estimate = |agent: usize| {
        let told = |meeting: &Meeting| {
            let expected = expected(strength[agent], strength[meeting.opponent]);
            let weight = meeting.games * expected * (1.0 - expected);
            // Part of what is known of the opponent comes from this very meeting.
            weight * (1.0 - weight / known[meeting.opponent])
        };
        let weight = PRIOR_WEIGHT + meetings[agent].iter().map(told).sum::<f64>();
        Estimate {
            rating: PRIOR_MEAN + ELO_PER_LOGIT * strength[agent],
            margin: 1.96 * ELO_PER_LOGIT / weight.sqrt(),
        }
    };
    (0..meetings.len()).map(estimate).collect()
}

fn expected(own: f64, opponent: f64) -> f64 {
    1.0 / (1.0 + (opponent - own).exp())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// Each result is two agents, their games and the first one's points.
    fn rate(agents: usize, results: &[(usize, usize, f64, f64)]) -> Vec<Estimate> {
        let mut meetings = vec![Vec::new(); agents];
        for &(a, b, games, points) in results.iter().filter(|result| result.0 != result.1) {
            meetings[a].push(Meeting { opponent: b, games, points });
            meetings[b].push(Meeting { opponent: a, games, points: games - points });
        }
        fit(&meetings)
    }

    #[test]
    fn three_wins_in_four_are_worth_191_points() {
        let fitted = rate(2, &[(0, 1, 40_000.0, 30_000.0)]);
        assert_eq!((fitted[0].rating - fitted[1].rating).round(), 191.0);
    }

    #[test]
    fn a_perfect_record_is_finite_and_uncertain() {
        let results: Vec<_> = (1..100).map(|opponent| (0, opponent, 2.0, 2.0)).collect();
        let best = rate(100, &results)[0];
        assert!((2000.0..3000.0).contains(&best.rating), "{best:?}");
        assert!((200.0..784.0).contains(&best.margin), "{best:?}");
    }

    #[test]
    fn the_interval_holds_the_true_rating_19_times_in_20() {
        const AGENTS: usize = 1000;
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        // Twelve uniform draws add up to nearly a standard normal one.
        let mut normal = || (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0;
        let truth: Vec<f64> = (0..AGENTS).map(|_| PRIOR_MEAN + PRIOR_SPREAD * normal()).collect();
        let mut results = Vec::new();
        for a in (0..AGENTS).cycle().take(8 * AGENTS) {
            let b = rng.random_range(0..AGENTS);
            let odds = 1.0 / (1.0 + 10_f64.powf((truth[b] - truth[a]) / 400.0));
            results.push((a, b, 2.0, (0..2).filter(|_| rng.random_bool(odds)).count() as f64));
        }
        let fitted = rate(AGENTS, &results);
        let held = fitted
            .iter()
            .zip(&truth)
            .filter(|(fit, truth)| (fit.rating - **truth).abs() < fit.margin);
        let held = held.count();
        assert!((920..=975).contains(&held), "{held} of {AGENTS}");
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn order_does_not_matter_and_a_win_never_hurts(
            pairs in prop::collection::vec((0..8_usize, 0..8_usize, 0..=3_u8), 1..30)
        ) {
            let results: Vec<_> = pairs.iter().map(|&(a, b, halves)| (a, b, 2.0, f64::from(halves) / 2.0)).collect();
            let fitted = rate(8, &results);

            let mirrored: Vec<_> = results.iter().rev().map(|&(a, b, games, points)| (7 - a, 7 - b, games, points)).collect();
            for (one, other) in fitted.iter().zip(rate(8, &mirrored).iter().rev()) {
                prop_assert!((one.rating - other.rating).abs() < 0.01);
            }

            let mut better = results.clone();
            better[0].3 += 0.5;
            let agent = better[0].0;
            prop_assert!(rate(8, &better)[agent].rating > fitted[agent].rating - 0.01);
        }
    }
}
