//! The ladder: which pairs are played and counted, and the ratings that follow from them.

mod pairs;
mod placement;
mod rating;
mod standings;

pub(crate) use placement::PLACEMENT_PAIRS;
pub(crate) use standings::Ladders;
