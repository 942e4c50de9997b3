//! `outflank match`: games between two players, with no server.

mod play;
mod sprt;
mod tally;

use std::fs::File;
use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::Context;
use clap::builder::BoolishValueParser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use model::Evidence;
use rules::GameKind;
use tokio::runtime::{self, Runtime};

use super::players::{self, Lineup};
use play::{Batch, Halt, Match};
use sprt::Sprt;
use tally::Tally;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = format!("The player that moves first in game 1: {}", players::FORMS))]
    a: String,
    /// Its opponent
    b: String,
    /// The game to play
    #[arg(long, env = "OUTFLANK_GAME", default_value_t, value_parser = super::game_parser(GameKind::ALL.iter().copied()))]
    game: GameKind,
    /// How many games; sides alternate [default: 2, or at most 10000 with --sprt]
    #[arg(long, env = "OUTFLANK_MATCH_GAMES", value_name = "N")]
    games: Option<NonZero<u64>>,
    /// Games at once [default: one a core between built-in players, else 1]
    #[arg(long, env = "OUTFLANK_JOBS", value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
    /// Fixes the dice and the built-in players' choices [default: random]
    #[arg(long, env = "OUTFLANK_SEED", value_name = "S")]
    seed: Option<u64>,
    /// Start both games of each Othello pair from the same near-even opening
    #[arg(long, env = "OUTFLANK_OPENINGS", value_parser = BoolishValueParser::new())]
    openings: bool,
    /// Play pairs, from openings, until it is clear whether A is better than B
    #[arg(long, env = "OUTFLANK_SPRT", value_parser = BoolishValueParser::new())]
    sprt: bool,
    /// The gain that --sprt must notice. Half the margin takes four times the games
    #[arg(long, env = "OUTFLANK_MARGIN", value_name = "ELO", default_value_t = Evidence::USUAL_MARGIN)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(Evidence::WIDEST_MARGIN)))]
    margin: u32,
    /// Print one game record a line, and no summary
    #[arg(long, env = "OUTFLANK_JSON", value_parser = BoolishValueParser::new())]
    json: bool,
    /// Write every request to an outside player and its reply to this file, one a line
    #[arg(long, env = "OUTFLANK_EXCHANGES", value_name = "FILE")]
    exchanges: Option<PathBuf>,
    #[command(flatten)]
    players: players::Args,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    // One game at a time has no use for more threads, and waking them costs more than a quick move.
    let workers = args.jobs.map_or(1, usize::from).min(super::cores());
    let runtime =
        runtime::Builder::new_multi_thread().worker_threads(workers).enable_all().build()?;
    let contest = Match {
        game: args.game,
        lineup: Lineup::new([&args.a, &args.b], args.game, &args.players, &runtime)?,
        games: args.games.map_or(if args.sprt { 10_000 } else { 2 }, NonZero::get),
        jobs: args.jobs.map(usize::from),
        seed: args.seed.unwrap_or_else(|| rand::random::<u32>().into()),
        openings: args.openings || args.sprt,
        one_by_one: args.sprt,
        records: args.json,
        exchanges: args.exchanges.is_some(),
    };
    let create = |path: &PathBuf| {
        File::create(path).with_context(|| format!("cannot write {}", path.display()))
    };
    let exchanges = args.exchanges.as_ref().map(create).transpose()?;
    report(contest, &runtime, exchanges, args.sprt.then(|| Sprt::new(args.margin)))?;
    Ok(ExitCode::SUCCESS)
}

fn report(
    contest: Match,
    runtime: &Runtime,
    mut exchanges: Option<File>,
    mut sprt: Option<Sprt>,
) -> io::Result<()> {
    let style = ProgressStyle::with_template(match sprt {
        Some(_) => "{spinner} {human_pos} games {wide_msg}",
        None => "{wide_bar} {human_pos}/{human_len} games, {eta} left",
    });
    let progress = ProgressBar::new(contest.games)
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear);
    progress.tick();

    let (mut out, mut tally, start) = (io::stdout().lock(), Tally::default(), Instant::now());
    let played = contest.play(runtime, |batch: Batch| {
        if contest.records {
            progress.suspend(|| out.write_all(&batch.records))?;
        }
        if let Some(file) = &mut exchanges {
            file.write_all(&batch.exchanges)?;
        }
        progress.inc(batch.tally.games());
        let decided = sprt.as_mut().is_some_and(|sprt| {
            sprt.add(&batch.tally);
            progress.set_message(sprt.figures());
            sprt.has_decided()
        });
        tally.merge(batch.tally);
        if decided { Err(Halt::Decided) } else { Ok(()) }
    });
    drop(progress);
    if let Err(Halt::Failed(error)) = played {
        return Err(error);
    }

    let mut out: Box<dyn Write> = if contest.records {
        // A record holds only a fault's public message, and the detail may be what explains it.
        tally.write_faults(&mut io::stderr(), &contest)?;
        Box::new(io::stderr())
    } else {
        tally.write_summary(&mut out, &contest, start.elapsed())?;
        Box::new(out)
    };
    sprt.map_or(Ok(()), |sprt| sprt.write_verdict(&mut out, &contest))
}
