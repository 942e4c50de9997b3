//! The ladder: which pairs are played and counted, and the ratings that follow from them.

mod outdated;
mod pairs;
mod placement;
mod rating;
mod standings;

pub(crate) use outdated::{outdate, place_again};
pub(crate) use placement::PLACEMENT_PAIRS;
pub(crate) use standings::Ladders;
