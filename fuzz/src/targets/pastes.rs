//! What a donor pastes or a wallet returns: an account or hash that is read stands in the text, and
//! has one spelling, which needs no quoting.

use near::{Account, Network, TxHash, WalletReturn};

const HASH: &str = "9FtHUFBQsZ2MG77K3x3MJ9wjX3UT8zE1TczCrhZEcG8U";

pub fn seeds() -> Vec<String> {
    vec![
        " @Alice-1.near\u{200b}".into(),
        Network::Testnet.transaction_link(&HASH.parse().unwrap()),
        format!("transactionHashes={HASH}%2C{HASH}"),
        "errorCode=userRejected".into(),
        "errorCode=1&errorMessage=No%2520funds".into(),
    ]
}

pub fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    if let Ok(account) = text.parse::<Account>() {
        let name = account.to_string();
        assert!(
            name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-' | b'_'))
        );
        assert!(!name.starts_with('-') && text.to_ascii_lowercase().contains(&name));
        assert_eq!(name.parse(), Ok(account));
    }
    for network in [Network::Mainnet, Network::Testnet] {
        let Ok(hash) = TxHash::pasted(&text, network) else { continue };
        assert!(text.contains(&hash.to_string()));
        assert_eq!(TxHash::pasted(&network.transaction_link(&hash), network), Ok(hash));
    }
    match WalletReturn::read(&text) {
        Ok(WalletReturn::Paid(hashes)) => assert!((1..=4).contains(&hashes.len())),
        Ok(WalletReturn::Failed(words)) => {
            assert!(words.chars().count() <= 200 && !words.contains(char::is_control));
        }
        Ok(WalletReturn::Refused) | Err(_) => {}
    }
}
