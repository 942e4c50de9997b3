//! Paying by redirect, in MyNearWallet's protocol.

use std::str::FromStr;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use referee::Address;
use url::{Url, form_urlencoded};

use crate::{Invalid, Transfer, TxHash};

/// A web wallet's `/sign` page, read from its own address or the wallet's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wallet(Url);

impl Wallet {
    /// Where to send the donor. The wallet returns to `callback`, adding to its query.
    pub fn sign_url(&self, transfer: &Transfer, callback: &Url) -> Url {
        // The wallet keeps signer, receiver and actions, and fills in key, nonce and block itself.
        let unsigned = transfer.to_bytes([0; 32], 0, [0; 32]);
        let mut url = self.0.clone();
        url.query_pairs_mut()
            .append_pair("transactions", &BASE64_STANDARD.encode(unsigned))
            .append_pair("callbackUrl", callback.as_str());
        url
    }

    /// For the `form-action` of a page whose form is redirected here.
    pub fn origin(&self) -> String {
        self.0.origin().ascii_serialization()
    }
}

impl FromStr for Wallet {
    type Err = referee::Invalid;

    fn from_str(text: &str) -> Result<Wallet, referee::Invalid> {
        // Donors see this address, so it is the printed one, without credentials.
        let base = text.parse::<Address>()?.to_string();
        let mut url = Url::parse(&base).expect("an address prints as one");
        let path = url.path().trim_end_matches('/');
        url.set_path(&format!("{}/sign", path.strip_suffix("/sign").unwrap_or(path)));
        Ok(Wallet(url))
    }
}

/// What the wallet says on its return. Anyone can write such an address, so it proves nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WalletReturn {
    /// One hash for each transaction signed, and never none.
    Paid(Vec<TxHash>),
    Refused,
    /// The wallet's own words, cut to one short line.
    Failed(String),
}

const MOST_HASHES: usize = 4;
const LONGEST_MESSAGE: usize = 200;

impl WalletReturn {
    /// Reads the query of the return address, still encoded and without its `?`.
    pub fn read(query: &str) -> Result<WalletReturn, Invalid> {
        let field = |name| {
            let mut pairs = form_urlencoded::parse(query.as_bytes());
            pairs.find_map(|(key, value)| (key == name && !value.is_empty()).then_some(value))
        };
        if let Some(hashes) = field("transactionHashes") {
            let hashes = hashes.splitn(MOST_HASHES, ',').map(str::parse).collect::<Result<_, _>>();
            let garbled = Invalid("The wallet returned something other than a transaction's hash.");
            return hashes.map(WalletReturn::Paid).or(Err(garbled));
        }
        let code = field("errorCode");
        if code.as_deref() == Some("userRejected") {
            return Ok(WalletReturn::Refused);
        }
        let silent = Invalid("The wallet did not say whether it paid.");
        let message = field("errorMessage").or(code).ok_or(silent)?;
        // The wallet encodes its message, and then the query as a whole.
        let message = percent_decode_str(&message).decode_utf8_lossy();
        let line = message.chars().map(|c| if c.is_control() { ' ' } else { c });
        Ok(WalletReturn::Failed(line.take(LONGEST_MESSAGE).collect()))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    type Unsigned = (String, [u8; 41], String, [u8; 32], Vec<(u8, u128)>);

    #[test]
    fn a_wallets_address_is_read_as_typed() {
        for (typed, sign) in [
            (" wallet.example/ ", "https://wallet.example/sign"),
            ("https://me:pw@wallet.example/app/sign/?a=b", "https://wallet.example/app/sign"),
            ("127.0.0.1:9000", "http://127.0.0.1:9000/sign"),
        ] {
            assert_eq!(typed.parse::<Wallet>().unwrap().0.as_str(), sign);
        }
        assert!("ftp://wallet.example".parse::<Wallet>().is_err());
    }

    #[test]
    fn each_kind_of_return_is_read() {
        let text = bs58::encode([7; 32]).into_string();
        let hash: TxHash = text.parse().unwrap();
        let failed = |message: &str| WalletReturn::Failed(message.into());
        for (query, read) in [
            (format!("ours=1&transactionHashes={hash}"), WalletReturn::Paid(vec![hash])),
            (format!("transactionHashes={hash}%2C{hash}"), WalletReturn::Paid(vec![hash; 2])),
            ("errorCode=userRejected&errorMessage=No".into(), WalletReturn::Refused),
            (
                "errorCode=E&errorMessage=1%252B1%2520%25E2%2589%25A0%250A3".into(),
                failed("1+1 ≠ 3"),
            ),
            ("transactionHashes=&errorCode=unknownError".into(), failed("unknownError")),
            (format!("errorMessage={}", "é".repeat(999)), failed(&"é".repeat(200))),
        ] {
            assert_eq!(WalletReturn::read(&query), Ok(read));
        }
        let many = format!("transactionHashes={}", [text.as_str(); 5].join(","));
        for query in ["", "ours=1", "transactionHashes=paid", &many] {
            assert!(WalletReturn::read(query).is_err(), "{query}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_wallet_can_read_what_it_is_sent(signer in "[a-z0-9]{2,64}", yocto: u128, query in "\\PC*") {
            let transfer = Transfer {
                signer: signer.parse()?,
                receiver: "bob.near".parse()?,
                amount: crate::Amount::from_yocto(yocto),
            };
            let callback = Url::parse(&format!("https://arena.example/back?{query}"))?;
            let url = "wallet.example".parse::<Wallet>()?.sign_url(&transfer, &callback);
            let pairs: Vec<_> = url.query_pairs().collect();
            prop_assert_eq!(&pairs[1..], [("callbackUrl".into(), callback.as_str().into())]);
            let (from, _, to, _, actions): Unsigned =
                borsh::from_slice(&BASE64_STANDARD.decode(&*pairs[0].1)?)?;
            prop_assert_eq!((from, to.as_str(), actions), (signer, "bob.near", vec![(3, yocto)]));
        }
    }
}
