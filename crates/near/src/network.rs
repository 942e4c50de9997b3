use std::str::FromStr;

use referee::Address;

use crate::{Account, Invalid, TxHash, Wallet, trim};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Network {
    #[default]
    Mainnet,
    Testnet,
}

impl Network {
    pub fn default_rpc(self) -> Address {
        let address = match self {
            Network::Mainnet => "https://free.rpc.fastnear.com",
            Network::Testnet => "https://test.rpc.fastnear.com",
        };
        address.parse().expect("a web address")
    }

    /// Mainnet has none, as MyNearWallet is reported to have stopped signing there.
    pub fn default_wallet(self) -> Option<Wallet> {
        (self == Network::Testnet)
            .then(|| "https://testnet.mynearwallet.com".parse().expect("a web address"))
    }

    pub fn transaction_link(self, hash: &TxHash) -> String {
        format!("{}/txns/{hash}", self.explorer())
    }

    pub fn account_link(self, account: &Account) -> String {
        format!("{}/address/{account}", self.explorer())
    }

    pub(crate) fn explorer(self) -> &'static str {
        match self {
            Network::Mainnet => "https://nearblocks.io",
            Network::Testnet => "https://testnet.nearblocks.io",
        }
    }
}

impl FromStr for Network {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Network, Invalid> {
        match trim(text).to_ascii_lowercase().as_str() {
            "mainnet" => Ok(Network::Mainnet),
            "testnet" => Ok(Network::Testnet),
            _ => Err(Invalid("The NEAR network is mainnet or testnet.")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_network_has_its_own_addresses() {
        let [main, test]: [Network; 2] =
            [" Mainnet", "testnet\n"].map(|name| name.parse().unwrap());
        assert!("betanet".parse::<Network>().is_err());
        assert!(main.default_wallet().is_none() && test.default_wallet().is_some());
        assert_ne!(main.default_rpc(), test.default_rpc());
        let link = test.account_link(&"a.testnet".parse().unwrap());
        assert_eq!(link, "https://testnet.nearblocks.io/address/a.testnet");
    }
}
