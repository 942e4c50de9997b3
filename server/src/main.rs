//! The `outflank` command.

// For the types of the views, as in `app`.
#![recursion_limit = "512"]

mod commands;
mod http;

use std::ffi::OsString;
use std::process::ExitCode;
use std::{env, io};

use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
#[command(version, about)]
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

/// As flags of the program itself, those of `serve` would have their variables read by every command.
fn words() -> Vec<OsString> {
    let mut words: Vec<_> = env::args_os().collect();
    let is_serves = |word: &str| word.starts_with("--") && !matches!(word, "--help" | "--version");
    if words.get(1).is_none_or(|word| word.to_str().is_some_and(is_serves)) {
        words.insert(1, "serve".into());
    }
    words
}

fn main() -> ExitCode {
    sandbox::run_if_helper();
    let done = match Command::parse_from(words()) {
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
