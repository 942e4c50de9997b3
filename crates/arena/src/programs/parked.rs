//! Programs that wait for a person's move. The game holds no task meanwhile, but its program
//! should keep what it remembers. One that is dropped here simply starts afresh.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use model::{BySide, GameId};

use crate::games::Seated;

/// Each holds memory that games between agents are waiting for.
const PLACES: usize = 8;
const PATIENCE: Duration = Duration::from_mins(10);

/// The longest waiting first.
#[derive(Default)]
pub(crate) struct Parked(Mutex<Vec<(GameId, Instant, BySide<Seated>)>>);

impl Parked {
    pub fn park(&self, game: &GameId, players: BySide<Seated>) {
        let mut parked = self.0.lock().unwrap();
        parked.push((game.clone(), Instant::now(), players));
        let excess = parked.len().saturating_sub(PLACES);
        parked.drain(..excess);
    }

    pub fn take(&self, game: &GameId) -> Option<BySide<Seated>> {
        let mut parked = self.0.lock().unwrap();
        let place = parked.iter().position(|parked| parked.0 == *game)?;
        Some(parked.remove(place).2)
    }

    /// Drops those that have waited long, and one more if their memory is `needed`.
    pub fn thin_out(&self, needed: bool) {
        let mut parked = self.0.lock().unwrap();
        parked.retain(|parked| parked.1.elapsed() < PATIENCE);
        if needed && !parked.is_empty() {
            parked.remove(0);
        }
    }
}
