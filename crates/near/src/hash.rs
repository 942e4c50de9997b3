use std::fmt;
use std::str::FromStr;

use crate::{Invalid, Network};

/// A transaction's hash. Each has one spelling, so its text is fit for a unique key.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TxHash([u8; 32]);

const LONGEST_PASTE: usize = 2048;
const NO_HASH: Invalid = Invalid(
    "Enter the transaction's hash (about 44 letters and digits) or its link in an explorer.",
);

impl TxHash {
    /// Finds the hash in what a donor pastes: the hash, an explorer's link, or the line that `near`
    /// prints. The first one counts, as a link may go on to name a receipt.
    pub fn pasted(text: &str, network: Network) -> Result<TxHash, Invalid> {
        if text.len() > LONGEST_PASTE {
            return Err(NO_HASH);
        }
        let words: Vec<_> = text.split(|c: char| !c.is_ascii_alphanumeric()).collect();
        let found = words.iter().enumerate().find_map(|(at, word)| Some((at, word.parse().ok()?)));
        let (at, hash) = found.ok_or(NO_HASH)?;
        match (words[..at].last(), network) {
            (Some(&("block" | "blocks" | "receipt" | "receipts" | "ed25519")), _) => Err(Invalid(
                "This names a block, a receipt or a key. Enter the transaction's hash.",
            )),
            (_, Network::Mainnet) if words[..at].contains(&"testnet") => {
                Err(Invalid("This transaction is on testnet, but donations here are on mainnet."))
            }
            (_, Network::Testnet) if text.contains(Network::Mainnet.explorer()) => {
                Err(Invalid("This transaction is on mainnet, but donations here are on testnet."))
            }
            _ => Ok(hash),
        }
    }
}

/// Reads the bare base58, as stored or sent by a wallet.
impl FromStr for TxHash {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<TxHash, Invalid> {
        let mut bytes = [0; 32];
        match bs58::decode(text).onto(&mut bytes) {
            Ok(32) => Ok(TxHash(bytes)),
            _ => Err(NO_HASH),
        }
    }
}

impl fmt::Display for TxHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&bs58::encode(self.0).into_string())
    }
}

impl fmt::Debug for TxHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const HASH: TxHash = TxHash([200; 32]);

    #[test]
    fn the_hash_is_found_in_what_is_pasted() {
        let receipt = TxHash([9; 32]);
        for pasted in [
            format!(" {HASH}\r\n"),
            format!("Transaction ID: {HASH}"),
            format!("nearblocks.io/en/txns/{HASH}?tab=execution#{receipt}"),
            format!("<https://explorer.near.org/transactions/{HASH}/>"),
            format!("https://pikespeak.ai/transaction-viewer/{HASH}/detailed"),
            format!("https://near.rocks/tx/{HASH}."),
        ] {
            assert_eq!(TxHash::pasted(&pasted, Network::Mainnet), Ok(HASH), "{pasted}");
        }
    }

    #[test]
    fn a_bad_paste_is_told_why() {
        for (pasted, network, why) in [
            (String::new(), Network::Mainnet, "44 letters"),
            (HASH.to_string()[..40].into(), Network::Mainnet, "44 letters"),
            (format!("{HASH}z"), Network::Mainnet, "44 letters"),
            (format!("1{HASH}"), Network::Mainnet, "44 letters"),
            (format!("{HASH}{}", " ".repeat(3000)), Network::Mainnet, "44 letters"),
            ("https://nearblocks.io/address/a.near".into(), Network::Mainnet, "44 letters"),
            (format!("https://nearblocks.io/blocks/{HASH}"), Network::Mainnet, "a block"),
            (format!("ed25519:{HASH}"), Network::Mainnet, "a key"),
            (Network::Testnet.transaction_link(&HASH), Network::Mainnet, "is on testnet"),
            (Network::Mainnet.transaction_link(&HASH), Network::Testnet, "is on mainnet"),
        ] {
            assert!(TxHash::pasted(&pasted, network).unwrap_err().0.contains(why), "{pasted}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn our_own_links_read_back(mut bytes: [u8; 32], zeros in 0..3usize) {
            bytes[..zeros].fill(0);
            for network in [Network::Mainnet, Network::Testnet] {
                let link = network.transaction_link(&TxHash(bytes));
                prop_assert_eq!(TxHash::pasted(&link, network), Ok(TxHash(bytes)));
            }
        }

        #[test]
        fn a_hash_has_one_spelling(text in "1{0,2}[1-9A-HJ-NP-Za-km-z]{41,44}") {
            prop_assert!(text.parse::<TxHash>().ok().is_none_or(|hash| hash.to_string() == text));
        }
    }
}
