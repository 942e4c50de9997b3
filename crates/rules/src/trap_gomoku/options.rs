use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

use super::TrapGomoku;
use crate::Seed;
use crate::grid::{Cell, Cells};

const FEWEST_DRAWN: u32 = 10;
const MOST: u32 = 15;

/// Where the traps are, written `{"traps":["c3","o15"]}`. By default there are none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
pub struct Options {
    traps: Cells,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadTraps {
    #[error("a trap must be a cell from a1 to o15, not \"{0}\"")]
    NotOnBoard(String),
    #[error("there may be up to {MOST} traps, not {0}")]
    TooMany(u32),
}

impl Options {
    pub(super) fn draw(seed: &Seed) -> Options {
        let mut rng = ChaCha20Rng::from_seed(seed.0);
        // The remainder's bias is below one part in 10^16.
        let mut below = |bound: u32| (rng.next_u64() % u64::from(bound)) as u8;
        let count = FEWEST_DRAWN + u32::from(below(MOST - FEWEST_DRAWN + 1));
        let (mut traps, size) = (Cells::default(), TrapGomoku::SIZE);
        while traps.len() < count {
            let place = below(u32::from(size * size));
            traps.insert(Cell::wrapping(place / size, place % size));
        }
        Options { traps }
    }

    pub fn traps(&self) -> Cells {
        self.traps
    }
}

/// A misspelt option is refused, since it would silently give a game without traps.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    traps: Vec<String>,
}

impl From<Options> for Written {
    fn from(options: Options) -> Written {
        Written { traps: options.traps.into_iter().map(|cell| cell.to_string()).collect() }
    }
}

impl TryFrom<Written> for Options {
    type Error = BadTraps;

    fn try_from(written: Written) -> Result<Options, BadTraps> {
        let board = Cells::square(TrapGomoku::SIZE);
        let read = |text: &String| {
            let cell = text.trim().parse().ok().filter(|&cell| board.contains(cell));
            cell.ok_or_else(|| BadTraps::NotOnBoard(text.chars().take(24).collect()))
        };
        let traps: Cells = written.traps.iter().map(read).collect::<Result<_, _>>()?;
        if traps.len() > MOST { Err(BadTraps::TooMany(traps.len())) } else { Ok(Options { traps }) }
    }
}
