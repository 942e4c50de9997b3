//! A room is a game whose players have to come to it, with a chat. The game is played like any
//! other; the room adds who is there, what they say and when it closes.

mod chat;
mod lobby;
mod opening;
mod seats;
mod stored;
mod timers;

pub(crate) use lobby::Wanted;
pub(crate) use opening::{CupPlace, Setting, rules_options};
pub(crate) use seats::Asked;
pub(crate) use stored::StoredRoom;
pub(crate) use timers::{NO_SHOW, close, end_room};
