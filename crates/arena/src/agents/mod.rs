//! Who plays here.

mod built_in;
mod card;
mod recipe;
mod roster;
mod search;

pub(crate) use recipe::{Chat, Manner, Recipe, Remote};
pub(crate) use roster::{Agent, Roster};
pub(crate) use search::fold;
