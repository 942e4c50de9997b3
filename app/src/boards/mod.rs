//! What the pages know of each game: its board, and its rules for answering at once.

mod decor;
mod frame;
mod grid;

use rules::othello::Othello;
use rules::tessella::Tessella;
use rules::tictactoe::TicTacToe;
use rules::trap_gomoku::TrapGomoku;
use rules::xgame::XGame;
use rules::{BySide, Game, GameKind, Seed, Side};
use serde_json::Value;

use decor::Decorated;
use frame::Frame;
pub use grid::{picture, playable, still};

const DISCS: [&str; 2] = ["Black", "White"];

const LOOKS: &[Look] = &[
    Look::of::<Othello>("Othello", DISCS, "Outflank discs to flip them, and end with more."),
    Look::of::<TicTacToe>(
        "TicTacToe",
        ["X", "O"],
        "Three in a row. The place to write a first agent.",
    ),
    Look::of::<TrapGomoku>("Trap Gomoku", DISCS, "Five in a row, among traps that swallow stones."),
    Look::of::<XGame>("XGame", DISCS, "Fill the board, and make more X patterns."),
    Look::of::<Tessella>("Tessella", DISCS, "Line up in pairs to shoot, and capture four pieces."),
];

/// A game after some of its moves.
#[derive(Clone, Copy, PartialEq)]
pub struct Moment {
    pub scores: BySide<u32>,
    pub to_move: Option<Side>,
    /// The side to move has no choice, and will not be asked.
    pub forced: bool,
}

/// A game's options and some of its moves: all that a position takes.
#[derive(Clone, Default, PartialEq)]
pub struct Line {
    pub options: Value,
    pub moves: Vec<String>,
}

pub struct Look {
    pub game: GameKind,
    pub title: &'static str,
    pub sides: BySide<&'static str>,
    pub in_a_line: &'static str,
    /// The start, and then one for each move.
    pub moments: fn(&Line) -> Vec<Moment>,
    /// The moves with one more and those that it forces, if it is legal.
    pub extended: fn(&Line, &str) -> Option<Vec<String>>,
    frame: fn(&Line) -> Frame,
}

/// `None` for a game that has no board.
pub fn look(game: GameKind) -> Option<&'static Look> {
    LOOKS.iter().find(|look| look.game == game)
}

impl Look {
    const fn of<G: Decorated>(
        title: &'static str,
        sides: [&'static str; 2],
        in_a_line: &'static str,
    ) -> Look {
        Look {
            game: G::KIND,
            title,
            sides: BySide(sides),
            in_a_line,
            moments: moments::<G>,
            extended: extended::<G>,
            frame: Frame::of::<G>,
        }
    }
}

/// The game at its start and after each move, as far as the moves are legal.
fn replay<G: Game>(line: &Line) -> impl Iterator<Item = G> {
    let options = serde_json::from_value(line.options.clone()).unwrap_or_default();
    let mut moves = line.moves.iter();
    std::iter::successors(Some(G::start(&options, &Seed::default())), move |game| {
        after(game, moves.next()?)
    })
}

fn after<G: Game>(game: &G, action: &str) -> Option<G> {
    let mut next = game.clone();
    next.apply(game.to_move()?, action.parse().ok()?).ok()?;
    Some(next)
}

fn moments<G: Game>(line: &Line) -> Vec<Moment> {
    let moment = |game: G| Moment {
        scores: game.scores(),
        to_move: game.to_move(),
        forced: game.forced().is_some(),
    };
    replay(line).map(moment).collect()
}

fn extended<G: Game>(line: &Line, action: &str) -> Option<Vec<String>> {
    let mut game: G = after(&replay(line).last()?, action)?;
    let mut moves = [&line.moves[..], &[action.to_owned()]].concat();
    while let Some(forced) = game.forced() {
        moves.push(forced.to_string());
        game = after(&game, moves.last()?)?;
    }
    Some(moves)
}
