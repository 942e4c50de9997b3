//! Takes the place of the link to a helper on systems that have no sandbox.

use crate::plan::Plan;
use crate::{Turn, Unavailable};

/// Does nothing on this system.
pub fn run_if_helper() {}

#[derive(Debug)]
pub(crate) enum Link {}

impl Link {
    pub async fn start(_: &Plan) -> Result<Link, Unavailable> {
        Err(Unavailable("the sandbox needs 64-bit Linux".into()))
    }

    pub async fn ask(&mut self, _: &str) -> Result<Turn, Unavailable> {
        match *self {}
    }
}

pub(crate) fn machine_memory_mb() -> u64 {
    0
}
