//! What the pages know of each game: its board, and its rules for answering at once.

mod othello;

use leptos::prelude::*;
use rules::othello::Othello;
use rules::{BySide, Game, GameKind, Seed, Side};

/// A game after some of its moves.
#[derive(Clone, Copy, PartialEq)]
pub struct Moment {
    pub scores: BySide<u32>,
    pub to_move: Option<Side>,
    /// The side to move has no choice, and will not be asked.
    pub forced: bool,
}

#[derive(Clone, Copy)]
pub struct BoardProps {
    /// The moves that lead to the position shown.
    pub moves: Signal<Vec<String>>,
    /// Whether the visitor may move now.
    pub open: Signal<bool>,
    /// Without it the board is only a picture.
    pub on_move: Option<Callback<String>>,
}

pub struct Look {
    pub title: &'static str,
    pub sides: BySide<&'static str>,
    pub board: fn(BoardProps) -> AnyView,
    /// The start, and then one for each move.
    pub moments: fn(&[String]) -> Vec<Moment>,
    /// The moves with one more and those that it forces, if it is legal.
    pub extended: fn(&[String], &str) -> Option<Vec<String>>,
}

/// `None` for a game that has no page.
pub fn look(game: GameKind) -> Option<&'static Look> {
    const LOOKS: &[(GameKind, Look)] =
        &[Look::of::<Othello>("Othello", ["Black", "White"], othello::board)];
    LOOKS.iter().find(|look| look.0 == game).map(|look| &look.1)
}

impl Look {
    const fn of<G: Game>(
        title: &'static str,
        sides: [&'static str; 2],
        board: fn(BoardProps) -> AnyView,
    ) -> (GameKind, Look) {
        (
            G::KIND,
            Look {
                title,
                sides: BySide(sides),
                board,
                moments: moments::<G>,
                extended: extended::<G>,
            },
        )
    }
}

/// The game at its start and after each move, as far as the moves are legal.
fn replay<G: Game>(moves: &[String]) -> impl Iterator<Item = G> {
    let mut moves = moves.iter();
    let start = G::start(&G::Options::default(), &Seed::default());
    std::iter::successors(Some(start), move |game| after(game, moves.next()?))
}

fn after<G: Game>(game: &G, action: &str) -> Option<G> {
    let mut next = game.clone();
    next.apply(game.to_move()?, action.parse().ok()?).ok()?;
    Some(next)
}

fn moments<G: Game>(moves: &[String]) -> Vec<Moment> {
    let moment = |game: G| Moment {
        scores: game.scores(),
        to_move: game.to_move(),
        forced: game.forced().is_some(),
    };
    replay(moves).map(moment).collect()
}

fn extended<G: Game>(moves: &[String], action: &str) -> Option<Vec<String>> {
    let mut game: G = after(&replay(moves).last()?, action)?;
    let mut moves = [moves, &[action.to_owned()]].concat();
    while let Some(forced) = game.forced() {
        moves.push(forced.to_string());
        game = after(&game, moves.last()?)?;
    }
    Some(moves)
}
