//! The house players of the games that share one search.

use std::collections::HashSet;

use engine::{House, Searched, house_players};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rules::tessella::Tessella;
use rules::tictactoe::TicTacToe;
use rules::trap_gomoku::TrapGomoku;
use rules::xgame::XGame;
use rules::{Game, Seed, Side};

fn choose<G: Searched>(house: House, game: &G, rng: &mut Xoshiro256PlusPlus) -> G::Action {
    let side = game.to_move().unwrap();
    house.choose::<G>(&game.view(Some(side)), game.actions(side), rng)
}

fn after<G: Game>(game: &G, action: G::Action) -> G {
    let mut next = game.clone();
    next.apply(game.to_move().unwrap(), action).unwrap();
    next
}

/// Wins less losses of `house`. The games must differ from each other.
fn margin<G: Searched>(house: House, opponent: House, games: usize) -> i32 {
    let (mut rng, mut played) = (Xoshiro256PlusPlus::seed_from_u64(1), HashSet::new());
    let options = G::draw_options(&Seed(rng.random()));
    let mut margin = 0;
    for side in Side::BOTH.into_iter().cycle().take(games) {
        let (mut game, mut moves) = (G::start(&options, &Seed::default()), String::new());
        while let Some(mover) = game.to_move() {
            let action = choose(if mover == side { house } else { opponent }, &game, &mut rng);
            moves += &action.to_string();
            game = after(&game, action);
        }
        played.insert(moves);
        margin += game.winner().map_or(0, |winner| if winner == side { 1 } else { -1 });
    }
    assert!(played.len() > games * 3 / 4, "{house:?} repeats itself at {}", G::KIND);
    margin
}

#[test]
fn every_player_beats_chance_and_level_2_beats_level_1() {
    fn check<G: Searched>(games: usize) {
        for player in &house_players(G::KIND)[1..] {
            assert!(margin::<G>(player.house, House::Random, 8) >= 4, "{player:?}");
        }
        let margin = margin::<G>(House::Level(2), House::Level(1), games);
        assert!(margin >= games as i32 / 5, "{} {margin}", G::KIND);
    }
    check::<TicTacToe>(40);
    check::<TrapGomoku>(12);
    check::<XGame>(20);
    check::<Tessella>(10);
}

#[test]
fn level_2_keeps_the_value_of_every_tictactoe_position() {
    /// The winner with best play, having checked the house here and in all that follows.
    fn solve(game: TicTacToe, seen: &mut HashSet<Vec<String>>) -> Option<Side> {
        let Some(side) = game.to_move() else { return game.winner() };
        let ends: Vec<_> =
            game.actions(side).map(|cell| (cell, solve(after(&game, cell), seen))).collect();
        let best = [Some(side), None, Some(!side)]
            .into_iter()
            .find(|&wish| ends.iter().any(|&(_, end)| end == wish))
            .unwrap();
        if seen.insert(TicTacToe::rows(&game).unwrap()) {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(seen.len() as u64);
            assert!(ends.contains(&(choose(House::Level(2), &game, &mut rng), best)), "{game:?}");
        }
        best
    }
    let mut seen = HashSet::new();
    assert_eq!(solve(TicTacToe::start(&Default::default(), &Seed::default()), &mut seen), None);
    assert_eq!(seen.len(), 4_520);
}

#[test]
fn offensive_builds_where_defensive_blocks_and_both_see_a_five() {
    for (moves, offensive, defensive) in [
        ("d4 h12 e4 i12 a15 o1", "b4 c4 f4 g4", "f12 g12 j12 k12"),
        ("d4 a12 e4 b12 o15 c12 o1 d12", "e12", "e12"),
        ("a4 a12 b4 b12 c4 c12 d4 d12", "e4", "e4"),
    ] {
        let start = TrapGomoku::start(&Default::default(), &Seed::default());
        let game = moves.split(' ').fold(start, |game, cell| after(&game, cell.parse().unwrap()));
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for (house, cells) in
            [(House::Offensive, offensive), (House::Defensive, defensive)].repeat(8)
        {
            let chosen = choose(house, &game, &mut rng).to_string();
            assert!(cells.split(' ').any(|cell| cell == chosen), "{house:?} {moves}: {chosen}");
        }
    }
}
