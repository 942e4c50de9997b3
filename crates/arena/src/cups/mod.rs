//! Cups run themselves: signup, draw, rooms, results, champion. Each step is one transaction under
//! the cup's lock and can be taken by any node, so a crash loses nothing.

mod bracket;
mod export;
mod planning;
mod running;
mod signup;
mod stored;
mod tie;

pub(crate) use bracket::round_names;
pub(crate) use stored::{CupRow, StoredCup};
