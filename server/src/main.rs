//! The `outflank` command.

mod commands;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play games between two players, with no server
    Match(commands::r#match::Args),
    /// Count the move sequences of a given length
    Perft(commands::perft::Args),
    /// Check Othello records and print each result
    Replay(commands::replay::Args),
}

fn main() -> ExitCode {
    let done = match Cli::parse().command {
        Command::Match(args) => commands::r#match::run(&args),
        Command::Perft(args) => commands::perft::run(&args),
        Command::Replay(args) => commands::replay::run(&args),
    };
    done.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
