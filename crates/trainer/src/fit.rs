//! Least squares by stochastic gradient descent.

use engine::othello::patterns::{FEATURES, Patterns, STAGES, stage, weight_numbers};
use engine::othello::{DISC, Weights};
use rand::seq::SliceRandom;
use rules::othello::Position;

use crate::Dice;
use crate::selfplay::Sample;

/// What fits in a weight's byte.
const HEAVIEST: f32 = i8::MAX as f32 / DISC as f32;

/// The weights in discs, unrounded.
pub struct Model {
    patterns: Patterns,
    numbers: Vec<u32>,
    weights: Vec<[f32; STAGES]>,
}

impl Model {
    /// Knows nothing: every weight is zero.
    pub fn new() -> Model {
        let (numbers, count) = weight_numbers();
        Model { patterns: Patterns::default(), numbers, weights: vec![[0.0; STAGES]; count] }
    }

    pub fn file(&self) -> Vec<u8> {
        let rounded = |discs: f32| (discs * DISC as f32).round() as i8;
        Weights::write(self.weights.iter().map(|stages| stages.map(rounded)))
    }

    /// The root of the mean squared error, in discs.
    pub fn error(&self, samples: &[Sample]) -> f64 {
        let squared =
            |sample: &Sample| f64::from(self.miss(sample, &self.features(sample.position))).powi(2);
        (samples.iter().map(squared).sum::<f64>() / samples.len() as f64).sqrt()
    }

    pub fn fit(&mut self, samples: &mut [Sample], passes: usize, dice: &mut Dice) {
        // A weight that is seldom met must learn more from each meeting.
        let mut rates = vec![0.0f32; self.weights.len()];
        for sample in &*samples {
            self.features(sample.position).into_iter().for_each(|number| rates[number] += 1.0);
        }
        rates.iter_mut().for_each(|rate| *rate = 0.6 / (*rate + 400.0).sqrt());
        // A filling is worth much the same at nearby stages, so they learn along.
        let shares: [[f32; STAGES]; STAGES] = std::array::from_fn(|met| {
            std::array::from_fn(|stage| 1.0 / (1.0 + met.abs_diff(stage).pow(2) as f32 / 8.0))
        });

        let mut steps_left = passes * samples.len();
        let steps = steps_left as f32;
        for _ in 0..passes {
            samples.shuffle(dice);
            for sample in &*samples {
                let features = self.features(sample.position);
                let miss = self.miss(sample, &features) * steps_left as f32 / steps;
                let changes = shares[stage(sample.position)].map(|share| share * miss);
                for number in features {
                    let rate = rates[number];
                    for (weight, change) in self.weights[number].iter_mut().zip(changes) {
                        *weight = (*weight + rate * change).clamp(-HEAVIEST, HEAVIEST);
                    }
                }
                steps_left -= 1;
            }
        }
    }

    fn features(&self, position: Position) -> [usize; FEATURES] {
        let (mut features, mut count) = ([0; FEATURES], 0);
        self.patterns.entries(position, [position.legal(), position.pass().legal()], |entry| {
            features[count] = self.numbers[entry] as usize;
            count += 1;
        });
        features
    }

    fn miss(&self, sample: &Sample, features: &[usize]) -> f32 {
        let stage = stage(sample.position);
        let guess: f32 = features.iter().map(|&number| self.weights[number][stage]).sum();
        sample.discs - guess.clamp(-64.0, 64.0)
    }
}
