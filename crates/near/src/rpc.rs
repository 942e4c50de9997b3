//! Asks a JSON-RPC node what became of a transaction.

use std::time::{Duration, SystemTime};

use referee::{Address, Client, Endpoint};
use serde_json::{Value, json};

use crate::outcome::Outcome;
use crate::{Account, Transfer, TxHash};

/// A node holds a question about an unfinished or unknown transaction for 10 s by default.
const CALL_LIMIT: Duration = Duration::from_secs(15);

/// A node that is trusted to tell the truth. Its address may hold a key, which no text repeats.
#[derive(Clone, Debug)]
pub struct Rpc {
    endpoint: Endpoint,
    limit: Duration,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Check {
    /// The donor paid another account, for good. Whether that is the right account, and `time`
    /// (the block's) late enough, is the caller's to judge.
    Confirmed { transfer: Transfer, time: SystemTime },
    /// Ask again later. `message` is a sentence for the donor, `detail` is for the operator.
    NotYet { message: String, detail: Option<String> },
    /// It will never be a donation by this donor, for the reason in the sentence.
    Rejected(String),
}

impl Rpc {
    pub fn new(client: &Client, address: Address) -> Rpc {
        Rpc { endpoint: Endpoint::new(client, address, None), limit: CALL_LIMIT }
    }

    /// Sets how long each call may take.
    pub fn with_limit(self, limit: Duration) -> Rpc {
        Rpc { limit, ..self }
    }

    /// Asks once, in at most two calls. No trouble with the node rejects a transaction.
    pub async fn check(&self, hash: &TxHash, donor: &Account) -> Check {
        match self.confirm(hash, donor).await {
            Ok((transfer, time)) => Check::Confirmed { transfer, time },
            Err(other) => *other,
        }
    }

    async fn confirm(
        &self,
        hash: &TxHash,
        donor: &Account,
    ) -> Result<(Transfer, SystemTime), Box<Check>> {
        let hash = hash.to_string();
        let params =
            json!({"tx_hash": hash, "sender_account_id": donor.as_str(), "wait_until": "FINAL"});
        let result = self.call("tx", params).await?;
        let unfinished = || not_yet("The transaction is not final yet.", None);
        if result["final_execution_status"] != "FINAL" {
            return Err(unfinished());
        }
        let outcome: Outcome = serde_json::from_value(result).map_err(malformed)?;
        if outcome.transaction.hash != hash {
            return Err(malformed("it is about another transaction"));
        }
        if !outcome.is_settled() {
            return Err(unfinished());
        }
        let transfer = outcome.paid_by(donor).map_err(Check::Rejected)?;

        let params = json!({"block_id": outcome.transaction_outcome.block_hash});
        let block = self.call("block", params).await?;
        let nanoseconds =
            block["header"]["timestamp_nanosec"].as_str().and_then(|text| text.parse().ok());
        let nanoseconds = nanoseconds.ok_or_else(|| malformed("the block has no time"))?;
        Ok((transfer, SystemTime::UNIX_EPOCH + Duration::from_nanos(nanoseconds)))
    }

    async fn call(&self, method: &str, params: Value) -> Result<Value, Box<Check>> {
        let request = json!({"jsonrpc": "2.0", "id": "1", "method": method, "params": params});
        let text = self.endpoint.post("The NEAR node", &request.to_string(), self.limit).await;
        let text = text.map_err(|failure| not_yet(&failure.message, failure.detail))?;
        let mut reply: Value = serde_json::from_str(&text).map_err(malformed)?;
        if let Some(result) = reply.get_mut("result").filter(|result| result.is_object()) {
            return Ok(result.take());
        }
        let message = match reply["error"]["cause"]["name"].as_str() {
            Some("UNKNOWN_TRANSACTION" | "TIMEOUT_ERROR") => {
                "The chain does not show the transaction yet."
            }
            _ => "The NEAR node could not answer.",
        };
        Err(not_yet(message, Some(self.endpoint.scrub(text))))
    }
}

fn not_yet(message: &str, detail: Option<String>) -> Box<Check> {
    Box::new(Check::NotYet { message: message.into(), detail })
}

fn malformed(why: impl ToString) -> Box<Check> {
    not_yet("The NEAR node's answer could not be read.", Some(why.to_string()))
}
