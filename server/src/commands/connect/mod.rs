//! `outflank connect`: a local player as a pull agent of a remote arena.

mod line;
mod seat;

use std::collections::HashSet;
use std::convert::Infallible;
use std::io;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use clap::builder::BoolishValueParser;
use futures::future::join_all;
use referee::Address;
use rules::GameKind;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use tokio::runtime::Runtime;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio::time::sleep;

use super::players::{self, Lineup};
use line::{Line, WAIT_MS, reason};
use seat::Agent;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = players::FORMS)]
    player: String,
    /// The arena
    #[arg(long, env = "OUTFLANK_URL", default_value = "http://127.0.0.1:3000")]
    url: Address,
    /// The pull agent that the player plays as
    #[arg(long, env = "OUTFLANK_AGENT_ID", value_name = "ID")]
    agent_id: String,
    /// Its key. Prefer the variable: any user of the machine can read a command line
    #[arg(long, env = "OUTFLANK_AGENT_KEY", value_name = "KEY", hide_env_values = true)]
    agent_key: String,
    /// The game to play
    #[arg(long, env = "OUTFLANK_GAME", default_value_t, value_parser = super::game_parser(GameKind::ALL.iter().copied()))]
    game: GameKind,
    /// Play a pair against this agent, and exit
    #[arg(long, env = "OUTFLANK_CHALLENGE", value_name = "ID", conflicts_with_all = ["room", "cups"])]
    challenge: Option<String>,
    /// Play in this room, and exit
    #[arg(long, env = "OUTFLANK_ROOM", value_name = "ID", conflicts_with = "cups")]
    room: Option<String>,
    /// Sign up for the game's cups too
    #[arg(long, env = "OUTFLANK_CUPS", value_parser = BoolishValueParser::new())]
    cups: bool,
    /// Matches at once
    #[arg(long, env = "OUTFLANK_JOBS", value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..=200))]
    jobs: u16,
    #[command(flatten)]
    players: players::Args,
}

#[derive(Deserialize)]
struct Room {
    live_id: String,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let runtime = Runtime::new()?;
    let agent = Arc::new(Agent {
        line: Line::new(&args.url, &args.agent_id, &args.agent_key)?,
        lineup: Lineup::new([&args.player], args.game, &args.players, &runtime)?,
        game: args.game,
        cores: Arc::new(Semaphore::new(super::cores())),
    });
    runtime.block_on(async {
        match (&args.challenge, &args.room) {
            (Some(opponent), _) => challenge(&agent, opponent).await,
            (_, Some(room)) => play(&agent, room.trim()).await,
            _ => tokio::select! {
                Err(error) = stay_online(&agent, args.jobs.into()) => Err(error),
                Err(error) = enter_cups(&agent), if args.cups => Err(error),
            },
        }
    })?;
    Ok(ExitCode::SUCCESS)
}

async fn play(agent: &Agent, room: &str) -> anyhow::Result<()> {
    agent.play(room).await.with_context(|| format!("room {}", room.escape_debug()))
}

/// Asking again gives the pair that is under way, so this is safe to repeat.
async fn challenge(agent: &Agent, opponent: &str) -> anyhow::Result<()> {
    #[derive(Deserialize)]
    struct Pair {
        live_id: String,
        return_match: Option<Room>,
    }
    let ask = json!({"action": "create", "game": agent.game, "opponent": opponent.trim()});
    let Pair { live_id, return_match } = agent.line.call_as_agent(ask).await?;
    let rooms: Vec<_> =
        [live_id].into_iter().chain(return_match.map(|room| room.live_id)).collect();
    join_all(rooms.iter().map(|room| play(agent, room))).await.into_iter().collect()
}

/// Plays in every room that holds a seat for the agent, beginning with those that it was in.
async fn stay_online(agent: &Arc<Agent>, jobs: usize) -> anyhow::Result<Infallible> {
    #[derive(Deserialize)]
    struct Rooms {
        rooms: Vec<Room>,
    }
    let (mut matches, mut tried) = (JoinSet::new(), HashSet::new());
    let (mut is_resuming, mut wait_ms) = (true, 0);
    loop {
        let list = json!({
            "action": "list", "mine": true, "game": agent.game, "limit": 200,
            "joinable": !is_resuming, "wait_ms": wait_ms,
        });
        let Rooms { rooms } = agent.line.call_as_agent(list).await?;
        if std::mem::replace(&mut wait_ms, WAIT_MS) == 0 {
            eprintln!("Online at {}, and waiting for games of {}.", agent.line.site, agent.game);
        }
        while let Some(played) = matches.try_join_next() {
            played??;
        }
        // A room is tried once: if its key is taken over, another process is playing there.
        tried.retain(|id| rooms.iter().any(|room| room.live_id == *id));
        let untried = rooms.iter().rev().filter(|room| !tried.contains(&room.live_id));
        let untried: Vec<_> = untried.map(|room| room.live_id.clone()).collect();
        let room_for = jobs - matches.len();
        is_resuming &= untried.len() > room_for;
        if !rooms.is_empty() && untried.len().min(room_for) == 0 {
            // The list would answer at once, with the same rooms.
            sleep(Duration::from_secs(1)).await;
        }
        for room in untried.into_iter().take(room_for) {
            tried.insert(room.clone());
            let agent = agent.clone();
            matches.spawn(async move { play(&agent, &room).await.or_else(carry_on) });
        }
    }
}

/// One match's trouble is no reason to leave the others, unless nobody reads the results.
fn carry_on(error: anyhow::Error) -> anyhow::Result<()> {
    if error.is::<io::Error>() {
        return Err(error);
    }
    eprintln!("{error:#}");
    Ok(())
}

/// A cup's matches then turn up among the rooms that hold a seat for the agent.
async fn enter_cups(agent: &Agent) -> anyhow::Result<Infallible> {
    loop {
        let signup = json!({"action": "cup_signup", "game": agent.game});
        match agent.line.call_as_agent::<IgnoredAny>(signup).await {
            Ok(_) => eprintln!("Signed up for a cup."),
            Err(error) if matches!(reason(&error), "" | "unauthorized") => return Err(error),
            // There is none, or it is full, closed or entered already.
            Err(_) => {}
        }
        sleep(Duration::from_secs(30)).await;
    }
}
