//! A final transaction as a node reports it, and the transfer in it.

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::{Account, Amount, Transfer};

#[derive(Deserialize)]
pub(crate) struct Outcome {
    status: Status,
    pub transaction: Transaction,
    pub transaction_outcome: Inclusion,
    #[serde(default)]
    receipts_outcome: Vec<Receipt>,
}

#[derive(Deserialize)]
pub(crate) struct Transaction {
    pub hash: String,
    #[serde(flatten)]
    order: Order,
}

#[derive(Deserialize)]
pub(crate) struct Inclusion {
    pub block_hash: String,
}

/// What an account has signed: a transaction, or the part of one that a relayer carries for it.
#[derive(Deserialize)]
struct Order {
    #[serde(alias = "sender_id")]
    signer_id: Account,
    receiver_id: Account,
    actions: Vec<Action>,
}

#[derive(Deserialize)]
enum Action {
    Transfer {
        deposit: Amount,
    },
    Delegate {
        delegate_action: Order,
    },
    #[serde(untagged)]
    Other(IgnoredAny),
}

#[derive(Deserialize)]
enum Status {
    SuccessValue(IgnoredAny),
    Failure(IgnoredAny),
    #[serde(untagged)]
    Other(IgnoredAny),
}

#[derive(Deserialize)]
struct Receipt {
    outcome: Execution,
}

#[derive(Deserialize)]
struct Execution {
    executor_id: Account,
    status: Status,
}

const FAILED: &str = "The transaction failed on the chain, so nothing was paid.";
const NO_TRANSFER: &str = "The transaction is not a plain transfer of NEAR.";
const TO_ONESELF: &str = "A transfer to oneself is no donation.";

impl Outcome {
    /// Whether the chain has said that it succeeded or failed.
    pub fn is_settled(&self) -> bool {
        !matches!(self.status, Status::Other(_))
    }

    /// What `donor` paid by it, or a sentence saying why that is nothing.
    pub fn paid_by(&self, donor: &Account) -> Result<Transfer, String> {
        let outer = &self.transaction.order;
        let (order, relayed) = match outer.actions.as_slice() {
            [Action::Delegate { delegate_action }] => (delegate_action, true),
            _ => (outer, false),
        };
        let Order { signer_id: signer, receiver_id: receiver, actions } = order;
        // A node uses the account that it is asked about only to pick a shard.
        if signer != donor {
            return Err(format!("The transaction was signed by {signer}, not by {donor}."));
        }
        if !matches!(self.status, Status::SuccessValue(_)) {
            return Err(FAILED.into());
        }
        // Another action beside the transfer could take the money back.
        let amount = actions.iter().try_fold(Amount::default(), |sum, action| match action {
            Action::Transfer { deposit } => Some(sum.saturating_add(*deposit)),
            _ => None,
        });
        let amount = amount.filter(|amount| amount.yocto() > 0).ok_or(NO_TRANSFER)?;
        // A relayer pays the deposit out of its own balance.
        if receiver == signer || *receiver == outer.signer_id {
            return Err(TO_ONESELF.into());
        }
        // A relayed transaction succeeds once it is passed on, whatever becomes of it then.
        if relayed && !self.succeeded_at(receiver) {
            return Err(FAILED.into());
        }
        Ok(Transfer { signer: signer.clone(), receiver: receiver.clone(), amount })
    }

    fn succeeded_at(&self, account: &Account) -> bool {
        let mut executions = self.receipts_outcome.iter().map(|receipt| &receipt.outcome);
        executions
            .find(|execution| execution.executor_id == *account)
            .is_some_and(|execution| matches!(execution.status, Status::SuccessValue(_)))
    }
}
