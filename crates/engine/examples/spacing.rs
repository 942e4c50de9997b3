//! Plays each Othello level against the one below it and prints the gaps and the time a move.
//!
//! `cargo run --release -p engine --example spacing -- [GAMES] [LEVEL...]`

use std::error::Error;
use std::time::{Duration, Instant};

use engine::{House, Searched};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rules::othello::Othello;
use rules::{Game, Side};

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let games: u32 = args.next().map_or(Ok(200), |text| text.parse())?;
    let mut levels = args.map(|text| text.parse()).collect::<Result<Vec<u8>, _>>()?;
    if levels.is_empty() {
        levels.extend(1..=Othello::LEVELS.len() as u8);
    }

    println!("level  points    Elo  mean ms  max ms");
    for level in levels {
        let below = if level > 1 { House::Level(level - 1) } else { House::Random };
        let (mut points, mut times) = (0.0, Vec::new());
        for seed in 0..games {
            let upper = Side::BOTH[seed as usize % 2];
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed.into());
            let mut game = Othello::default();
            while let Some(side) = game.to_move() {
                let house = if side == upper { House::Level(level) } else { below };
                let start = Instant::now();
                let action = house.choose::<Othello>(&game, game.actions(side), &mut rng);
                times.extend((side == upper).then(|| start.elapsed()));
                game.apply(side, action)?;
            }
            points += game.winner().map_or(0.5, |winner| f64::from(winner == upper));
        }
        let share = points / f64::from(games);
        let elo = 400.0 * (share / (1.0 - share)).log10();
        let mean = 1e3 * times.iter().sum::<Duration>().as_secs_f64() / times.len() as f64;
        let max = 1e3 * times.into_iter().max().unwrap_or_default().as_secs_f64();
        println!("{level:5} {:6.1}% {elo:+6.0} {mean:8.3} {max:7.1}", 100.0 * share);
    }
    Ok(())
}
