//! Writes go through the same `/api/v1` that outside programs call.

use gloo_net::http::{Method, RequestBuilder};
use model::{Code, Problem};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn unreachable_arena() -> Problem {
    Code::Internal.because("The arena cannot be reached. Check your connection and try again.")
}

pub async fn post<T: DeserializeOwned>(
    path: &str,
    bearer: Option<&str>,
    body: &impl Serialize,
) -> Result<T, Problem> {
    call(Method::POST, path, bearer, serde_json::to_string(body).ok()).await
}

pub async fn patch<T: DeserializeOwned>(
    path: &str,
    bearer: Option<&str>,
    body: &impl Serialize,
) -> Result<T, Problem> {
    call(Method::PATCH, path, bearer, serde_json::to_string(body).ok()).await
}

/// For what needs a token, or is read only after the page is live.
pub async fn get<T: DeserializeOwned>(path: &str, bearer: Option<&str>) -> Result<T, Problem> {
    call(Method::GET, path, bearer, None).await
}

pub async fn text(path: &str) -> Result<String, Problem> {
    let answer = exchange(Method::GET, path, None, None).await;
    answer.filter(|answer| answer.0).map(|answer| answer.1).ok_or_else(unreachable_arena)
}

pub async fn delete<T: DeserializeOwned>(path: &str, bearer: Option<&str>) -> Result<T, Problem> {
    call(Method::DELETE, path, bearer, None).await
}

async fn call<T: DeserializeOwned>(
    method: Method,
    path: &str,
    bearer: Option<&str>,
    body: Option<String>,
) -> Result<T, Problem> {
    let (accepted, text) =
        exchange(method, path, bearer, body).await.ok_or_else(unreachable_arena)?;
    // What is not our JSON comes from a proxy in front of an arena that is down.
    match accepted {
        true => serde_json::from_str(&text).map_err(|_| unreachable_arena()),
        false => Err(serde_json::from_str(&text).unwrap_or_else(|_| unreachable_arena())),
    }
}

async fn exchange(
    method: Method,
    path: &str,
    bearer: Option<&str>,
    body: Option<String>,
) -> Option<(bool, String)> {
    let mut request = RequestBuilder::new(&format!("/api/v1{path}"))
        .method(method)
        .header("content-type", "application/json");
    if let Some(token) = bearer {
        // A header cannot hold what a paste may bring along.
        let token: String = token.chars().filter(char::is_ascii_graphic).collect();
        request = request.header("authorization", &format!("Bearer {token}"));
    }
    let response = request.body(body).ok()?.send().await.ok()?;
    Some((response.ok(), response.text().await.ok()?))
}
