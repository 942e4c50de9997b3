use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use axum::Json;
use futures::future::join_all;
use serde_json::{Value, json};

use crate::authors::LOOPBACK;
use crate::mock::Mock;
use crate::site::{Database, Reply, Site, list, text};

on_both_databases! {
    a_transfer_counts_once_and_with_its_true_amount,
    what_is_no_donation_records_nothing,
    a_slow_chain_is_asked_again_after_a_restart,
    the_wallets_return_is_checked_and_stays_on_the_site,
}

#[cfg(target_os = "linux")]
mod shared {
    use super::*;

    on_postgres!(a_transfer_sent_to_two_servers_at_once_counts_once);

    async fn a_transfer_sent_to_two_servers_at_once_counts_once(database: Database) {
        let (chain, a) = Chain::start(database, &["--languages=none"]).await;
        let b = a.another_server(&[]);
        let (paths, doors) = ([TO_RANDOM, "/agents/engine-1/donations"], [&a, &b]);
        for (path, door) in paths.iter().zip(doors) {
            announce(door, path).await;
        }
        for number in 1..=5 {
            chain.pay(number, "alice.near", "op.near", NEAR);
            join_all(paths.iter().flat_map(|path| doors.map(|door| verdict(door, path, number))))
                .await;
        }
        for door in doors {
            let mut total = 0;
            for path in paths {
                total += text(&door.get(path).await.ok()["total_yocto"]).parse::<u128>().unwrap();
            }
            assert_eq!(total, 5 * NEAR);
        }
    }
}

const NEAR: u128 = 10_u128.pow(24);
const TO_RANDOM: &str = "/agents/random/donations";

/// A JSON-RPC node that knows the transfers which it is told of.
struct Chain {
    node: Mock,
    transactions: Arc<Mutex<HashMap<String, Value>>>,
}

fn hash(number: u8) -> String {
    format!("9FtHUFBQsZ2MG77K3x3MJ9wjX3UT8zE1TczCrhZEcG8{number}")
}

impl Chain {
    async fn start(database: Database, flags: &[&str]) -> (Chain, Site) {
        let transactions = Arc::<Mutex<HashMap<String, Value>>>::default();
        let known = transactions.clone();
        let node = Mock::new(move |call| {
            let params = &call.json()["params"];
            Json(
                match params["tx_hash"]
                    .as_str()
                    .map(|hash| known.lock().unwrap().get(hash).cloned())
                {
                    Some(Some(outcome)) => json!({"result": outcome}),
                    Some(None) => {
                        json!({"error": {"name": "HANDLER_ERROR", "cause": {"name": "UNKNOWN_TRANSACTION"}}})
                    }
                    // A block is named after its time.
                    None => {
                        json!({"result": {"header": {"timestamp_nanosec": params["block_id"]}}})
                    }
                },
            )
        });
        let node = node.await;
        let site = Site::start(
            database,
            &[&[LOOPBACK, "--near-account=op.near", "--near-rpc", &node.url], flags].concat(),
        )
        .await;
        (Chain { node, transactions }, site)
    }

    /// Gives the outcome, for a test to spoil and put back.
    fn pay(&self, number: u8, signer: &str, receiver: &str, yocto: u128) -> Value {
        let time =
            (SystemTime::now() + Duration::from_millis(1)).duration_since(UNIX_EPOCH).unwrap();
        let actions = json!([{"Transfer": {"deposit": yocto.to_string()}}]);
        self.put(json!({
            "final_execution_status": "FINAL",
            "status": {"SuccessValue": ""},
            "transaction": {"hash": hash(number), "signer_id": signer, "receiver_id": receiver, "actions": actions},
            "transaction_outcome": {"block_hash": time.as_nanos().to_string()},
            "receipts_outcome": [],
        }))
    }

    fn put(&self, outcome: Value) -> Value {
        self.transactions
            .lock()
            .unwrap()
            .insert(text(&outcome["transaction"]["hash"]).into(), outcome.clone());
        outcome
    }
}

async fn announce(site: &Site, path: &str) -> Value {
    site.post(path, json!({"donor": " Alice.near ", "amount": "0,5"})).await.ok()
}

async fn confirm(site: &Site, path: &str, number: u8) -> Reply {
    site.post(path, json!({"donor": "alice.near", "hash": hash(number)})).await
}

/// The verdict on a hash: "confirmed", or why not.
async fn verdict(site: &Site, path: &str, number: u8) -> String {
    let reply = confirm(site, path, number).await;
    if reply.status != 200 {
        return reply.refused(422, "not_a_donation");
    }
    let donation = site
        .until(&format!("/donations/{}", text(&reply.body["id"])), |donation| {
            donation["status"] != "confirming"
        })
        .await;
    donation["message"].as_str().unwrap_or(text(&donation["status"])).into()
}

