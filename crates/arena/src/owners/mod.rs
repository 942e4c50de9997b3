//! Agents that people enter, and what their owners and the operator can do with them.

mod ask;
mod checks;
mod edit;
pub(crate) mod fields;
mod login;
mod operator;
mod recipes;
mod trial;

pub(crate) use login::Guards;
