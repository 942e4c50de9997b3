//! A node that plays games from the shared queue, and serves no visitor.

use std::process::ExitCode;

use arena::{Role, Settings};

use super::serve::{NodeArgs, node};
use crate::http;

#[derive(clap::Args)]
pub struct Args {
    /// An address at which to answer /healthz, /readyz and /metrics [default: none]
    #[arg(long, env = "OUTFLANK_METRICS_LISTEN", value_name = "ADDR")]
    metrics_listen: Option<String>,
    #[command(flatten)]
    node: NodeArgs,
}

#[tokio::main]
pub async fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut signals = args.node.running.prepare()?;
    let listener = match &args.metrics_listen {
        Some(address) => Some(node::listen(address, "--metrics-listen").await?),
        None => None,
    };
    let arena = signals.or_open(Settings { role: Role::Worker, ..args.node.settings()? }).await?;
    match &listener {
        Some(at) => {
            node::announce(format_args!("The worker is running at http://{}", at.local_addr()?))
        }
        None => node::announce(format_args!("The worker is running")),
    }
    let languages: Vec<_> = arena.languages_here().iter().map(|has| has.language.title()).collect();
    node::announce(format_args!(
        "It is node {}, and runs {}",
        arena.node(),
        match languages[..] {
            [] => "no programs".into(),
            _ => languages.join(", "),
        }
    ));

    let door =
        listener.map(|listener| (listener, http::probes::router().with_state(arena.clone())));
    args.node.running.run(&arena, door, signals).await;
    Ok(ExitCode::SUCCESS)
}
