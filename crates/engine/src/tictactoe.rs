use rules::Side;
use rules::tictactoe::TicTacToe;

use crate::lookahead::{Estimated, Lookahead};

impl Estimated for TicTacToe {
    const DESCRIPTIONS: [&str; 2] = [
        "Takes a win and blocks yours, but does not see a fork coming.",
        "Plays perfectly: the best that you can get is a draw.",
    ];
    const LOOKAHEADS: [Lookahead; 2] =
        [Lookahead { depth: 2, width: 9, noise: 0 }, Lookahead { depth: 9, width: 9, noise: 0 }];

    fn prospects(&self, _: Side) -> i32 {
        0
    }
}
