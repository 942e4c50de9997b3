use rules::tessella::Tessella;
use rules::{Game, Side};

use crate::lookahead::{Estimated, Lookahead};

const CAPTURE: i32 = 100;

impl Estimated for Tessella {
    const DESCRIPTIONS: [&str; 2] = [
        "Captures when it can, and considers your reply.",
        "Looks four moves ahead and sets up double threats.",
    ];
    const LOOKAHEADS: [Lookahead; 2] =
        [Lookahead { depth: 2, width: 64, noise: 90 }, Lookahead { depth: 4, width: 64, noise: 4 }];

    fn prospects(&self, side: Side) -> i32 {
        // The side to move can carry out one threat at once.
        let threats = self.threats(side) as i32;
        let at_hand = if threats > 0 && self.to_move() == Some(side) { CAPTURE / 2 } else { 0 };
        CAPTURE * self.scores()[side] as i32 + at_hand + CAPTURE / 8 * threats
    }
}
