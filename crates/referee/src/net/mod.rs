//! Calls to outside services: where they may go, and how long and large they may get.

mod address;
mod client;
mod endpoint;
mod guard;
mod meter;

pub use address::{Address, Secret};
pub use client::{Client, REPLY_LIMIT};
pub(crate) use client::{Failure, Response};
pub use endpoint::Endpoint;
pub use guard::{AllowedHost, is_public};
pub(crate) use meter::{Meter, Patience, RETRIES};
