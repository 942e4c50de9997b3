use rules::Side;
use rules::grid::Cells;
use rules::xgame::XGame;

use crate::lookahead::{Estimated, Lookahead};
use crate::tally::Tally;

/// Of a pattern that can still be completed, by the stones that it has.
const WORTHS: [i32; 5] = [2, 6, 14, 28, 80];

impl Estimated for XGame {
    const DESCRIPTIONS: [&str; 2] = [
        "Builds patterns and spoils yours, without thinking ahead.",
        "Looks four moves ahead for stones that serve several patterns at once.",
    ];
    const LOOKAHEADS: [Lookahead; 2] = [
        Lookahead { depth: 1, width: 100, noise: 30 },
        Lookahead { depth: 4, width: 10, noise: 2 },
    ];

    fn prospects(&self, side: Side) -> i32 {
        let usable = Cells::square(XGame::SIZE) & !self.stones(!side);
        let possible = XGame::spread(usable).into_iter().fold(usable, |all, arm| all & arm);
        Tally::of(XGame::spread(self.stones(side)), possible).worth(WORTHS)
    }
}
