//! A game's options on the first line, then a move a line: exactly the moves on offer are taken,
//! and the stored options and log give the same game again.

use referee::{draw_options, table};
use rules::{GameKind, Seed, Side};

use super::{pick, picking};
use crate::play::played;

pub fn seeds() -> Vec<Vec<u8>> {
    let seed = |kind: GameKind, options: &str| {
        let moves = played(kind, 70).moves().join("\n");
        picking(kind as usize, &format!("{options}\n{moves}"))
    };
    let drawn = GameKind::ALL.iter().map(|&kind| seed(kind, &draw_options(kind, &Seed::default())));
    let opening = seed(GameKind::Othello, r#"{"opening":["f5","d6"]}"#);
    drawn.chain([opening]).collect()
}

pub fn check(input: &[u8]) {
    let ((kind, text), seed) = (pick(GameKind::ALL, input), Seed::default());
    let mut lines = text.lines();
    let Ok(mut game) = table(kind, lines.next().unwrap_or("{}"), &seed) else { return };
    for line in lines.take(500) {
        let usual = game.notation(line.trim());
        assert!(usual.iter().all(|usual| game.notation(usual).as_ref() == Some(usual)));
        for side in Side::BOTH {
            let offered = usual.iter().any(|usual| game.legal_moves(side).contains(usual));
            assert_eq!(game.play(side, line).is_ok(), offered, "{line}");
            if offered {
                break;
            }
        }
    }

    let mut again = table(kind, &game.options().to_string(), &seed).unwrap();
    let log = game.log_from(0);
    while let Some(entry) = log.get(again.seq()) {
        again.play(entry.side, &entry.action).unwrap();
    }
    assert_eq!((again.options(), again.sight(None)), (game.options(), game.sight(None)));
}
