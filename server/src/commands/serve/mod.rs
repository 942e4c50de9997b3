mod args;
mod door;
pub(super) mod node;

use std::process::ExitCode;

use crate::http;

pub use args::{Args, NodeArgs};

#[tokio::main]
pub async fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut signals = args.node.running.prepare()?;
    let listener = node::listen(&args.listen, "--listen").await?;
    let arena = signals.or_open(args.settings()?).await?;
    let token = args.node.data.join(arena::OPERATOR_TOKEN_FILE);
    node::announce(format_args!("Outflank is running at http://{}", listener.local_addr()?));
    node::announce(format_args!("The token for /admin is in {}", token.display()));

    let routes = http::router(&arena, args.behind_proxy);
    args.node.running.run(&arena, Some((listener, routes)), signals).await;
    Ok(ExitCode::SUCCESS)
}
