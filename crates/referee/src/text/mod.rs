//! What all agents that answer in text share: the request, the reading and the second tries.

mod reading;
mod request;
mod tries;

pub use request::request;
pub(crate) use request::{Request, Scene};
pub use tries::TextSettings;
pub(crate) use tries::{Adapter, Reply, converse};
