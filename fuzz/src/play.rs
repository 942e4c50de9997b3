//! Games to ask about, and asking.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use referee::{Answer, Asking, Player, Table};
use rules::{GameKind, Seed};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::Semaphore;

pub const AMPLE: Duration = Duration::from_secs(60);

/// One thread, so that an input's coverage is all its own.
pub static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_current_thread().enable_all().build().unwrap());

/// A game after so many moves, or at its end.
pub fn played(kind: GameKind, moves: usize) -> Box<dyn Table> {
    let mut table = referee::table(kind, "{}", &Seed::default()).unwrap();
    for turn in 0..moves {
        let Some(side) = table.to_ask() else { break };
        let legal = table.legal_moves(side);
        table.play(side, &legal[turn * moves % legal.len()]).unwrap();
    }
    table
}

/// Asks for a move, which must be one of those on offer and playable, or else lose the game.
pub fn ask(player: &Player, table: &mut dyn Table) -> Answer {
    let (side, cores) = (table.to_ask().unwrap(), &Arc::new(Semaphore::new(1)));
    let asking = Asking { game_id: "1", time_limit: AMPLE, cores, luck: 0 };
    let answer = RUNTIME.block_on(player.ask(table, side, &asking));
    assert!(answer.action.iter().all(|action| table.legal_moves(side).contains(action)));
    answer.apply(table, side).expect("no reply makes a game void");
    answer
}
