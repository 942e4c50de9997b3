//! `outflank exam`: scores a player on Othello positions whose move values the engine knows.

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::anyhow;
use clap::builder::BoolishValueParser;
use futures::future::try_join_all;
use futures::{StreamExt, TryStreamExt, stream};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use model::{ExamAnswer, ExamScore, GameKind, Habit, Yardstick};
use referee::exam::{self, Paper};
use referee::{Asking, Void};
use serde::Serialize;
use tokio::runtime::Runtime;
use tokio::sync::Semaphore;

use super::players::{self, Lineup};

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = players::FORMS)]
    player: String,
    /// Questions at once
    #[arg(long, env = "OUTFLANK_JOBS", value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: u16,
    /// Fixes a built-in player's choices, and the draw among several answers [default: random]
    #[arg(long, env = "OUTFLANK_SEED", value_name = "S")]
    seed: Option<u64>,
    /// Compare with the house levels up to this one; the highest take longest
    #[arg(long, env = "OUTFLANK_TOP_LEVEL", value_name = "LEVEL")]
    top_level: Option<u8>,
    /// Print one JSON object, with every answer
    #[arg(long, env = "OUTFLANK_JSON", value_parser = BoolishValueParser::new())]
    json: bool,
    #[command(flatten)]
    players: players::Args,
}

#[derive(Serialize)]
struct Report<'a> {
    player: &'a str,
    questions: usize,
    score: ExamScore,
    habits: Vec<Habit>,
    yardsticks: Vec<Yardstick>,
    answers: Vec<ExamAnswer>,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let runtime = Runtime::new()?;
    let lineup = Lineup::new([&args.player], GameKind::Othello, &args.players, &runtime)?;
    let report = runtime
        .block_on(examine(&lineup, args))
        .map_err(|Void { message, detail }| anyhow!("{message} {}", detail.unwrap_or_default()))?;
    let mut out = io::stdout().lock();
    if args.json {
        writeln!(out, "{}", serde_json::to_string(&report)?)?;
    } else {
        write_table(&mut out, &report)?;
    }
    Ok(ExitCode::SUCCESS)
}

async fn examine<'a>(lineup: &'a Lineup<1>, args: &Args) -> Result<Report<'a>, Void> {
    let mut house = engine::house_players(GameKind::Othello);
    house.truncate(1 + usize::from(args.top_level.unwrap_or(u8::MAX)));
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}");
    let progress = &ProgressBar::new(exam::papers().len() as u64)
        .with_style(style.expect("the template is valid"))
        .with_message("positions")
        .with_finish(ProgressFinish::AndClear);
    progress.tick();

    let cores = &Arc::new(Semaphore::new(super::cores()));
    let seed = args.seed.unwrap_or_else(rand::random);
    let ask = async |(paper, number): (Paper, u64)| {
        // Each question is a game of its own, so nothing that a program remembers can mislead it.
        let ([player], game_id) = (lineup.seat(), &format!("exam-{number}"));
        let luck = seed.wrapping_add(number);
        let asking = Asking { game_id, time_limit: lineup.time_limit, cores, luck };
        let answer = player.ask(paper.table(), paper.side(), &asking).await;
        progress.inc(1);
        paper.mark(&answer)
    };
    let answers = stream::iter(exam::papers().zip(1..)).map(ask).buffered(args.jobs.into());
    let answers: Vec<_> = answers.try_collect().await?;

    // Afterwards, so that the house takes no time from a player on this machine.
    progress.reset();
    progress.set_length(house.len() as u64);
    progress.set_message("house players");
    let measure = async |player: engine::HousePlayer| {
        exam::yardstick(player.house, cores).await.inspect(|_| progress.inc(1))
    };
    Ok(Report {
        player: &lineup.entrants[0].name,
        questions: answers.len(),
        score: exam::score(&answers),
        habits: exam::habits(&answers),
        yardsticks: try_join_all(house.into_iter().map(measure)).await?,
        answers,
    })
}

fn write_table(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let mut rows: Vec<_> = (report.yardsticks.iter())
        .map(|Yardstick { agent, score }| (score, format!("  {}", agent.replace('-', ":"))))
        .chain([(&report.score, format!("> {}", report.player))])
        .collect();
    rows.sort_by(|a, b| a.0.lost.total_cmp(&b.0.lost));
    writeln!(out, "legal  best  discs lost (95% interval)")?;
    for (&ExamScore { legal, best, lost, lost_low, lost_high }, name) in rows {
        let (legal, best) = (100.0 * legal, 100.0 * best);
        let interval = format!("({lost_low:.1} to {lost_high:.1})");
        writeln!(out, "{legal:4.0}% {best:4.0}%  {lost:10.1} {interval:14} {name}")?;
    }
    for Habit { name, answers, share } in &report.habits {
        writeln!(
            out,
            "{name}: {:.0}% of the discs lost, in {answers} of the answers",
            100.0 * share
        )?;
    }
    let errors: Vec<_> = report.answers.iter().filter_map(|answer| answer.error.as_ref()).collect();
    write!(out, "{} positions", report.questions)?;
    match errors.first() {
        Some(first) => writeln!(out, ", {} without a legal answer, first: {first}", errors.len()),
        None => writeln!(out),
    }
}
