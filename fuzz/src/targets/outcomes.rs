//! A NEAR node's report: what counts as paid is what a plain reading of the JSON gives.

use serde_json::{Value, json};

use crate::outcome::Outcome;

const DONOR: &str = "al";

pub fn seeds() -> Vec<String> {
    let (success, pay) = (json!({"SuccessValue": ""}), json!({"Transfer": {"deposit": "5"}}));
    let order = json!({"sender_id": DONOR, "receiver_id": "bo", "actions": [pay]});
    let relayed = json!([{"Delegate": {"delegate_action": order}}]);
    let seed = |(signer, receiver, actions)| {
        let outcome = json!({
            "status": success,
            "transaction": {"hash": "", "signer_id": signer, "receiver_id": receiver, "actions": actions},
            "transaction_outcome": {"block_hash": ""},
            "receipts_outcome": [{"outcome": {"executor_id": "bo", "status": success}}],
        });
        outcome.to_string()
    };
    let orders = [(DONOR, "bo", json!([pay, pay])), (DONOR, "bo", json!([pay, "CreateAccount"]))];
    orders.into_iter().chain([("cy", DONOR, relayed)]).map(seed).collect()
}

pub fn check(input: &[u8]) {
    let Ok(json) = serde_json::from_slice::<Value>(input) else { return };
    let Ok(outcome) = serde_json::from_value::<Outcome>(json.clone()) else { return };
    let Ok(paid) = outcome.paid_by(&DONOR.parse().unwrap()) else { return };

    let outer = &json["transaction"];
    let inner = outer.pointer("/actions/0/Delegate/delegate_action");
    let order = inner.unwrap_or(outer);
    let deposit = |action: &Value| action["Transfer"]["deposit"].as_str().unwrap().parse().unwrap();
    let sum =
        order["actions"].as_array().unwrap().iter().map(deposit).fold(0, u128::saturating_add);
    assert!(sum > 0 && sum == paid.amount.yocto());
    assert!(order["signer_id"] == DONOR || order["sender_id"] == DONOR);
    assert!(order["receiver_id"] == paid.receiver.as_str() && paid.receiver != paid.signer);

    let succeeded = |outcome: &Value| outcome["status"].get("SuccessValue").is_some();
    let mut receipts = json["receipts_outcome"].as_array().into_iter().flatten();
    let arrived = receipts.any(|receipt| {
        receipt["outcome"]["executor_id"] == order["receiver_id"] && succeeded(&receipt["outcome"])
    });
    assert!(succeeded(&json) && (inner.is_none() || arrived));
}
