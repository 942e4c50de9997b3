//! TicTacToe. The first side is X.

use crate::game::serialize_as_rows;
use crate::grid::{Board, Cell, CellIter, Cells, Line, Refusals};
use crate::{BySide, Game, GameKind, Illegal, NoOptions, Seed, Side};

const REFUSALS: Refusals = Refusals {
    off_board: "it is off the board; write a cell from a1 to c3",
    taken: "the cell is taken; write an empty cell from a1 to c3",
};

/// A game of TicTacToe. Nothing in it is hidden, so it is its own view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TicTacToe {
    board: Board,
    winner: Option<Side>,
}

impl TicTacToe {
    pub const SIZE: u8 = 3;

    pub fn stone_at(&self, cell: Cell) -> Option<Side> {
        self.board.stone_at(cell)
    }

    pub fn winning_line(&self) -> Option<Line> {
        self.board.stones[self.winner?].longest_line()
    }
}

#[inline]
fn has_three(stones: &Cells) -> bool {
    let [top, middle, bottom] = [0, 1, 2].map(|row| stones.row(row));
    let across = (top == 0b111) | (middle == 0b111) | (bottom == 0b111);
    across | (middle & (top & bottom | top << 1 & bottom >> 1 | top >> 1 & bottom << 1) != 0)
}

impl Game for TicTacToe {
    const KIND: GameKind = GameKind::TicTacToe;
    const RULES: &str = "\
        Put your mark on an empty cell of the 3 by 3 board. Three of yours in a row, column or \
        diagonal win. A move is a cell, such as b2.";

    type Action = Cell;
    type Actions = CellIter;
    type Options = NoOptions;
    type View = TicTacToe;

    #[inline]
    fn start(_: &NoOptions, _: &Seed) -> Self {
        TicTacToe { board: Board::new(Self::SIZE), winner: None }
    }

    #[inline]
    fn to_move(&self) -> Option<Side> {
        self.board.to_move
    }

    #[inline]
    fn actions(&self, side: Side) -> CellIter {
        self.board.actions(side)
    }

    #[inline]
    fn apply(&mut self, side: Side, cell: Cell) -> Result<(), Illegal> {
        self.board.check(side, cell, &REFUSALS)?;
        self.board.place(side, cell);
        self.winner = has_three(&self.board.stones[side]).then_some(side);
        self.board.to_move = (self.winner.is_none() && self.board.room() > 0).then_some(!side);
        Ok(())
    }

    #[inline]
    fn view(&self, _: Option<Side>) -> TicTacToe {
        *self
    }

    /// 1 for the winner, else 0.
    #[inline]
    fn scores(&self) -> BySide<u32> {
        BySide::from_fn(|side| (self.winner == Some(side)).into())
    }

    fn rows(view: &TicTacToe) -> Option<Vec<String>> {
        Some(view.board.rows(Cells::default()))
    }
}

serialize_as_rows!(TicTacToe);
