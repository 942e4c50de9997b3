//! What a server and a worker both do: log, listen, and stop in good order.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Context;
use arena::Arena;
use axum::Router;
use tokio::net::{TcpListener, TcpSocket};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// How long requests that are under way may take, once the games have stopped.
const LAST_REQUESTS: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Running {
    /// What is written to standard error; info adds each game's end, and debug each request
    #[arg(
        long,
        env = "OUTFLANK_LOG_LEVEL",
        value_name = "LEVEL",
        default_value = "warn",
        ignore_case = true
    )]
    log_level: Level,
    /// json writes one object a line
    #[arg(
        long,
        env = "OUTFLANK_LOG_FORMAT",
        value_name = "FORMAT",
        default_value = "text",
        ignore_case = true
    )]
    log_format: Format,
    /// Seconds that agents get to finish their moves when this node is told to stop
    #[arg(long, env = "OUTFLANK_STOP_WITHIN", value_name = "SECONDS", default_value_t = 5)]
    stop_within: u32,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Level {
    Error,
    Warn,
    Info,
    Debug,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Running {
    /// Gives the signals that stop the node, which from now on wait to be heard.
    pub fn prepare(&self) -> io::Result<Signals> {
        let level = match self.log_level {
            Level::Error => LevelFilter::ERROR,
            Level::Warn => LevelFilter::WARN,
            Level::Info => LevelFilter::INFO,
            Level::Debug => LevelFilter::DEBUG,
        };
        // Libraries quote addresses and headers, which may hold an owner's key.
        let ours = Targets::new()
            .with_default(LevelFilter::ERROR)
            .with_targets([("arena", level), ("outflank", level)]);
        // Its complaint about a log on a full disk would go to that log, and panic.
        let lines =
            tracing_subscriber::fmt::layer().with_writer(io::stderr).log_internal_errors(false);
        let log = tracing_subscriber::registry().with(ours);
        match self.log_format {
            Format::Text => log.with(lines).init(),
            Format::Json => log.with(lines.json().flatten_event(true)).init(),
        }
        std::panic::set_hook(Box::new(|panic| tracing::error!(%panic, "a task panicked")));
        // Every spectator and every webhook holds a socket. Without more, the arena still runs.
        let _ = rlimit::increase_nofile_limit(u64::MAX);
        Signals::new()
    }

    /// Runs until the first signal, and then stops in good order. A second signal cuts that short.
    pub async fn run(
        &self,
        arena: &Arena,
        door: Option<(TcpListener, Router)>,
        mut signals: Signals,
    ) {
        let closed = CancellationToken::new();
        let served = door.map(|(listener, routes)| {
            tokio::spawn(super::door::serve(listener, routes, closed.clone()))
        });
        tracing::info!(node = arena.node(), version = env!("CARGO_PKG_VERSION"), "started");
        signals.next().await;
        tracing::info!("stopping");
        let in_good_order = async {
            arena.stop(Duration::from_secs(self.stop_within.into())).await;
            closed.cancel();
            if let Some(served) = served {
                let _ = timeout(LAST_REQUESTS, served).await;
            }
        };
        tokio::select! {
            () = in_good_order => {}
            () = signals.next() => {}
        }
        arena.close().await;
    }
}

/// Nobody may be reading, which is no reason to stop.
pub fn announce(line: std::fmt::Arguments) {
    let _ = writeln!(io::stdout(), "{line}");
}

pub async fn listen(address: &str, flag: &str) -> anyhow::Result<TcpListener> {
    let bound = async {
        let address =
            tokio::net::lookup_host(address).await?.next().context("the name has no address")?;
        let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
        // On Windows this would let two arenas share a port.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        // After a restart every open tab reconnects at once.
        anyhow::Ok(socket.listen(4096)?)
    };
    bound.await.with_context(|| format!("cannot listen on {address} ({flag})"))
}

pub struct Signals {
    #[cfg(unix)]
    stops: [tokio::signal::unix::Signal; 2],
}

impl Signals {
    #[cfg(unix)]
    fn new() -> io::Result<Signals> {
        use tokio::signal::unix::{SignalKind, signal};
        // With a handler, a limit on the size of files fails a write as a full disk does.
        drop(signal(SignalKind::from_raw(libc::SIGXFSZ))?);
        Ok(Signals { stops: [signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?] })
    }

    #[cfg(unix)]
    pub async fn next(&mut self) {
        let [terminate, interrupt] = &mut self.stops;
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    }

    #[cfg(not(unix))]
    fn new() -> io::Result<Signals> {
        Ok(Signals {})
    }

    #[cfg(not(unix))]
    pub async fn next(&mut self) {
        if tokio::signal::ctrl_c().await.is_err() {
            std::future::pending().await
        }
    }

    /// A start that waits, for the database say, can be given up.
    pub async fn or_open(&mut self, settings: arena::Settings) -> anyhow::Result<Arena> {
        tokio::select! {
            arena = Arena::open(settings) => Ok(arena?),
            () = self.next() => anyhow::bail!("stopped while starting"),
        }
    }
}
