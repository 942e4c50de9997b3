//! `outflank replay`: checks Othello records and prints their results.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::LazyLock;

use anyhow::ensure;
use clap::builder::BoolishValueParser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use model::{GameRecord, Status, Verdict};
use rules::othello::records::{Ending, Forfeit, Record, Records, colour};
use rules::othello::{Move, Othello, Squares};
use rules::{BySide, Game, Side};

use super::input::Input;

#[derive(clap::Args)]
pub struct Args {
    /// Transcripts, PGN, GGF, JSON or WTHOR .wtb, up to 256 MiB; - is standard input
    file: PathBuf,
    /// Print one game record a line, and no summary
    #[arg(long, env = "OUTFLANK_JSON", value_parser = BoolishValueParser::new())]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (input, mut tally) = (Input::read(&args.file)?, Tally::default());
    input.with_records(|records| Ok(report(records, args.json, &mut tally)?))?;
    ensure!(tally.games > 0, "{} holds no game", input.name);
    Ok(if tally.bad + tally.wrong == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

#[derive(Default)]
struct Tally {
    games: usize,
    wins: BySide<usize>,
    draws: usize,
    unfinished: usize,
    /// Games whose recorded result is not that of their moves.
    wrong: usize,
    bad: usize,
}

fn report(mut records: Records, json: bool, tally: &mut Tally) -> io::Result<()> {
    let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}, {eta} left");
    let progress = ProgressBar::new(records.progress().1 as u64)
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear);
    let mut out = BufWriter::with_capacity(1 << 16, AboveBar(&progress));

    while let Some(read) = records.next() {
        tally.games += 1;
        let complaint = match read {
            Ok(record) => {
                tally.count(&record);
                if json { write_json(&mut out, &record) } else { write_line(&mut out, &record) }?;
                wrong_result(&record).map(|why| format!("game {}: {why}", record.number))
            }
            Err(bad) => {
                tally.bad += 1;
                Some(bad.to_string())
            }
        };
        if let Some(complaint) = complaint {
            out.flush()?;
            progress
                .suspend(|| io::stderr().write_all(format!("error: {complaint}\n").as_bytes()))?;
        }
        if tally.games.is_multiple_of(1024) {
            progress.set_position(records.progress().0 as u64);
        }
    }
    if !json && tally.games > 1 {
        tally.write(&mut out)?;
    }
    out.flush()
}

/// Standard output, written without running into the progress bar.
struct AboveBar<'a>(&'a ProgressBar);

impl Write for AboveBar<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.suspend(|| io::stdout().write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

impl Tally {
    fn count(&mut self, record: &Record) {
        match (record.ending, record.ending.winner()) {
            (Ending::Unfinished, _) => self.unfinished += 1,
            (_, Some(winner)) => self.wins[winner] += 1,
            (_, None) => self.draws += 1,
        }
        self.wrong += usize::from(record.wrong_result().is_some());
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let Tally { games, wins: BySide([black, white]), draws, .. } = self;
        write!(out, "{games} games: {black} won by black, {white} won by white, {draws} drawn")?;
        let rest = [
            (self.unfinished, "unfinished"),
            (self.bad, "bad"),
            (self.wrong, "with another result recorded"),
        ];
        for (count, what) in rest.into_iter().filter(|&(count, _)| count > 0) {
            write!(out, ", {count} {what}")?;
        }
        writeln!(out)
    }
}

fn wrong_result(record: &Record) -> Option<String> {
    record.wrong_result().map(|claim| {
        let BySide([black, white]) = record.end.scores();
        format!("the recorded result is {claim}, but the moves give {black}-{white}")
    })
}

fn write_line(out: &mut impl Write, record: &Record) -> io::Result<()> {
    let BySide([black, white]) = record.end.scores();
    write!(out, "game {}: {black}-{white}, ", record.number)?;
    match record.ending {
        Ending::PlayedOut { winner: None } => write!(out, "draw"),
        Ending::PlayedOut { winner: Some(winner) } => write!(out, "{} wins", colour(winner)),
        Ending::Forfeit { winner, by: Forfeit::Resignation } => {
            write!(out, "{} wins by resignation", colour(winner))
        }
        Ending::Forfeit { winner, by: Forfeit::Timeout } => {
            write!(out, "{} wins on time", colour(winner))
        }
        Ending::Unfinished => write!(out, "unfinished"),
    }?;
    if let Some(claim) = record.unconfirmed {
        write!(out, ", recorded as {claim}")?;
    }
    match record.players.0.each_ref().map(|name| name.as_deref().unwrap_or("?")) {
        ["?", "?"] => writeln!(out),
        [black, white] => writeln!(out, " ({black} against {white})"),
    }
}

#[derive(serde::Serialize)]
struct Imported {
    #[serde(flatten)]
    record: GameRecord,
    number: usize,
    /// Without it, the moves of a game that was set up could not be replayed.
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<SetUp>,
}

#[derive(serde::Serialize)]
struct SetUp {
    rows: Othello,
    to_move: Option<Side>,
}

/// Copying a name made once is quicker than formatting it for every move.
fn written(action: Move) -> String {
    static SQUARES: LazyLock<Vec<String>> =
        LazyLock::new(|| Squares::ALL.map(|square| square.to_string()).collect());
    match action {
        Move::Place(square) => SQUARES[square.index()].clone(),
        Move::Pass => action.to_string(),
    }
}

fn write_json(out: &mut impl Write, record: &Record) -> io::Result<()> {
    let name = |side| record.players[side].as_deref().unwrap_or(colour(side)).to_owned();
    let verdict = match record.ending {
        Ending::PlayedOut { .. } => Some(Verdict::Ok),
        Ending::Forfeit { by: Forfeit::Resignation, .. } => Some(Verdict::Resigned),
        Ending::Forfeit { by: Forfeit::Timeout, .. } => Some(Verdict::TimeLimit),
        Ending::Unfinished => None,
    };
    let unchecked = || record.unconfirmed.map(|claim| format!("the recorded result is {claim}"));
    let imported = Imported {
        record: GameRecord {
            options: serde_json::json!({}),
            game: Othello::KIND,
            first: name(Side::First),
            second: name(Side::Second),
            status: if verdict.is_some() { Status::Finished } else { Status::Unfinished },
            moves: record.moves.iter().map(|&action| written(action)).collect(),
            scores: record.end.scores(),
            winner: record.ending.winner(),
            verdict,
            message: wrong_result(record).or_else(unchecked),
            to_move: None,
            legal_moves: Vec::new(),
        },
        number: record.number,
        start: (record.start != Othello::default())
            .then(|| SetUp { rows: record.start, to_move: record.start.to_move() }),
    };
    serde_json::to_writer(&mut *out, &imported)?;
    writeln!(out)
}
