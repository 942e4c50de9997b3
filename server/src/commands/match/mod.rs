//! `outflank match`: games between two players, with no server.

mod entrant;
mod play;
mod programs;
mod tally;

use std::fs::File;
use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Context;
use clap::builder::BoolishValueParser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use model::ProgramLimits;
use rules::GameKind;
use tokio::runtime::{self, Runtime};

use entrant::Entrant;
use play::{Batch, Match};
use programs::Programs;
use tally::Tally;

#[derive(clap::Args)]
pub struct Args {
    /// The player that moves first in game 1: random, engine:LEVEL, a source file (sandboxed),
    /// cmd:COMMAND, gtp:COMMAND or nboard:COMMAND (not sandboxed), a webhook's http(s):// address,
    /// or llm:MODEL@BASE_URL
    a: String,
    /// Its opponent
    b: String,
    /// The game to play
    #[arg(long, env = "OUTFLANK_GAME", default_value_t, value_parser = super::game_parser(GameKind::ALL.iter().copied()))]
    game: GameKind,
    /// How many games; sides alternate
    #[arg(long, env = "OUTFLANK_GAMES", value_name = "N", default_value = "2")]
    games: NonZero<u64>,
    /// Games at once [default: one a core between built-in players, else 1]
    #[arg(long, env = "OUTFLANK_JOBS", value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
    /// Fixes the dice and the built-in players' choices [default: random]
    #[arg(long, env = "OUTFLANK_SEED", value_name = "S")]
    seed: Option<u64>,
    /// An outside player's time for a move, second tries included [default: 2000 for a program,
    /// else 60000]
    #[arg(long, env = "OUTFLANK_MOVE_TIME_MS", value_name = "T", value_parser = clap::value_parser!(u32).range(1..=600_000))]
    move_time_ms: Option<u32>,
    /// A sandboxed program's memory
    #[arg(long, env = "OUTFLANK_MEMORY_MB", value_name = "M", default_value_t = ProgramLimits::default().memory_mb, value_parser = clap::value_parser!(u32).range(1..=1 << 20))]
    memory_mb: u32,
    /// Keep compiled programs in this folder [default: a temporary one]
    #[arg(long, env = "OUTFLANK_BUILD_CACHE", value_name = "DIR")]
    build_cache: Option<PathBuf>,
    /// Print one game record a line, and no summary
    #[arg(long, env = "OUTFLANK_JSON", value_parser = BoolishValueParser::new())]
    json: bool,
    /// Write every request to an outside player and its reply to this file, one a line
    #[arg(long, env = "OUTFLANK_EXCHANGES", value_name = "FILE")]
    exchanges: Option<PathBuf>,
    #[command(flatten)]
    agents: entrant::Settings,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    // One game at a time has no use for more threads, and waking them costs more than a quick move.
    let workers = args.jobs.map_or(1, usize::from).min(play::cores());
    let runtime =
        runtime::Builder::new_multi_thread().worker_threads(workers).enable_all().build()?;
    let mut programs = Programs::new(&runtime, args.build_cache.clone());
    let mut enter = |text, index| Entrant::parse(text, index, args, &mut programs);
    let usual = ProgramLimits::default();
    let contest = Match {
        game: args.game,
        entrants: [enter(&args.a, 0)?, enter(&args.b, 1)?],
        sandbox: programs.sandbox.clone(),
        games: args.games.get(),
        jobs: args.jobs.map(usize::from),
        seed: args.seed.unwrap_or_else(|| rand::random::<u32>().into()),
        time_limit: Duration::from_millis(args.move_time_ms.unwrap_or(60_000).into()),
        limits: ProgramLimits {
            time_ms: args.move_time_ms.unwrap_or(usual.time_ms),
            memory_mb: args.memory_mb,
            ..usual
        },
        records: args.json,
        exchanges: args.exchanges.is_some(),
    };
    let create = |path: &PathBuf| {
        File::create(path).with_context(|| format!("cannot write {}", path.display()))
    };
    report(contest, &runtime, args.exchanges.as_ref().map(create).transpose()?)?;
    Ok(ExitCode::SUCCESS)
}

fn report(contest: Match, runtime: &Runtime, mut exchanges: Option<File>) -> io::Result<()> {
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} games, {eta} left");
    let progress = ProgressBar::new(contest.games)
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear);
    progress.tick();

    let (mut out, mut tally, start) = (io::stdout().lock(), Tally::default(), Instant::now());
    contest.play(runtime, |batch: Batch| {
        if contest.records {
            progress.suspend(|| out.write_all(&batch.records))?;
        }
        if let Some(file) = &mut exchanges {
            file.write_all(&batch.exchanges)?;
        }
        progress.inc(batch.tally.games());
        tally.merge(batch.tally);
        Ok(())
    })?;
    drop(progress);

    if contest.records {
        // A record holds only a fault's public message, and the detail may be what explains it.
        tally.write_faults(&mut io::stderr(), &contest)
    } else {
        tally.write_summary(&mut out, &contest, start.elapsed())
    }
}
