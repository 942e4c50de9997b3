//! The `outflank` command.

// For the types of the views, as in `app`.
#![recursion_limit = "512"]

mod commands;
mod http;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
#[command(version, about, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: commands::serve::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Run the arena; the default when no command is given
    Serve(Box<commands::serve::Args>),
    /// Play games between two players, with no server
    Match(commands::r#match::Args),
    /// Put a local player on a remote arena, as a pull agent
    Connect(commands::connect::Args),
    /// Score a player on Othello positions whose move values the engine knows
    Exam(commands::exam::Args),
    /// Disable or delete an agent, or reset its PIN, on a running arena
    Admin(commands::admin::Args),
    /// Play games for servers that share a PostgreSQL database
    Worker(Box<commands::worker::Args>),
    /// Copy the SQLite database of an arena, which may be running, to a file
    Backup(commands::backup::Args),
    /// Move a stopped arena from SQLite into PostgreSQL
    Move(commands::r#move::Args),
    /// Count the move sequences of a given length
    Perft(commands::perft::Args),
    /// Check Othello records and print each result
    Replay(commands::replay::Args),
    /// Show what each move of an Othello game gave away
    Review(commands::review::Args),
    /// Find the best move and the result of Othello endgames
    Solve(commands::solve::Args),
}

fn main() -> ExitCode {
    sandbox::run_if_helper();
    let cli = Cli::parse();
    let done = match cli.command.unwrap_or(Command::Serve(Box::new(cli.serve))) {
        Command::Serve(args) => commands::serve::run(&args),
        Command::Match(args) => commands::r#match::run(&args),
        Command::Connect(args) => commands::connect::run(&args),
        Command::Exam(args) => commands::exam::run(&args),
        Command::Admin(args) => commands::admin::run(&args),
        Command::Worker(args) => commands::worker::run(&args),
        Command::Backup(args) => commands::backup::run(&args),
        Command::Move(args) => commands::r#move::run(&args),
        Command::Perft(args) => commands::perft::run(&args),
        Command::Replay(args) => commands::replay::run(&args),
        Command::Review(args) => commands::review::run(&args),
        Command::Solve(args) => commands::solve::run(&args),
    };
    done.unwrap_or_else(|error| {
        // Whoever was reading, such as `head`, has seen enough.
        if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
