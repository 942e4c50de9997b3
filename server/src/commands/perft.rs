//! `outflank perft`: counts the sequences of moves, which checks the rules and times them.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::ensure;
use indicatif::{ProgressBar, ProgressFinish, ProgressIterator, ProgressStyle};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rules::{Game, GameKind, Seed, with_game};

/// About a day's work for the fastest game.
const MOST_LEAVES: f64 = 1e14;
/// The count is split into at least this many parts, if it can be, for the progress bar.
const PARTS: usize = 5_000;

#[derive(clap::Args)]
pub struct Args {
    /// Plies to look ahead
    #[arg(allow_negative_numbers = true, value_parser = clap::value_parser!(u32).range(..=1000))]
    depth: u32,
    /// The game to count in
    #[arg(long, env = "OUTFLANK_GAME", default_value_t, value_parser = super::game_parser(GameKind::ALL.iter().copied()))]
    game: GameKind,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let leaves = with_game!(args.game, G => count::<G>(args.depth))?;
    writeln!(io::stdout(), "{leaves}")?;
    Ok(ExitCode::SUCCESS)
}

fn count<G: Game>(mut depth: u32) -> anyhow::Result<u64> {
    let start = G::start(&Default::default(), &Seed::default());
    let deepest = deepest(&start, depth);
    ensure!(
        depth == deepest,
        "depth {depth} would take days or more to count: the limit for {} is {deepest}",
        G::KIND
    );

    let mut parts = vec![start];
    while parts.len() < PARTS && depth > 2 {
        parts = parts.iter().flat_map(one_ply_on).collect();
        depth -= 1;
    }
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")?;
    let progress = ProgressBar::new(parts.len() as u64)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    Ok(parts.iter().progress_with(progress).map(|game| game.perft(depth)).sum())
}

/// The greatest depth, up to `wanted`, that stays within [`MOST_LEAVES`]. The product of the
/// numbers of choices along a random game is, on average, the number of leaves (Knuth's estimate).
fn deepest<G: Game>(start: &G, wanted: u32) -> u32 {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut walks = vec![(start.clone(), 1.0); 200];
    let is_too_deep = |_: &u32| {
        for (game, leaves) in &mut walks {
            let choices = one_ply_on(game);
            *leaves *= choices.len() as f64;
            *game = choices.choose(&mut rng).expect("the side to move has an action").clone();
        }
        walks.iter().map(|(_, leaves)| leaves).sum::<f64>() / walks.len() as f64 > MOST_LEAVES
    };
    (0..wanted).find(is_too_deep).unwrap_or(wanted)
}

/// The games that follow from this one. A finished game stays as it is, and so is one leaf.
fn one_ply_on<G: Game>(game: &G) -> Vec<G> {
    let Some(side) = game.to_move() else {
        return vec![game.clone()];
    };
    let after = |action| {
        let mut next = game.clone();
        next.apply(side, action).expect("a listed action is legal");
        next
    };
    game.actions(side).map(after).collect()
}
