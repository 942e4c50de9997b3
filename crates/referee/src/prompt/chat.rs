//! The replies of the OpenAI-compatible chat protocol, and which of its errors pass.

use reqwest::StatusCode;
use serde_json::Value;

use crate::net::{Failure, Patience, RETRIES, Response};
use crate::text::Reply;

pub(super) const PATIENCE: Patience = Patience { amend, retries, charged: true };

/// OpenRouter has sent its 200 by the time that a provider fails, and puts the status in the body.
fn amend(response: &mut Response) {
    if response.status.is_success() && response.text.contains("\"error\"") {
        let body: Value = serde_json::from_str(&response.text).unwrap_or_default();
        let codes = [&body["error"]["code"], &body["choices"][0]["error"]["code"]];
        let status = |code: &Value| StatusCode::from_u16(code.as_u64()?.try_into().ok()?).ok();
        response.status = codes.into_iter().find_map(status).unwrap_or(response.status);
    }
}

pub(super) fn retries(response: &Response) -> u32 {
    let passing = matches!(response.status.as_u16(), 408 | 409 | 429 | 500..);
    if passing && !is_unpaid(response) && !is_overlong(response) { RETRIES } else { 0 }
}

pub(super) fn is_unpaid(response: &Response) -> bool {
    response.status == 402 || response.text.contains("insufficient_quota")
}

/// In the words of llama.cpp and of OpenAI.
pub(super) fn is_overlong(response: &Response) -> bool {
    ["exceed_context_size_error", "context_length_exceeded"]
        .iter()
        .any(|code| response.text.contains(code))
}

pub(super) fn reply(text: String) -> Result<Reply, Failure> {
    let body: Value = serde_json::from_str(&text).unwrap_or_default();
    let choices = body["choices"].as_array().ok_or(Failure::Malformed(text))?;
    let texts = |field| choices.iter().filter_map(move |choice| text_of(&choice["message"][field]));
    let joined = |texts: Vec<String>| (!texts.is_empty()).then(|| texts.join("\n\n"));
    let count = |field| u32::try_from(body["usage"][field].as_u64()?).ok();
    Ok(Reply {
        answers: texts("content").collect(),
        refusal: joined(texts("refusal").collect()),
        reasoning: joined(texts("reasoning").collect())
            .or_else(|| joined(texts("reasoning_content").collect())),
        cut_off: choices.iter().any(|choice| choice["finish_reason"] == "length"),
        tokens: count("total_tokens")
            .or_else(|| count("prompt_tokens")?.checked_add(count("completion_tokens")?)),
    })
}

/// A field's text, which some servers send in parts.
fn text_of(field: &Value) -> Option<String> {
    let text = match field {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        other => other.as_str()?.to_owned(),
    };
    (!text.is_empty()).then_some(text)
}
