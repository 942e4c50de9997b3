//! One module a subcommand.

pub mod admin;
pub mod backup;
pub mod connect;
pub mod exam;
mod input;
pub mod r#match;
pub mod r#move;
pub mod perft;
mod players;
pub mod replay;
pub mod review;
pub mod serve;
pub mod solve;
pub mod worker;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use rules::GameKind;

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Reads `--game`, and lets the help list the games.
fn game_parser(
    games: impl IntoIterator<Item = GameKind>,
) -> impl TypedValueParser<Value = GameKind> {
    PossibleValuesParser::new(games.into_iter().map(<&str>::from))
        .try_map(|name| name.parse::<GameKind>())
}
