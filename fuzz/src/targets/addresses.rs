//! Addresses and keys: each is stored as text, so it must read back the same. Nothing is called.

use std::sync::LazyLock;

use near::Wallet;
use referee::{Address, Client, Endpoint, Secret};

static CLIENT: LazyLock<Client> = LazyLock::new(|| Client::trusted().unwrap());

pub fn seeds() -> Vec<&'static str> {
    vec![
        "me:pw@example.com/a?key=1#top",
        "http://[::1]:11434/api/chat",
        "box.local/v1/models",
        "Bearer sk-1\r\n",
    ]
}

pub fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let key = Secret::parse(&text).ok().flatten();
    let Ok(address) = text.parse::<Address>() else { return };
    assert_eq!(address.as_str().parse(), Ok(address.clone()));

    let base = Address::of_model_server(&text);
    assert!(base.into_iter().all(|base| base.as_str().parse() == Ok(base.clone())));

    let shown: Address = address.to_string().parse().unwrap();
    assert!(!shown.as_str().split('/').nth(2).unwrap().contains('@'));
    assert!(
        text.parse::<Wallet>().is_ok_and(|wallet| shown.as_str().starts_with(&wallet.origin()))
    );

    let endpoint = Endpoint::new(&CLIENT, address, key.clone());
    if let Some(key) = key.filter(|key| key.expose().len() > "[hidden]".len()) {
        assert!(!endpoint.scrub(format!("No such key: {}", key.expose())).contains(key.expose()));
    }
}
