//! Small pieces that several pages share.

mod chart;
pub mod choose;
mod errand;
mod exports;
mod field;
mod figures;
mod icon;
mod name;
mod search;
mod tabs;
mod tries;

pub use chart::RatingChart;
pub use errand::{Errand, Trouble};
pub use exports::exports;
pub use field::{Form, FormTrouble, bound_line, field, line};
pub use figures::{pager, rating, status_tag, tally_bar, tally_cells, tally_heads};
pub use icon::{Glyph, icon};
pub use name::{name_field, name_form};
pub use search::{AgentSearch, Sheet};
pub use tabs::game_tabs;
pub use tries::{costs, tries};
