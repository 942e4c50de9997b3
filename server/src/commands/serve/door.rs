//! Takes connections. `axum::serve` would wait for a request's head for ever.

use std::pin::pin;
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// It also ends an idle connection, so it is longer than a proxy's usual minute.
const HEAD_TIME: Duration = Duration::from_secs(75);

/// Returns once it is `closed` and the requests that were under way are answered.
pub async fn serve(mut listener: TcpListener, routes: Router, closed: CancellationToken) {
    let (routes, connections) = (TowerToHyperService::new(routes), TaskTracker::new());
    while let Some((stream, peer)) =
        closed.run_until_cancelled(Listener::accept(&mut listener)).await
    {
        // A move's event is a small write that must not wait for the next one.
        _ = stream.set_nodelay(true);
        let (routes, closed) = (routes.clone(), closed.child_token());
        let answer = service_fn(move |mut request: hyper::Request<_>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            routes.call(request)
        });
        connections.spawn(async move {
            let mut connection = pin!(
                http1::Builder::new()
                    .timer(TokioTimer::new())
                    .header_read_timeout(HEAD_TIME)
                    .serve_connection(TokioIo::new(stream), answer)
            );
            // A connection's error is its client's, who has gone.
            if closed.run_until_cancelled(&mut connection).await.is_none() {
                connection.as_mut().graceful_shutdown();
                _ = connection.await;
            }
        });
    }
    drop(listener);
    connections.close();
    connections.wait().await;
}
