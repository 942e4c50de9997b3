//! Who plays here.

mod built_in;
mod card;
mod pull;
mod recipe;
mod roster;
mod search;

pub(crate) use pull::{Presence, Role, duel_id, issue_key, plain_id};
pub(crate) use recipe::{Chat, Manner, Recipe, Remote};
pub(crate) use roster::{Agent, Roster};
pub(crate) use search::fold;
