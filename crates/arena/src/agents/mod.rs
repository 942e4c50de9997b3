//! Who plays here.

mod built_in;
mod card;
mod recipe;
mod roster;
mod search;

pub(crate) use recipe::Recipe;
pub(crate) use roster::{Agent, Roster};
