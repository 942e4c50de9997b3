//! Plays each house level against the one below it, and each style against Random, and prints the
//! gaps and the time a move.
//!
//! `cargo run --release -p engine --example spacing -- [GAME] [GAMES] [PLAYER...]`

use std::error::Error;
use std::time::{Duration, Instant};

use engine::{House, HousePlayer, Searched, house_players};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rules::{GameKind, Seed, Side, with_game};

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let kind = args.next().map_or(Ok(GameKind::default()), |text| text.parse())?;
    let games: u32 = args.next().map_or(Ok(200), |text| text.parse())?;
    let wanted: Vec<_> = args.collect();

    println!("player     points    Elo  mean ms  max ms");
    for HousePlayer { house, .. } in house_players(kind) {
        if house != House::Random && (wanted.is_empty() || wanted.contains(&house.id())) {
            with_game!(kind, G => measure::<G>(house, games))?;
        }
    }
    Ok(())
}

fn measure<G: Searched>(measured: House, games: u32) -> Result<(), Box<dyn Error>> {
    let below = match measured {
        House::Level(level @ 2..) => House::Level(level - 1),
        _ => House::Random,
    };
    let (mut points, mut times) = (0.0, Vec::new());
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(u64::MAX);
    for seed in 0..games {
        let upper = Side::BOTH[seed as usize % 2];
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed.into());
        let mut game = G::start(&G::draw_options(&Seed(dice.random())), &Seed(dice.random()));
        while let Some(side) = game.to_move() {
            let house = if side == upper { measured } else { below };
            let start = Instant::now();
            let action = house.choose::<G>(&game.view(Some(side)), game.actions(side), &mut rng);
            times.extend((side == upper).then(|| start.elapsed()));
            game.apply(side, action)?;
        }
        points += game.winner().map_or(0.5, |winner| f64::from(winner == upper));
    }
    let share = points / f64::from(games);
    let elo = 400.0 * (share / (1.0 - share)).log10();
    let mean = 1e3 * times.iter().sum::<Duration>().as_secs_f64() / times.len() as f64;
    let max = 1e3 * times.into_iter().max().unwrap_or_default().as_secs_f64();
    println!("{:9} {:6.1}% {elo:+6.0} {mean:8.3} {max:7.1}", measured.id(), 100.0 * share);
    Ok(())
}
