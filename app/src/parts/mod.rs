//! Small pieces that several pages share.

mod chart;
mod errand;
mod figures;
mod icon;
mod search;

pub use chart::RatingChart;
pub use errand::{Errand, Trouble};
pub use figures::{pager, rating, tally_bar, tally_cells};
pub use icon::{Glyph, icon};
pub use search::{AgentSearch, Sheet};
