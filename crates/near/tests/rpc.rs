//! Confirming transfers against a node on loopback.

use std::time::{Duration, SystemTime};

use axum::http::StatusCode;
use axum::routing::post;
use axum::{Json, Router};
use near::{Amount, Check, Rpc, Transfer};
use referee::{Client, REPLY_LIMIT};
use serde_json::{Value, json};
use tokio::net::TcpListener;

const HASH: &str = "9FtHUFBQsZ2MG77K3x3MJ9wjX3UT8zE1TczCrhZEcG8U";
const NANOSECONDS: u64 = 1_800_000_000_123_456_789;
const KEY: &str = "operators-key";

async fn serve(node: Router) -> Rpc {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = format!("http://{}/?apiKey={KEY}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, node).into_future());
    Rpc::new(&Client::trusted().unwrap(), address.parse().unwrap())
}

async fn ask(rpc: Rpc) -> Check {
    rpc.check(&HASH.parse().unwrap(), &"alice.near".parse().unwrap()).await
}

/// Checks a transaction on a node that knows one block, and answers only the right questions.
async fn check(result: Value) -> Check {
    let answer = async move |Json(request): Json<Value>| {
        let wanted =
            json!({"tx_hash": HASH, "sender_account_id": "alice.near", "wait_until": "FINAL"});
        Json(match request["method"].as_str() {
            Some("tx") if request["params"] == wanted => json!({"result": result}),
            Some("block") if request["params"] == json!({"block_id": "known"}) => {
                json!({"result": {"header": {"timestamp_nanosec": NANOSECONDS.to_string()}}})
            }
            _ => error("UNKNOWN_BLOCK"),
        })
    };
    ask(serve(Router::new().route("/", post(answer))).await).await
}

fn error(cause: &str) -> Value {
    json!({"error": {"name": "HANDLER_ERROR", "cause": {"name": cause, "info": {}}, "code": -32000}})
}

fn pay(yocto: u128) -> Value {
    json!({"Transfer": {"deposit": yocto.to_string()}})
}

fn success() -> Value {
    json!({"SuccessValue": ""})
}

fn failure() -> Value {
    json!({"Failure": {"ActionError": {"index": 0, "kind": {"AccountDoesNotExist": {}}}}})
}

fn direct(signer: &str, receiver: &str, actions: &[Value]) -> Value {
    json!({
        "final_execution_status": "FINAL",
        "status": success(),
        "transaction": {"hash": HASH, "signer_id": signer, "receiver_id": receiver, "nonce": 7, "actions": actions},
        "transaction_outcome": {"block_hash": "known"},
    })
}

fn relayed(relayer: &str, sender: &str, arrival: Value) -> Value {
    let order = json!({"sender_id": sender, "receiver_id": "bob.near", "actions": [pay(5)]});
    let delegate = json!({"Delegate": {"delegate_action": order, "signature": "ed25519:1"}});
    let receipts = [(sender, success()), ("bob.near", arrival), (relayer, success())]
        .map(|(at, status)| json!({"outcome": {"executor_id": at, "status": status}}));
    with(direct(relayer, sender, &[delegate]), "receipts_outcome", json!(receipts))
}

fn with(mut result: Value, field: &str, value: Value) -> Value {
    result[field] = value;
    result
}

fn confirmed(yocto: u128) -> Check {
    let [signer, receiver] = ["alice.near", "bob.near"].map(|name| name.parse().unwrap());
    Check::Confirmed {
        transfer: Transfer { signer, receiver, amount: Amount::from_yocto(yocto) },
        time: SystemTime::UNIX_EPOCH + Duration::from_nanos(NANOSECONDS),
    }
}

#[track_caller]
fn assert_not_yet(check: Check, why: &str) {
    assert!(matches!(&check, Check::NotYet { message, .. } if message.contains(why)), "{check:?}");
    assert!(!format!("{check:?}").contains(KEY));
}

#[tokio::test]
async fn a_transfer_has_its_true_amount_and_time() {
    let near = 10u128.pow(24);
    let twice = direct("alice.near", "bob.near", &[pay(near), pay(1)]);
    assert_eq!(check(twice).await, confirmed(near + 1));
    assert_eq!(check(relayed("relay.near", "alice.near", success())).await, confirmed(5));
}

#[tokio::test]
async fn what_is_no_donation_is_rejected() {
    let to_bob = |actions: &[Value]| direct("alice.near", "bob.near", actions);
    let call = json!({"FunctionCall": {"method_name": "ft_transfer", "deposit": "1"}});
    for (result, why) in [
        (direct("carol.near", "bob.near", &[pay(5)]), "signed by carol.near, not by alice.near"),
        (relayed("alice.near", "carol.near", success()), "signed by carol.near"),
        (with(to_bob(&[pay(5)]), "status", failure()), "failed"),
        (relayed("relay.near", "alice.near", failure()), "failed"),
        (
            with(relayed("relay.near", "alice.near", success()), "receipts_outcome", json!([])),
            "failed",
        ),
        (to_bob(&[]), "not a plain transfer"),
        (to_bob(&[pay(0)]), "not a plain transfer"),
        (to_bob(&[call]), "not a plain transfer"),
        (to_bob(&[json!("CreateAccount"), pay(5)]), "not a plain transfer"),
        (to_bob(&[pay(5), json!({"NotInventedYet": [1]})]), "not a plain transfer"),
        (direct("alice.near", "alice.near", &[pay(5)]), "oneself"),
        (relayed("bob.near", "alice.near", success()), "oneself"),
    ] {
        let check = check(result).await;
        assert!(matches!(&check, Check::Rejected(said) if said.contains(why)), "{why}: {check:?}");
    }
}

#[tokio::test]
async fn an_unfinished_answer_waits() {
    let paid = || direct("alice.near", "bob.near", &[pay(5)]);
    let mut other = paid();
    other["transaction"]["hash"] = json!("another");
    for (result, why) in [
        (json!({"final_execution_status": "INCLUDED"}), "not final"),
        (with(paid(), "final_execution_status", json!("EXECUTED_OPTIMISTIC")), "not final"),
        (with(paid(), "status", json!("Started")), "not final"),
        (with(paid(), "transaction_outcome", json!({"block_hash": "new"})), "could not answer"),
        (json!({"final_execution_status": "FINAL"}), "could not be read"),
        (other, "could not be read"),
    ] {
        assert_not_yet(check(result).await, why);
    }
}

#[tokio::test]
async fn a_nodes_trouble_rejects_nothing_and_shows_no_key() {
    for (status, body, why) in [
        (200, error("UNKNOWN_TRANSACTION").to_string(), "does not show"),
        (200, error("TIMEOUT_ERROR").to_string(), "does not show"),
        (200, json!({"error": format!("{KEY} has run out")}).to_string(), "could not answer"),
        (200, "[]".into(), "could not answer"),
        (200, "<html>".into(), "could not be read"),
        (200, " ".repeat(REPLY_LIMIT + 1), "more than 1 MiB"),
        (408, error("TIMEOUT_ERROR").to_string(), "408"),
        (429, format!("slow down, {KEY}"), "429"),
        (503, String::new(), "503"),
    ] {
        let answer = async move || (StatusCode::from_u16(status).unwrap(), body);
        assert_not_yet(ask(serve(Router::new().route("/", post(answer))).await).await, why);
    }
}

#[tokio::test]
async fn a_silent_node_is_given_up_on() {
    let rpc = serve(Router::new().route("/", post(std::future::pending::<()>))).await;
    assert_not_yet(ask(rpc.with_limit(Duration::from_millis(50))).await, "did not finish");
}
