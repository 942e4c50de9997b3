//! Rendered pages, kept until the arena next changes. No page holds anything of its visitor's, and
//! each catches up through its event stream once it is live.

use std::sync::Arc;
use std::time::{Duration, Instant};

use arena::Arena;
use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use quick_cache::Weighter;
use quick_cache::sync::Cache;

const BYTES: u64 = 48 << 20;
/// Words like "5 min ago" age without any change.
const LIFE: Duration = Duration::from_secs(15);

/// The address, and the encodings that the browser accepts.
type Key = (Uri, Option<HeaderValue>);

struct Page {
    revision: u64,
    rendered: Instant,
    headers: HeaderMap,
    body: Bytes,
}

#[derive(Clone)]
struct BySize;

impl Weighter<Key, Arc<Page>> for BySize {
    fn weight(&self, (address, encodings): &Key, page: &Arc<Page>) -> u64 {
        let key = address.path().len()
            + address.query().map_or(0, str::len)
            + encodings.as_ref().map_or(0, HeaderValue::len);
        (1024 + key + page.body.len()) as u64
    }
}

#[derive(Clone)]
pub struct PageCache {
    arena: Arena,
    pages: Arc<Cache<Key, Arc<Page>, BySize>>,
}

impl PageCache {
    pub fn new(arena: &Arena) -> PageCache {
        PageCache {
            arena: arena.clone(),
            pages: Arc::new(Cache::with_weighter(4096, BYTES, BySize)),
        }
    }
}

/// Not one game's page, which changes with every move, nor a form, which holds a fresh PIN.
fn is_kept(path: &str) -> bool {
    match path.split('/').skip(1).collect::<Vec<_>>()[..] {
        ["agents", id] => id != "new",
        [""] | ["games"] | ["versus", _, _] | ["rules" | "docs", _] => true,
        _ => false,
    }
}

/// A kept page keeps its script nonce, which gives nothing away: any text that someone adds to the
/// page makes a new one, with a new nonce.
pub async fn serve(State(cache): State<PageCache>, request: Request, next: Next) -> Response {
    if request.method() != Method::GET || !is_kept(request.uri().path()) {
        return next.run(request).await;
    }
    let (encodings, revision) =
        (request.headers().get(header::ACCEPT_ENCODING), cache.arena.revision());
    if let Some(page) = cache.pages.get(&(request.uri().clone(), encodings.cloned()))
        && page.revision == revision
        && page.rendered.elapsed() < LIFE
    {
        return (page.headers.clone(), Body::from(page.body.clone())).into_response();
    }
    // Copies, since the request's own share its connection's whole buffer.
    let address = request.uri().to_string().parse();
    let encodings = encodings.and_then(|value| HeaderValue::from_bytes(value.as_bytes()).ok());

    let (parts, body) = next.run(request).await.into_parts();
    let Ok(body) = to_bytes(body, usize::MAX).await else {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    };
    if let (StatusCode::OK, Ok(address)) = (parts.status, address) {
        let (headers, body) = (parts.headers.clone(), Bytes::copy_from_slice(&body));
        cache.pages.insert(
            (address, encodings),
            Arc::new(Page { revision, rendered: Instant::now(), headers, body }),
        );
    }
    Response::from_parts(parts, Body::from(body))
}
