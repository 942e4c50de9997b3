//! One position as a board shows it, whatever the game.

use std::fmt::Write;

use rules::Side;
use rules::grid::Cell;

use super::decor::{Decorated, Stroke};
use super::{Line, replay};

/// A move by its cells. A stone that is placed comes from nowhere.
#[derive(Clone, Copy, PartialEq)]
pub struct Step {
    pub from: Option<Cell>,
    pub to: Cell,
}

impl Step {
    fn read(action: &str) -> Option<Step> {
        let cell = |name: &str| {
            Cell::at(
                name.get(1..)?.parse::<u8>().ok()?.checked_sub(1)?,
                name.bytes().next()?.checked_sub(b'a')?,
            )
        };
        match action.split_once('-') {
            Some((from, to)) => Some(Step { from: Some(cell(from)?), to: cell(to)? }),
            None => Some(Step { from: None, to: cell(action)? }),
        }
    }

    pub fn written(self) -> String {
        self.from.map_or(self.to.to_string(), |from| format!("{from}-{}", self.to))
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Frame {
    ply: usize,
    /// As agents get them.
    rows: Vec<String>,
    /// The rows one move earlier, after a single step forward. A jump is not animated.
    before: Option<Vec<String>>,
    pub to_move: Option<Side>,
    pub last: Option<Step>,
    pub legal: Vec<Step>,
    strokes: Vec<Stroke>,
}

impl Frame {
    pub fn of<G: Decorated>(line: &Line) -> Frame {
        let Some(game) = replay::<G>(line).last() else { return Frame::default() };
        let legal = game.to_move().into_iter().flat_map(|side| game.actions(side));
        Frame {
            ply: line.moves.len(),
            rows: G::rows(&game.view(None)).unwrap_or_default(),
            before: None,
            to_move: game.to_move(),
            last: line.moves.iter().rev().find_map(|action| Step::read(action)),
            legal: legal.filter_map(|action| Step::read(&action.to_string())).collect(),
            strokes: game.strokes(),
        }
    }

    /// Notes what has changed since the frame that is on the screen.
    pub fn following(self, shown: Option<&Frame>) -> Frame {
        let before = shown.and_then(|shown| match self.ply.wrapping_sub(shown.ply) {
            // A pass lets the flips before it run on.
            0 | 1 if shown.rows == self.rows => shown.before.clone(),
            1 | 2 => Some(shown.rows.clone()),
            _ => None,
        });
        Frame { before, ..self }
    }

    pub fn size(&self) -> u8 {
        self.rows.len() as u8
    }

    pub fn row(&self, row: u8) -> impl Iterator<Item = Cell> + use<> {
        (0..self.size()).filter_map(move |column| Cell::at(row, column))
    }

    pub fn holds(&self, cell: Cell) -> u8 {
        at(&self.rows, cell)
    }

    pub fn class(&self, cell: Cell) -> String {
        let holds = self.holds(cell);
        let was = self.before.as_ref().map_or(holds, |before| at(before, cell));
        let kind = match holds {
            b'X' => "black",
            b'0' => "white",
            b'#' => "trap",
            b' ' => "outside",
            _ => "",
        };
        let news = match self.last {
            Some(last) if last.to == cell => " last",
            Some(last) if last.from == Some(cell) => " left",
            _ if was != holds && was != b'.' => " flipped",
            _ => "",
        };
        [kind, news].concat()
    }

    /// The letters and numbers around the board.
    pub fn rim(&self) -> String {
        let (mut files, mut ranks) = (String::new(), String::new());
        for line in 0..self.size() {
            // Writing to a string cannot fail.
            let _ = write!(files, "<i>{}</i>", char::from(b'a' + line)).and(write!(
                ranks,
                "<i>{}</i>",
                line + 1
            ));
        }
        format!(r#"<div class="files">{files}</div><div class="ranks">{ranks}</div>"#)
    }

    /// The strokes, on a canvas in which a cell is 2 wide.
    pub fn overlay(&self) -> String {
        if self.strokes.is_empty() {
            return String::new();
        }
        let centre = |cell: Cell| format!("{} {}", 2 * cell.column() + 1, 2 * cell.row() + 1);
        let path = |stroke: &Stroke| {
            format!(
                r#"<path class="{}" d="M{}L{}"/>"#,
                stroke.class,
                centre(stroke.from),
                centre(stroke.to)
            )
        };
        format!(
            r#"<svg viewBox="0 0 {0} {0}">{1}</svg>"#,
            2 * self.size(),
            self.strokes.iter().map(path).collect::<String>()
        )
    }

    /// The size, and the cell from which a wave of flips spreads.
    pub fn style(&self) -> String {
        let (x, y) = self.last.map_or((0, 0), |last| (last.to.column(), last.to.row()));
        format!("--size:{};--last-x:{x};--last-y:{y}", self.size())
    }
}

fn at(rows: &[String], cell: Cell) -> u8 {
    rows.get(usize::from(cell.row()))
        .and_then(|row| row.as_bytes().get(usize::from(cell.column())))
        .copied()
        .unwrap_or(b' ')
}
