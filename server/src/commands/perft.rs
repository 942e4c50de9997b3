use std::process::ExitCode;

use rules::{Game, GameKind, Seed, with_game};

#[derive(clap::Args)]
pub struct Args {
    /// Plies to look ahead
    depth: u32,
    /// The game to count in
    #[arg(long, env = "OUTFLANK_GAME", default_value_t, value_parser = super::game_parser())]
    game: GameKind,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let leaves = with_game!(args.game, G => G::start(&Default::default(), &Seed::default()).perft(args.depth));
    println!("{leaves}");
    Ok(ExitCode::SUCCESS)
}
