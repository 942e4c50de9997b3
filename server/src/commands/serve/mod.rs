mod args;

use std::net::SocketAddr;
use std::process::ExitCode;

use anyhow::Context;
use arena::Arena;
use axum::serve::ListenerExt;
use tokio::net::{TcpListener, TcpSocket};

use crate::http;

pub use args::Args;

#[tokio::main]
pub async fn run(args: &Args) -> anyhow::Result<ExitCode> {
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_max_level(tracing::Level::WARN)
        .init();
    // Every spectator and every webhook holds a socket. Without more, the arena still runs.
    let _ = rlimit::increase_nofile_limit(u64::MAX);

    let listener = listen(&args.listen)
        .await
        .with_context(|| format!("cannot listen on {} (--listen)", args.listen))?;
    let arena = Arena::open(args.settings()?).await?;
    println!("Outflank is running at http://{}", listener.local_addr()?);
    println!("The token for /admin is in {}", args.data.join(arena::OPERATOR_TOKEN_FILE).display());

    let site =
        http::router(&arena, args.behind_proxy).into_make_service_with_connect_info::<SocketAddr>();
    // A move's event is a small write that must not wait for the next one.
    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    tokio::select! {
        served = axum::serve(listener, site) => served?,
        stopped = stop_signal() => stopped?,
    }
    arena.close().await;
    Ok(ExitCode::SUCCESS)
}

async fn listen(address: &str) -> anyhow::Result<TcpListener> {
    let address =
        tokio::net::lookup_host(address).await?.next().context("the name has no address")?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    // On Windows this would let two arenas share a port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    // After a restart every open tab reconnects at once.
    Ok(socket.listen(4096)?)
}

async fn stop_signal() -> std::io::Result<()> {
    #[cfg(unix)]
    {
        let mut terminate =
            tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
        tokio::select! {
            _ = terminate.recv() => Ok(()),
            interrupted = tokio::signal::ctrl_c() => interrupted,
        }
    }
    #[cfg(not(unix))]
    tokio::signal::ctrl_c().await
}
