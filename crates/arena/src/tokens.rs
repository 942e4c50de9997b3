//! Ids and bearer tokens.

use rand::RngExt;
use sha2::{Digest, Sha256};

/// Without i, l, o and u, so that an id can be read aloud.
const DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

fn digits(number: u64, count: u32) -> impl Iterator<Item = char> {
    (0..count).rev().map(move |place| char::from(DIGITS[(number >> (5 * place)) as usize % 32]))
}

pub fn random_id() -> String {
    digits(rand::random(), 10).collect()
}

/// An id that starts with the time, so that new rows land together in their indexes.
pub fn timed_id() -> String {
    digits(crate::now() as u64 / 1000, 7).chain(digits(rand::random(), 9)).collect()
}

/// 256 random bits in hex.
pub fn secret() -> String {
    hex::encode(rand::rng().random::<[u8; 32]>())
}

/// What is stored in place of a token. A token is random, so a fast hash is enough.
pub fn fingerprint(token: &str) -> String {
    hex::encode(Sha256::digest(token.trim()))
}
