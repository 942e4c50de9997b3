//! Builds NEAR transfers for a wallet to sign, and confirms them on the chain. It holds no keys.
//!
//! ```
//! use near::{Network, Transfer};
//!
//! let transfer =
//!     Transfer { signer: " Alice.near ".parse()?, receiver: "bob.near".parse()?, amount: "0,5".parse()? };
//! let command = transfer.command(Network::Mainnet);
//! assert!(command.starts_with("near tokens alice.near send-near bob.near '0.5 NEAR'"));
//! # Ok::<(), near::Invalid>(())
//! ```

mod account;
mod amount;
mod hash;
mod network;
mod outcome;
mod rpc;
mod transfer;
mod wallet;

pub use account::Account;
pub use amount::Amount;
pub use hash::TxHash;
pub use network::Network;
pub use rpc::{Check, Rpc};
pub use transfer::Transfer;
pub use wallet::{Wallet, WalletReturn};

/// Input that cannot be used. It says why in sentences fit for a form.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(&'static str);

/// Drops the spaces at the ends, and the invisible marks that copying from a page brings along.
fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}')
    })
}