async fn a_transfer_counts_once_and_with_its_true_amount(database: Database) {
    let (chain, site) = Chain::start(database, &[]).await;
    let announced = announce(&site, TO_RANDOM).await;
    assert_eq!(
        [&announced["recipient"], &announced["amount"], &announced["network"]],
        ["op.near", "0.5 NEAR", "mainnet"]
    );
    assert_eq!(announced["sign_path"], Value::Null, "mainnet has no wallet to redirect to");
    announce(&site, "/agents/engine-1/donations").await;

    chain.pay(1, "alice.near", "op.near", 2 * NEAR + 1);
    join_all((0..10).map(|_| confirm(&site, TO_RANDOM, 1))).await;
    assert_eq!(verdict(&site, TO_RANDOM, 1).await, "confirmed");
    assert!(verdict(&site, "/agents/engine-1/donations", 1).await.contains("already been counted"));
    chain.pay(2, "alice.near", "op.near", 100_000 * NEAR);
    assert_eq!(verdict(&site, TO_RANDOM, 2).await, "confirmed");

    let support = site.get(TO_RANDOM).await.ok();
    assert_eq!(
        [&support["total_yocto"], &support["total"]],
        ["100002000000000000000000000001", "100002.000000000000000000000001 NEAR"]
    );
    assert_eq!((&support["count"], list(&support["recent"]).len()), (&json!(2), 2));
    assert_eq!(support["recent"][0]["link"], format!("https://nearblocks.io/txns/{}", hash(2)));
    assert_eq!(site.get("/agents/engine-1/donations").await.ok()["total_yocto"], "0");
}

async fn what_is_no_donation_records_nothing(database: Database) {
    let (chain, site) = Chain::start(database, &[]).await;
    chain.pay(1, "alice.near", "op.near", NEAR);
    assert!(verdict(&site, TO_RANDOM, 1).await.contains("announced no donation"));
    tokio::time::sleep(Duration::from_millis(5)).await;
    announce(&site, TO_RANDOM).await;

    chain.pay(2, "bob.near", "op.near", NEAR);
    chain.pay(3, "alice.near", "shop.near", NEAR);
    let mut failed = chain.pay(4, "alice.near", "op.near", NEAR);
    failed["status"] = json!({"Failure": {}});
    chain.put(failed);
    for (number, why) in
        [(1, "was announced"), (2, "bob.near"), (3, "went to shop.near"), (4, "failed")]
    {
        let verdict = verdict(&site, TO_RANDOM, number).await;
        assert!(verdict.contains(why), "{verdict}");
    }
    for (field, donor, amount) in [
        ("donor", "op.near", "1"),
        ("donor", "a..near", "1"),
        ("amount", "bob.near", "1,000"),
        ("amount", "bob.near", "0"),
    ] {
        assert_eq!(
            site.post(TO_RANDOM, json!({"donor": donor, "amount": amount})).await.body["field"],
            field
        );
    }
    assert_eq!(site.get(TO_RANDOM).await.ok()["total_yocto"], "0");

    let agent = site.enter("Poor", json!({"kind": "webhook", "url": "127.0.0.1:9"})).await;
    let path = format!("{}/donations", agent.path);
    site.post(&path, json!({"donor": "bob.near", "amount": "1"})).await.refused(409, "unavailable");
    agent.edit(&site, json!({"near_account": " Carol.near"})).await.ok();
    assert_eq!(announce(&site, &path).await["recipient"], "carol.near");
}

async fn a_slow_chain_is_asked_again_after_a_restart(database: Database) {
    let (chain, mut site) = Chain::start(database, &[]).await;
    announce(&site, TO_RANDOM).await;
    assert_eq!(confirm(&site, TO_RANDOM, 1).await.ok()["status"], "confirming");
    let never = confirm(&site, TO_RANDOM, 2).await.ok();

    site.crash_and_restart();
    chain.pay(1, "alice.near", "op.near", NEAR);
    site.until(TO_RANDOM, |support| support["total"] == "1 NEAR").await;

    site.flags.push("--confirm-for=0".into());
    site.crash_and_restart();
    let given_up = site
        .until(&format!("/donations/{}", text(&never["id"])), |donation| {
            donation["status"] == "rejected"
        })
        .await;
    assert!(text(&given_up["message"]).contains("stopped asking"));
    assert_eq!(chain.node.calls()[0].json()["params"]["wait_until"], "FINAL");
}

async fn the_wallets_return_is_checked_and_stays_on_the_site(database: Database) {
    let (chain, site) = Chain::start(database, &["--near-wallet=http://127.0.0.1:9"]).await;
    let announced = announce(&site, TO_RANDOM).await;
    let redirect = async |address: String| {
        let response = site.client.get(address).send().await.unwrap();
        assert_eq!(response.status(), 303);
        response.headers()["location"].to_str().unwrap().to_owned()
    };
    let wallet: url::Url = redirect(format!("{}{}", site.address, text(&announced["sign_path"])))
        .await
        .parse()
        .unwrap();
    let callback =
        wallet.query_pairs().find(|pair| pair.0 == "callbackUrl").unwrap().1.into_owned();
    assert!(
        wallet.as_str().starts_with("http://127.0.0.1:9/sign?transactions=")
            && callback.starts_with(&site.address)
    );

    let page = format!("/agents/random/donate?donation={}", text(&announced["id"]));
    assert_eq!(
        redirect(format!("{callback}?errorCode=userRejected&next=//elsewhere.example")).await,
        format!("{page}&refused=")
    );
    assert_eq!(
        redirect(format!("{callback}?errorCode=x&errorMessage=no%2520funds")).await,
        format!("{page}&failed=no+funds")
    );
    chain.pay(1, "bob.near", "op.near", NEAR);
    redirect(format!("{callback}?transactionHashes={}", hash(1))).await;
    chain.pay(2, "alice.near", "op.near", NEAR / 2);
    redirect(format!("{callback}?transactionHashes={}", hash(2))).await;
    let support = site.until(TO_RANDOM, |support| support["count"] != 0).await;
    assert_eq!(support["total"], "0.5 NEAR");
}
