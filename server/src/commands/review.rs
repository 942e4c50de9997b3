//! `outflank review`: what each move of an Othello game gave away.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use clap::builder::BoolishValueParser;
use engine::othello::Effort;
use indicatif::{ProgressBar, ProgressFinish, ProgressIterator, ProgressStyle};
use model::{ReviewTotals, ReviewedMove};
use rules::othello::records::{Record, colour};
use rules::{BySide, Game, Side};

use super::input::Input;

#[derive(clap::Args)]
pub struct Args {
    /// Games in any form that `replay` reads; - is standard input
    file: PathBuf,
    /// Print one JSON object a game
    #[arg(long, env = "OUTFLANK_JSON", value_parser = BoolishValueParser::new())]
    json: bool,
    /// Moves to look ahead
    #[arg(long, env = "OUTFLANK_DEPTH", value_name = "N", default_value_t = Effort::DEEP.depth, value_parser = clap::value_parser!(u8).range(1..=30))]
    depth: u8,
    /// The empty squares from which values are exact
    #[arg(long, env = "OUTFLANK_EXACT_FROM", value_name = "N", default_value_t = Effort::DEEP.exact_from, value_parser = clap::value_parser!(u8).range(..=32))]
    exact_from: u8,
}

#[derive(serde::Serialize)]
struct Review {
    number: usize,
    first: String,
    second: String,
    scores: BySide<u32>,
    totals: BySide<ReviewTotals>,
    moves: Vec<ReviewedMove>,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let input = Input::read(&args.file)?;
    let effort = Effort { depth: args.depth, exact_from: args.exact_from };
    input.with_records(|records| {
        let mut records = records.peekable();
        ensure!(records.peek().is_some(), "{} holds no game", input.name);
        let mut code = ExitCode::SUCCESS;
        for read in records {
            match read {
                Ok(record) => {
                    let review = Review::of(&record, effort)?;
                    let written =
                        if args.json { serde_json::to_string(&review)? } else { review.table() };
                    writeln!(io::stdout(), "{written}")?;
                }
                Err(bad) => {
                    writeln!(io::stderr(), "error: {bad}")?;
                    code = ExitCode::FAILURE;
                }
            }
        }
        Ok(code)
    })
}

impl Review {
    fn of(record: &Record, effort: Effort) -> anyhow::Result<Review> {
        let bar = ProgressBar::new(record.moves.len() as u64)
            .with_style(ProgressStyle::with_template("game {msg} {wide_bar} {pos}/{len} moves")?)
            .with_message(record.number.to_string())
            .with_finish(ProgressFinish::AndClear);
        let mut moves: Vec<_> =
            analyst::review(record.start, &record.moves, effort)?.progress_with(bar).collect();
        moves.reverse();
        let name = |side| record.players[side].as_deref().unwrap_or(colour(side)).to_owned();
        Ok(Review {
            number: record.number,
            first: name(Side::First),
            second: name(Side::Second),
            scores: record.end.scores(),
            totals: BySide::from_fn(|side| ReviewTotals::of(side, moves.iter())),
            moves,
        })
    }

    fn table(&self) -> String {
        let Review { number, first, second, scores: BySide([black, white]), .. } = self;
        let mut table = format!(
            "game {number}: {first} against {second}, {black}-{white}\n\
             ply  side   move     value  lost  better\n"
        );
        table.extend(self.moves.iter().map(row));
        for side in Side::BOTH {
            let totals @ ReviewTotals { inaccuracies, mistakes, blunders, .. } = &self.totals[side];
            table += &format!(
                "{} lost {:.1} discs a move; inaccuracies {inaccuracies}, mistakes {mistakes}, \
                 blunders {blunders}\n",
                colour(side),
                totals.lost_a_move()
            );
        }
        table
    }
}

fn row(ReviewedMove { ply, side, played, best, lost, slip }: &ReviewedMove) -> String {
    let action = format!("{}{}", played.action, slip.map_or("", |slip| slip.sign()));
    let better = match played.action == best.action {
        true => String::new(),
        false => format!("{lost:4.1}  {} {}", best.action, best.figure()),
    };
    let exact = if played.exact && best.exact { "exact" } else { "" };
    let row = format!(
        "{:3}  {}  {action:6} {:>7}  {better:15} {exact}",
        ply + 1,
        colour(*side),
        played.figure()
    );
    format!("{}\n", row.trim_end())
}
