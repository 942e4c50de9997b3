//! Stand-ins on loopback for a webhook, a model server and a hub. They need only axum, tokio and
//! serde_json, so another crate's tests can include this file with `#[path]`.

use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, Uri};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::net::TcpListener;

#[derive(Clone, Debug)]
pub struct Call {
    /// How many came before it.
    pub number: usize,
    pub uri: Uri,
    pub headers: HeaderMap,
    pub body: String,
}

impl Call {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }
}

/// A server that runs until the test's runtime ends.
pub struct Mock {
    /// Such as `http://127.0.0.1:40123`.
    pub url: String,
    calls: Arc<Mutex<Vec<Call>>>,
}

impl Mock {
    pub async fn new<R: IntoResponse>(
        answer: impl Fn(Call) -> R + Clone + Send + Sync + 'static,
    ) -> Mock {
        Mock::slow(move |call| std::future::ready(answer(call).into_response())).await
    }

    pub async fn slow<F: Future<Output = Response> + Send + 'static>(
        answer: impl Fn(Call) -> F + Clone + Send + Sync + 'static,
    ) -> Mock {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let calls = Arc::<Mutex<Vec<Call>>>::default();
        let log = calls.clone();
        let router = Router::new().fallback(move |uri, headers, body| {
            let mut log = log.lock().unwrap();
            let call = Call { number: log.len(), uri, headers, body };
            log.push(call.clone());
            answer(call)
        });
        tokio::spawn(async { axum::serve(listener, router).await });
        Mock { url, calls }
    }

    pub fn calls(&self) -> Vec<Call> {
        self.calls.lock().unwrap().clone()
    }
}

/// A webhook that plays the first legal move.
pub fn webhook(call: Call) -> Json<Value> {
    Json(call.json()["turns_list"][0].clone())
}

/// A model server with `llama3.2`, which plays the first move that the schema allows.
pub fn model_server(call: Call) -> Json<Value> {
    if call.uri.path() == "/v1/models" {
        return Json(json!({ "object": "list", "data": [{ "id": "llama3.2:latest" }] }));
    }
    let schema = &call.json()["response_format"]["json_schema"]["schema"];
    completion(
        json!({ "content": json!({ "move": schema["properties"]["move"]["enum"][0] }).to_string() }),
        "stop",
    )
}

pub fn completion(message: Value, finish_reason: &str) -> Json<Value> {
    Json(json!({
        "choices": [{ "message": message, "finish_reason": finish_reason }],
        "usage": { "prompt_tokens": 7, "completion_tokens": 3, "total_tokens": 10 },
    }))
}

/// A hub under `/v1`, whose agent writes `logs` log messages and then the first legal move. A
/// thread is named after that move, so the hub keeps no state.
pub fn hub(call: Call, logs: usize) -> Json<Value> {
    let path = call.uri.path().strip_prefix("/v1/threads/").unwrap();
    if path == "runs" {
        let request: Value =
            serde_json::from_str(call.json()["new_message"].as_str().unwrap()).unwrap();
        return Json(json!(format!("thread_{}", request["turns_list"][0].as_str().unwrap())));
    }
    let action = path.strip_prefix("thread_").unwrap().strip_suffix("/messages").unwrap();
    let query = |name| call.uri.query()?.split('&').find_map(|pair| pair.strip_prefix(name));
    let number = |name| query(name).map(|text| text.parse::<usize>().unwrap());
    let message = |index| {
        let (role, metadata, text) = match index {
            0 => ("user", Value::Null, "a1"),
            _ if index > logs => ("assistant", Value::Null, action),
            _ => (
                "assistant",
                json!({ "message_type": (["system:log", "agent:log"][index % 2]) }),
                "h8",
            ),
        };
        let content = json!([{ "type": "text", "text": { "value": text, "annotations": [] } }]);
        json!({ "id": format!("msg_{index}"), "role": role, "metadata": metadata, "content": content })
    };
    let mut data: Vec<_> =
        (number("after=msg_").map_or(0, |seen| seen + 1)..logs + 2).map(message).collect();
    if query("order=") != Some("asc") {
        data.reverse();
    }
    let limit = number("limit=").unwrap_or(20);
    data.truncate(limit);
    let last_id = data.last().map_or(json!(""), |last| last["id"].clone());
    Json(
        json!({ "object": "list", "has_more": data.len() == limit, "last_id": last_id, "data": data }),
    )
}
