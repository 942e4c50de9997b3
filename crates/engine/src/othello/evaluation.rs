//! A guess at the final lead: the sum of a position's weights.

use std::sync::{Arc, LazyLock};

use rules::othello::{Generator, Position};

use super::patterns::{ENTRIES, Patterns, STAGES, stage, weight_numbers};

/// One disc of the final lead, in the unit of weights and of the search.
pub const DISC: i32 = 8;

pub struct Weights {
    patterns: Patterns,
    stages: Box<[[i8; ENTRIES]; STAGES]>,
}

impl Weights {
    /// Those of `data/weights.bin`.
    pub fn trained() -> Arc<Weights> {
        static TRAINED: LazyLock<Arc<Weights>> =
            LazyLock::new(|| Arc::new(Weights::read(include_bytes!("../../data/weights.bin"))));
        TRAINED.clone()
    }

    /// The file of some weights, each given at every stage. It holds the change from one stage to
    /// the next, which is small and so compresses well.
    pub fn write(weights: impl Iterator<Item = [i8; STAGES]>) -> Vec<u8> {
        let changes = |stages: [i8; STAGES]| {
            let mut last = 0;
            stages.map(|weight| weight.wrapping_sub(std::mem::replace(&mut last, weight)) as u8)
        };
        weights.flat_map(changes).collect()
    }

    /// Panics unless `file` is what [`Weights::write`] makes of a full set.
    pub fn read(file: &[u8]) -> Weights {
        let (numbers, count) = weight_numbers();
        assert_eq!(file.len(), count * STAGES, "the weights are for other patterns");
        let mut stages = vec![[0; ENTRIES]; STAGES];
        for (entry, number) in numbers.into_iter().enumerate() {
            let mut weight = 0i8;
            for (stage, &change) in stages.iter_mut().zip(&file[number as usize * STAGES..]) {
                weight = weight.wrapping_add(change as i8);
                stage[entry] = weight;
            }
        }
        Weights { patterns: Patterns::default(), stages: stages.try_into().expect("all are there") }
    }

    /// The position's worth to the side to move. That of a finished game is exact.
    #[inline(always)]
    pub fn evaluate(&self, generator: impl Generator, position: Position) -> i32 {
        let moves = generator.legal_for_both(position);
        if moves[0].0 | moves[1].0 == 0 {
            return DISC * final_lead(position);
        }
        let (weights, mut sum) = (&self.stages[stage(position)], 0i32);
        self.patterns.entries(
            position,
            moves,
            #[inline(always)]
            // SAFETY: a group's digits are -1, 0 or 1 whatever the bits, and no count is over 64,
            // so every entry is below `ENTRIES`.
            |entry| sum = sum.wrapping_add(unsafe { *weights.get_unchecked(entry) }.into()),
        );
        sum.clamp(-63 * DISC, 63 * DISC)
    }
}

/// The mover's lead in a finished game, with the empty squares counted for the winner. It is even.
#[inline(always)]
pub fn final_lead(position: Position) -> i32 {
    let lead = position.mover.count_ones() as i32 - position.opponent.count_ones() as i32;
    lead + lead.signum() * position.empty().len() as i32
}
