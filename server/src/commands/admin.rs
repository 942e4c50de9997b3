//! The operator's measures, sent to the running arena so that they take effect at once.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail};
use arena::{OPERATOR_TOKEN_FILE, Settings};
use model::{AgentList, Measure, Problem, Ruled, Ruling};
use reqwest::RequestBuilder;
use serde::de::DeserializeOwned;
use url::Url;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    task: Task,
    /// The running arena
    // Not `connect`'s variable, which may name a stranger's arena.
    #[arg(
        long,
        global = true,
        env = "OUTFLANK_ADMIN_URL",
        default_value = "http://127.0.0.1:3000"
    )]
    url: Url,
    /// The arena's data folder, which holds the operator's token
    #[arg(long, global = true, env = "OUTFLANK_DATA", value_name = "DIR", default_value_os_t = Settings::default().data)]
    data: PathBuf,
}

#[derive(clap::Subcommand)]
enum Task {
    /// Print the operator's token, which opens the page /admin
    Token,
    /// List the agents, or those that match some words
    List { words: Vec<String> },
    /// Stop an agent from playing; its owner cannot undo this
    Disable { id: String },
    /// Let a disabled agent play again
    Enable { id: String },
    /// Remove an agent for good; its games stay, under the name "Deleted agent"
    Delete { id: String },
    /// Give an agent a new PIN, and end its logins
    ResetPin { id: String },
    /// Let a pull agent's key work, on an arena with --approve-agents
    Approve { id: String },
    /// Give a pull agent the role admin, with which it can close any room
    GrantAdmin { id: String },
    /// Take the role admin away
    RevokeAdmin { id: String },
}

#[tokio::main(flavor = "current_thread")]
pub async fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let token = || {
        let path = args.data.join(OPERATOR_TOKEN_FILE);
        std::fs::read_to_string(&path)
            .with_context(|| format!("cannot read {} (--data)", path.display()))
    };
    let (client, api) = (referee::Client::plain()?, args.url.join("/api/v1/")?);
    let (id, action) = match &args.task {
        Task::Token => {
            print!("{}", token()?);
            return Ok(ExitCode::SUCCESS);
        }
        Task::List { words } => {
            for page in 1.. {
                let query = [("q", words.join(" ")), ("page", page.to_string())];
                let list: AgentList =
                    call(client.get(Url::parse_with_params(api.join("agents")?.as_str(), query)?))
                        .await?;
                for agent in list.agents {
                    writeln!(
                        std::io::stdout(),
                        "{:<16}{:<10}{}",
                        agent.id.0,
                        agent.status.to_string(),
                        agent.name
                    )?;
                }
                if !list.paging.more {
                    break;
                }
            }
            return Ok(ExitCode::SUCCESS);
        }
        Task::Disable { id } => (id, Measure::Disable),
        Task::Enable { id } => (id, Measure::Enable),
        Task::Delete { id } => (id, Measure::Delete),
        Task::ResetPin { id } => (id, Measure::ResetPin),
        Task::Approve { id } => (id, Measure::Approve),
        Task::GrantAdmin { id } => (id, Measure::GrantAdmin),
        Task::RevokeAdmin { id } => (id, Measure::RevokeAdmin),
    };
    if !model::is_id(id) {
        bail!("\"{id}\" is not an agent's id; `outflank admin list` shows them");
    }
    let request =
        client.post(api.join(&format!("admin/agents/{id}"))?).bearer_auth(token()?.trim());
    let ruled: Ruled = call(request.json(&Ruling { action })).await?;
    println!("{}", ruled.message);
    ruled.pin.inspect(|pin| println!("{pin}"));
    Ok(ExitCode::SUCCESS)
}

async fn call<T: DeserializeOwned>(request: RequestBuilder) -> anyhow::Result<T> {
    let response = request.send().await.context("cannot reach the arena (--url)")?;
    if !response.status().is_success() {
        bail!(response.json::<Problem>().await.context("that is not an arena (--url)")?);
    }
    Ok(response.json().await?)
}
