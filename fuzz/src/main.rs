//! What must hold of our parsers, whatever they are given. `scripts/fuzz` builds this with
//! libFuzzer; without, it only checks the seeds.
#![cfg_attr(feature = "libfuzzer", no_main)]

#[cfg(feature = "libfuzzer")]
mod driver;
mod play;
mod targets;

#[allow(dead_code, reason = "only what reads a source is used")]
#[path = "../../crates/sandbox/src/language.rs"]
mod language;
#[allow(dead_code, reason = "the hashes are for asking a node")]
#[path = "../../crates/near/src/outcome.rs"]
mod outcome;
#[path = "../../crates/referee/src/text/reading.rs"]
mod reading;
#[path = "../../crates/sandbox/src/source.rs"]
mod source;

// `outcome` looks for these here.
use near::{Account, Amount, Transfer};

#[cfg(not(feature = "libfuzzer"))]
fn main() {
    for target in targets::ALL {
        println!("{}", target.name);
        (target.seeds)().iter().for_each(|seed| (target.check)(seed));
    }
}
