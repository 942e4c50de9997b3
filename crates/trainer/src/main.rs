//! Makes the files in `crates/engine/data`. Every command is seeded, and repeats its result.

mod exam;
mod fit;
mod openings;
mod selfplay;
mod weights;

use std::path::PathBuf;

use anyhow::Context;
use clap::{Parser, Subcommand};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rules::othello::Move;

type Dice = Xoshiro256PlusPlus;

/// Makes the Othello engine's data.
#[derive(Parser)]
struct Args {
    #[command(subcommand)]
    command: Command,
    /// The folder to write to
    #[arg(long, env = "OUTFLANK_ENGINE_DATA", default_value = "crates/engine/data", global = true)]
    into: PathBuf,
    #[arg(long, env = "OUTFLANK_SEED", default_value_t = 1, global = true)]
    seed: u64,
}

#[derive(Subcommand)]
enum Command {
    /// Learns the evaluation from self-play, starting from nothing
    Weights {
        #[arg(long, env = "OUTFLANK_GAMES", default_value_t = 480_000)]
        games: usize,
    },
    /// Finds near-even openings
    Openings,
    /// Picks the exam's positions and values their moves
    Exam,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let dice = &mut Dice::seed_from_u64(args.seed);
    let (name, contents) = match args.command {
        Command::Weights { games } => ("weights.bin", weights::learn(games, dice)?),
        Command::Openings => ("openings.txt", openings::find(dice)?.into()),
        Command::Exam => ("exam.txt", exam::set(dice)?.into()),
    };
    let path = args.into.join(name);
    std::fs::write(&path, contents).with_context(|| format!("cannot write {}", path.display()))
}

fn spaced(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}
