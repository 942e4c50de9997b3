//! Positions to solve: one that is read has no square twice, and reads the same once written out.

use referee::Sight;
use rules::othello::Othello;
use rules::othello::records::problems;
use rules::{Game, GameKind, Side};

use crate::play::played;

pub fn seeds() -> Vec<String> {
    let seed = |(moves, gap)| match played(GameKind::Othello, moves).sight(None) {
        Sight::Rows(rows) => format!("{} X; a1:+2\n", rows.join(gap)),
        Sight::Situation(_) => unreachable!("Othello has a board"),
    };
    [(0, ""), (10, "/"), (30, "\n"), (50, "\n,\r\n")].map(seed).into()
}

pub fn check(input: &[u8]) {
    let mut last = 0;
    for (line, position) in problems(&String::from_utf8_lossy(input)) {
        assert!(line > std::mem::replace(&mut last, line));
        let Ok(game) = position else { continue };
        assert_eq!(game.discs(Side::First).0 & game.discs(Side::Second).0, 0);
        let Some(side) = game.to_move() else { continue };
        let written = format!("{} {}", Othello::rows(&game).unwrap().concat(), side.mark());
        assert_eq!(problems(&written).collect::<Vec<_>>(), [(1, Ok(game))]);
    }
}
