/// The bytes kept of each end. Both fit in a stored exchange.
const END: usize = 8000;

/// The start and the end of a stream of any length: a crash is explained at the end, a compiler's
/// first error at the start.
#[derive(Debug, Default)]
pub(crate) struct Log {
    kept: Vec<u8>,
    left_out: u64,
}

impl Log {
    pub fn push(&mut self, bytes: &[u8]) {
        self.kept.extend_from_slice(bytes);
        if let Some(excess @ 1..) = self.kept.len().checked_sub(2 * END) {
            self.kept.drain(END..END + excess);
            self.left_out += excess as u64;
        }
    }

    pub fn into_text(mut self) -> String {
        if self.left_out > 0 {
            self.kept.splice(END..END, format!("\n[{} bytes left out]\n", self.left_out).bytes());
        }
        String::from_utf8_lossy(&self.kept).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn both_ends_are_kept_however_the_stream_is_cut(length in 0..5 * END, chunk in 1..3 * END) {
            let text: String = (0..).flat_map(|n: u32| n.to_string().into_bytes()).take(length).map(char::from).collect();
            let mut log = Log::default();
            text.as_bytes().chunks(chunk).for_each(|bytes| log.push(bytes));
            let expected = match length.saturating_sub(2 * END) {
                0 => text,
                lost => format!("{}\n[{lost} bytes left out]\n{}", &text[..END], &text[length - END..]),
            };
            prop_assert_eq!(log.into_text(), expected);
        }
    }
}
