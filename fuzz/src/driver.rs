//! Hands libFuzzer's inputs to the target that `FUZZ_TARGET` names.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;
use std::{env, fs};

use tokio::signal::unix::{SignalKind, signal};

use crate::play::RUNTIME;
use crate::targets::{ALL, Target};

/// Long enough for quadratic work to run into libFuzzer's timeout.
const STRETCHED: usize = 200_000;

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").expect("FUZZ_TARGET is set");
    ALL.iter().find(|target| target.name == name).expect("FUZZ_TARGET names a target")
});
static STRETCHES: LazyLock<bool> = LazyLock::new(|| env::var("FUZZ_PASS") == Ok("long".into()));

libfuzzer_sys::fuzz_target!(init: prepare(), |input: &[u8]| {
    (TARGET.check)(&if *STRETCHES { stretched(input) } else { input.into() });
});

fn prepare() {
    // As Rust's own `main` would see to, writing to an engine that has ended is only an error.
    RUNTIME.block_on(async { drop(signal(SignalKind::pipe()).expect("signals can be caught")) });
    let Ok(corpus) = env::var("FUZZ_CORPUS") else { return };
    for (number, seed) in (TARGET.seeds)().into_iter().enumerate() {
        fs::write(format!("{corpus}/seed-{number}"), seed).expect("the corpus can be written");
    }
}

/// Repeats a short piece in its place. The same input always picks the same piece.
fn stretched(input: &[u8]) -> Vec<u8> {
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    let luck = hasher.finish() as usize;
    let (head, rest) = input.split_at(luck / 16 % input.len().max(1));
    let (piece, tail) = rest.split_at(rest.len().min(1 + luck % 16));
    [head, &piece.repeat(STRETCHED / piece.len().max(1)), tail].concat()
}
