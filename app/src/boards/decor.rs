//! What each game draws over its stones. The rest of its look is its style sheet.

use rules::grid::{Cell, Line};
use rules::othello::Othello;
use rules::tessella::Tessella;
use rules::tictactoe::TicTacToe;
use rules::trap_gomoku::TrapGomoku;
use rules::xgame::XGame;
use rules::{Game, Side};

/// A line from one cell's centre to another's.
#[derive(Clone, Copy, PartialEq)]
pub struct Stroke {
    pub from: Cell,
    pub to: Cell,
    pub class: &'static str,
}

pub trait Decorated: Game {
    fn strokes(&self) -> Vec<Stroke> {
        Vec::new()
    }
}

fn winning(line: Option<Line>) -> Vec<Stroke> {
    line.map(|Line { from, to, .. }| Stroke { from, to, class: "won" }).into_iter().collect()
}

impl Decorated for Othello {}

impl Decorated for TicTacToe {
    fn strokes(&self) -> Vec<Stroke> {
        winning(self.winning_line())
    }
}

impl Decorated for TrapGomoku {
    fn strokes(&self) -> Vec<Stroke> {
        winning(self.winning_line())
    }
}

impl Decorated for XGame {
    fn strokes(&self) -> Vec<Stroke> {
        let mut strokes = Vec::new();
        for side in Side::BOTH {
            for centre in self.patterns(side) {
                let (row, column) = (centre.row(), centre.column());
                let arms =
                    [(column - 1, column + 1), (column + 1, column - 1)].map(|(top, bottom)| {
                        Some(Stroke {
                            from: Cell::at(row - 1, top)?,
                            to: Cell::at(row + 1, bottom)?,
                            class: side.into(),
                        })
                    });
                strokes.extend(arms.into_iter().flatten());
            }
        }
        strokes
    }
}

impl Decorated for Tessella {
    fn strokes(&self) -> Vec<Stroke> {
        let Some(capture) = self.last_capture() else { return Vec::new() };
        vec![
            Stroke { from: capture.support, to: capture.from, class: "support" },
            Stroke { from: capture.from, to: capture.to, class: "shot" },
        ]
    }
}
