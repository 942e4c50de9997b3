use std::cmp::Ordering;

/// The places of the set bits in some words, lowest first. It knows its length and skips without
/// branching, since picking a random move is most of the work of a random game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bits<const WORDS: usize> {
    words: [u64; WORDS],
    len: u32,
}

impl<const WORDS: usize> Bits<WORDS> {
    pub const NONE: Self = Bits { words: [0; WORDS], len: 0 };

    #[inline]
    pub fn new(words: [u64; WORDS]) -> Self {
        Bits { words, len: words.iter().map(|word| word.count_ones()).sum() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    #[inline]
    pub fn contains(&self, place: usize) -> bool {
        self.words[place / 64] >> (place % 64) & 1 != 0
    }

    /// The bit must be set.
    #[inline]
    pub fn remove(&mut self, place: usize) {
        self.words[place / 64] ^= 1 << (place % 64);
        self.len -= 1;
    }

    #[inline]
    pub fn next(&mut self) -> Option<usize> {
        let word = self.words.iter().position(|&word| word != 0)?;
        let place = 64 * word + self.words[word].trailing_zeros() as usize;
        self.remove(place);
        Some(place)
    }

    #[inline(always)]
    pub fn nth(&mut self, n: usize) -> Option<usize> {
        if n >= self.len() {
            *self = Bits::NONE;
            return None;
        }
        let (mut word, mut skipped, mut so_far) = (0, 0, 0);
        for bits in &self.words[..WORDS - 1] {
            so_far += bits.count_ones();
            let is_passed = so_far <= n as u32;
            word += usize::from(is_passed);
            skipped = std::hint::select_unpredictable(is_passed, so_far, skipped);
        }
        let bit = select(self.words[word], n as u64 - u64::from(skipped));
        for (index, bits) in self.words.iter_mut().enumerate() {
            *bits &= match index.cmp(&word) {
                Ordering::Less => 0,
                Ordering::Equal => !1 << bit,
                Ordering::Greater => !0,
            };
        }
        self.len -= n as u32 + 1;
        Some(64 * word + bit as usize)
    }
}

/// The place of a word's set bit number `n`: first its byte, then its place in that byte.
#[inline]
fn select(word: u64, n: u64) -> u64 {
    const ONES: u64 = u64::MAX / 255;
    let sums_up_to =
        |sums: u64, n: u64| (((((n | 0x80) * ONES) - sums) >> 7) & ONES).wrapping_mul(ONES) >> 56;
    let pairs = word - ((word >> 1) & (0x55 * ONES));
    let nibbles = (pairs & (0x33 * ONES)) + ((pairs >> 2) & (0x33 * ONES));
    let sums = ((nibbles + (nibbles >> 4)) & (0x0f * ONES)).wrapping_mul(ONES);
    let start = 8 * sums_up_to(sums, n);
    let bit_a_byte = (((word >> start) & 0xff) * ONES) & 0x8040_2010_0804_0201;
    let bit_sums = (((bit_a_byte + 0x7f * ONES) >> 7) & ONES).wrapping_mul(ONES);
    start + sums_up_to(bit_sums, n - ((sums << 8 >> start) & 0xff))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Bits;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn skipping_is_stepping(
            words in prop::array::uniform4(prop_oneof![any::<u64>(), Just(0), Just(u64::MAX)]),
        ) {
            let all = Bits::new(words);
            let places: Vec<_> = (0..256).filter(|&place| all.contains(place)).collect();
            let mut stepped = all;
            for n in 0..=places.len() {
                let mut skipped = all;
                prop_assert_eq!(skipped.nth(n), places.get(n).copied());
                prop_assert_eq!(stepped.next(), places.get(n).copied());
                prop_assert_eq!(skipped, stepped);
            }
        }
    }
}
