//! All that a GTP or NBoard engine prints: each turn gives a legal move that it named, or a loss.

use referee::{Player, Protocol};
use rules::GameKind;

use super::{pick, picking};
use crate::play::{ask, played};

pub fn seeds() -> Vec<Vec<u8>> {
    vec![
        picking(0, "Hello\n=\n\n=\n\n= F5\n\n= d6\r\n\r\n= resign\n? no\n"),
        picking(1, "pong 1\nstatus\n=== F5/0.5/1\npong 1\n=== d6 0 0\npong 2\n=== PA\n"),
    ]
}

pub fn check(input: &[u8]) {
    let (protocol, output) = pick(&[Protocol::Gtp, Protocol::NBoard { depth: None }], input);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &output).unwrap();
    let command = format!("cat '{}'", file.path().display()).parse().unwrap();
    let (player, mut table) = (Player::guest(&command, protocol), played(GameKind::Othello, 0));
    while table.to_ask().is_some() {
        let action = ask(&player, &mut *table).action;
        assert!(action.iter().all(|action| output.to_lowercase().contains(action)));
    }
}
