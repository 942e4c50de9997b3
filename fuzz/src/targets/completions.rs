//! A model server's reply, over loopback: it gives a legal move or a loss, and what is stored of it
//! is bounded and holds neither the key nor NUL.

use std::sync::{Arc, LazyLock, Mutex};

use axum::Router;
use model::Exchange;
use referee::{Client, Endpoint, ModelServer, Player, Prompt, Secret};
use rules::GameKind;
use serde_json::json;
use tokio::net::TcpListener;

use super::{pick, picking};
use crate::play::{RUNTIME, ask, played};

const KEY: &str = "sk-key";

static REPLY: Mutex<String> = Mutex::new(String::new());
static PLAYER: LazyLock<Player> = LazyLock::new(|| {
    let listener = RUNTIME.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap().to_string().parse().unwrap();
    // A reply may report a passing error, and the tries after that must not wait.
    let reply = async |_: String| ([("retry-after", "0")], REPLY.lock().unwrap().clone());
    RUNTIME.spawn(axum::serve(listener, Router::new().fallback(reply)).into_future());

    let endpoint = Endpoint::new(&Client::trusted().unwrap(), address, Secret::parse(KEY).unwrap());
    let mut prompt = Prompt::new(ModelServer::own(endpoint), "any", "{moves}".parse().unwrap());
    (prompt.schema, prompt.settings.second_tries) = (false, 0);
    Player::Prompt(Arc::new(prompt))
});

pub fn seeds() -> Vec<Vec<u8>> {
    let seed = |&kind: &GameKind| {
        let action = played(kind, 0).legal_moves(rules::Side::First).remove(0);
        let choices = json!([
            { "message": { "content": action, "reasoning": KEY }, "finish_reason": "length" },
            { "message": { "content": [{ "text": "a1\0" }], "refusal": KEY } },
        ]);
        let usage = json!({ "prompt_tokens": 7, "completion_tokens": 3 });
        picking(kind as usize, &json!({ "choices": choices, "usage": usage }).to_string())
    };
    let error = json!({ "error": { "code": 401, "message": KEY } });
    GameKind::ALL.iter().map(seed).chain([picking(0, &error.to_string())]).collect()
}

pub fn check(input: &[u8]) {
    let (kind, reply) = pick(GameKind::ALL, input);
    *REPLY.lock().unwrap() = reply;
    let answer = ask(&PLAYER, &mut *played(kind, 0));
    assert!(!format!("{answer:?}").contains(KEY), "{answer:?}");
    for Exchange { reply, reasoning, .. } in answer.exchanges {
        let fits = |text: String| text.len() <= Exchange::TEXT_LIMIT && !text.contains('\0');
        assert!(reply.into_iter().chain(reasoning).all(fits));
    }
}
