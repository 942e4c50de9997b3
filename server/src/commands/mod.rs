//! One module a subcommand.

pub mod admin;
pub mod r#match;
pub mod perft;
pub mod replay;
pub mod serve;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use rules::GameKind;

/// Reads `--game`, and lets the help list the games.
fn game_parser(
    games: impl IntoIterator<Item = GameKind>,
) -> impl TypedValueParser<Value = GameKind> {
    PossibleValuesParser::new(games.into_iter().map(<&str>::from))
        .try_map(|name| name.parse::<GameKind>())
}
