//! `outflank solve`: the best move and the final lead of Othello positions, by perfect play.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::ensure;
use clap::builder::BoolishValueParser;
use engine::othello::{Effort, Engine, Progress, final_lead};
use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};
use rules::othello::Position;
use rules::othello::records::problems;

use super::input::Input;

/// With more empty squares than this, a solve takes from minutes to years.
const LONG_FROM: usize = 28;

#[derive(clap::Args)]
pub struct Args {
    /// Positions as in an OBF file: 64 squares of X, O and -, then the side to move; - is standard
    /// input
    file: PathBuf,
    /// Print one JSON object a position
    #[arg(long, env = "OUTFLANK_JSON", value_parser = BoolishValueParser::new())]
    json: bool,
    /// The memory for positions already seen
    #[arg(long, env = "OUTFLANK_TABLE_MB", value_name = "M", default_value_t = 32, value_parser = clap::value_parser!(u16).range(1..=4096))]
    table_mb: u16,
}

#[derive(serde::Serialize)]
struct Solved {
    /// Null if the game is over.
    #[serde(rename = "move")]
    action: Option<String>,
    score: i32,
    line: usize,
    empties: usize,
    ms: u128,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let input = Input::read(&args.file)?;
    let text = input.text();
    ensure!(!text.contains('\0'), "cannot read {}: it is not text", input.name);
    let count = problems(&text).count();
    ensure!(count > 0, "{} holds no position", input.name);

    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {wide_msg}")?;
    let bar =
        ProgressBar::new(count as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    let (mut engine, mut code) =
        (Engine::with_memory(usize::from(args.table_mb) << 10), ExitCode::SUCCESS);
    for (line, read) in problems(&text) {
        match read {
            Ok(game) => {
                let solved = solve(&mut engine, game.position(), line, &bar)?;
                let written =
                    if args.json { serde_json::to_string(&solved)? } else { solved.sentence() };
                // Each answer is out before the next is begun, so Ctrl-C loses none.
                bar.suspend(|| writeln!(io::stdout(), "{written}"))?;
            }
            Err(fault) => {
                bar.suspend(|| writeln!(io::stderr(), "error: line {line}: {fault}"))?;
                code = ExitCode::FAILURE;
            }
        }
        bar.inc(1);
    }
    Ok(code)
}

fn solve(
    engine: &mut Engine,
    position: Position,
    line: usize,
    bar: &ProgressBar,
) -> anyhow::Result<Solved> {
    let (empties, start) = (position.empty().len(), Instant::now());
    if empties > LONG_FROM {
        let warning =
            format!("line {line}: {empties} empty squares may take hours or more; Ctrl-C stops");
        bar.suspend(|| writeln!(io::stderr(), "{warning}"))?;
    }
    let mut watch = |Progress { done, moves, nodes }| {
        bar.set_message(format!(
            "line {line}: move {} of {moves}, {} positions",
            done + 1,
            HumanCount(nodes)
        ));
        ControlFlow::Continue(())
    };
    let best = engine.best(position, Effort::EXACT, &mut watch)?;
    Ok(Solved {
        action: best.map(|best| best.action.to_string()),
        score: best.map_or(final_lead(position), |best| best.discs as i32),
        line,
        empties,
        ms: start.elapsed().as_millis(),
    })
}

impl Solved {
    fn sentence(&self) -> String {
        let Solved { score, line, empties, ms, .. } = self;
        let action = self.action.as_deref().unwrap_or("game over");
        format!("line {line}: {action} {score:+} ({empties} empty, {ms} ms)")
    }
}
