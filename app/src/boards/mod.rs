//! What the pages know of each game: its board, and its rules for answering at once.

mod decor;
mod diamond;
mod frame;
mod grid;

use leptos::prelude::*;
use model::HostedGame;
use rules::othello::Othello;
use rules::tessella::Tessella;
use rules::tictactoe::TicTacToe;
use rules::trap_gomoku::TrapGomoku;
use rules::xgame::XGame;
use rules::{BySide, Game, GameKind, Seed, Side};
use serde_json::Value;

use decor::Decorated;
use frame::Frame;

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
    Look {
        game: GameKind::Baseball,
        title: "Baseball",
        sides: BySide(["Away", "Home"]),
        in_a_line: "Nine innings of dice, and of knowing when to gamble.",
        moments: diamond::moments,
        extended: diamond::extended,
        commentary: Some(diamond::commentary),
        frame: |_| Frame::default(),
        drawing: &diamond::DIAMOND,
    },
];

const GRID: Drawing =
    Drawing { still: grid::still, picture: grid::picture, playable: grid::playable };

/// The three ways in which a position is shown.
pub struct Drawing {
    still: fn(&Look, &Line) -> String,
    picture: fn(&'static Look, Signal<Line>) -> AnyView,
    playable: fn(&'static Look, Signal<Line>, Signal<bool>, Callback<String>) -> AnyView,
}

/// A position as HTML. Nothing in it is anyone's text.
pub fn still(look: &Look, line: &Line) -> String {
    (look.drawing.still)(look, line)
}

/// A board to look at.
pub fn picture(look: &'static Look, line: Signal<Line>) -> AnyView {
    (look.drawing.picture)(look, line)
}

/// A board that takes a move while it is `open`.
pub fn playable(
    look: &'static Look,
    line: Signal<Line>,
    open: Signal<bool>,
    on_move: Callback<String>,
) -> AnyView {
    (look.drawing.playable)(look, line, open, on_move)
}

/// A game's moves as a [`Line`] holds them.
pub fn told_moves(game: &HostedGame) -> Vec<String> {
    let mut moves = game.record.moves.clone();
    for (action, throw) in moves.iter_mut().zip(&game.throws).filter(|told| !told.1.is_empty()) {
        action.push(diamond::THREW);
        action.push_str(throw);
    }
    moves
}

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
    /// The latest move in words, in a game whose moves do not speak for themselves.
    pub commentary: Option<fn(&Line) -> String>,
    /// Of a game on a grid.
    frame: fn(&Line) -> Frame,
    drawing: &'static Drawing,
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
            commentary: None,
            frame: Frame::of::<G>,
            drawing: &GRID,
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
