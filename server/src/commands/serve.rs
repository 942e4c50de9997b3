use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;
use arena::{Arena, Settings};
use axum::serve::ListenerExt;
use tokio::net::{TcpListener, TcpSocket};

use crate::http;

#[derive(clap::Args)]
pub struct Args {
    /// The address to listen on; 0.0.0.0:3000 opens the arena to your network
    #[arg(long, env = "OUTFLANK_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:3000")]
    listen: String,
    /// The folder for the database and the arena's keys
    #[arg(long, env = "OUTFLANK_DATA", value_name = "DIR", default_value_os_t = Settings::default().data)]
    data: PathBuf,
    /// A postgres:// or sqlite: address to use instead of the file in the data folder
    #[arg(long, env = "OUTFLANK_DATABASE", value_name = "URL", hide_env_values = true)]
    database: Option<String>,
    /// Take the visitor's address from the last entry of X-Forwarded-For
    #[arg(long, env = "OUTFLANK_BEHIND_PROXY", value_parser = clap::builder::BoolishValueParser::new())]
    behind_proxy: bool,
    /// Enter no built-in engine level above this one [default: all]
    #[arg(long, env = "OUTFLANK_TOP_LEVEL", value_name = "LEVEL")]
    top_level: Option<u8>,
    /// Seconds after which a new pair of two agents replaces their counted one
    #[arg(long, env = "OUTFLANK_RECOUNT_AFTER", value_name = "SECONDS")]
    #[arg(default_value_t = Settings::default().recount_after.as_secs())]
    recount_after: u64,
    /// Seconds that a person may take over a move before the game is abandoned
    #[arg(long, env = "OUTFLANK_ABANDON_AFTER", value_name = "SECONDS")]
    #[arg(default_value_t = Settings::default().patience.as_secs())]
    abandon_after: u64,
    /// Games between agents that are played at once
    #[arg(long, env = "OUTFLANK_GAMES_AT_ONCE", value_name = "N")]
    #[arg(default_value_t = Settings::default().games_at_once, value_parser = clap::value_parser!(u32).range(1..))]
    games_at_once: u32,
    /// Games and pairs that one address may start in an hour
    #[arg(long, env = "OUTFLANK_GAMES_AN_HOUR", value_name = "N")]
    #[arg(default_value_t = Settings::default().games_an_hour)]
    games_an_hour: NonZeroU32,
}

impl Args {
    fn settings(&self) -> Settings {
        Settings {
            data: self.data.clone(),
            database: self.database.clone(),
            patience: Duration::from_secs(self.abandon_after),
            games_at_once: self.games_at_once,
            games_an_hour: self.games_an_hour,
            top_level: self.top_level.unwrap_or(Settings::default().top_level),
            recount_after: Duration::from_secs(self.recount_after),
        }
    }
}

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
    let arena = Arena::open(args.settings()).await?;
    println!("Outflank is running at http://{}", listener.local_addr()?);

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
