use crate::{Account, Amount, Network};

/// A payment, either to be signed or as the chain made it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transfer {
    pub signer: Account,
    pub receiver: Account,
    pub amount: Amount,
}

const ED25519: u8 = 0;
const TRANSFER_ACTION: u8 = 3;

impl Transfer {
    /// The line that pays this with NEAR's command-line program. No account needs quoting.
    pub fn command(&self, network: Network) -> String {
        let Transfer { signer, receiver, amount } = self;
        format!(
            "near tokens {signer} send-near {receiver} '{amount}' \
             network-config {network} sign-with-keychain send"
        )
    }

    /// The unsigned transaction in borsh, which writes a tuple as it does a struct.
    pub(crate) fn to_bytes(&self, key: [u8; 32], nonce: u64, block_hash: [u8; 32]) -> Vec<u8> {
        let actions = vec![(TRANSFER_ACTION, self.amount.yocto())];
        let (signer, receiver) = (self.signer.as_str(), self.receiver.as_str());
        borsh::to_vec(&(signer, (ED25519, key), nonce, receiver, block_hash, actions))
            .expect("writing to memory cannot fail")
    }
}

#[cfg(test)]
mod tests {
    use base64::prelude::{BASE64_STANDARD, Engine};

    use super::*;

    fn transfer(amount: &str) -> Transfer {
        Transfer {
            signer: "test.near".parse().unwrap(),
            receiver: "whatever.near".parse().unwrap(),
            amount: amount.parse().unwrap(),
        }
    }

    #[test]
    fn the_bytes_equal_the_vector_of_near_api_js() {
        let raw = |text| bs58::decode(text).into_vec().unwrap().try_into().unwrap();
        let key = raw("Anu7LYDfpLtkP7E16LT9imXF694BdQaa9ufVkQiwTQxC");
        let block_hash = raw("244ZQ9cgj3CQ6bWBdytfrJMuMQ1jdXLFGnr4HhvtCTnM");
        assert_eq!(
            BASE64_STANDARD.encode(transfer("1 yoctoNEAR").to_bytes(key, 1, block_hash)),
            "CQAAAHRlc3QubmVhcgCRez0mjUtY9/7BsVC9aNab4+5dTMOYVeNBU4Rlu3eGDQEAAAAAAAAADQAAAHdoYXRldmVy\
             Lm5lYXIPpHP9JpAd8pa+atxMxN800EDvokNSJLaYaRDmMML+9gEAAAADAQAAAAAAAAAAAAAAAAAAAA=="
        );
    }

    #[test]
    fn the_command_has_the_exact_amount() {
        assert_eq!(
            transfer("0,1234").command(Network::Testnet),
            "near tokens test.near send-near whatever.near '0.1234 NEAR' \
             network-config testnet sign-with-keychain send"
        );
    }
}
