//! XGame: fill the board, and make more X patterns than the other side.

use crate::game::serialize_as_rows;
use crate::grid::{Board, Cell, CellIter, Cells, Direction, Refusals};
use crate::{BySide, Game, GameKind, Illegal, NoOptions, Seed, Side};

const REFUSALS: Refusals = Refusals {
    off_board: "it is off the board; write a cell from a1 to j10",
    taken: "the cell is taken; write an empty cell from a1 to j10",
};

/// A game of XGame. Nothing in it is hidden, so it is its own view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct XGame {
    board: Board,
}

impl XGame {
    pub const SIZE: u8 = 10;

    pub fn stone_at(&self, cell: Cell) -> Option<Side> {
        self.board.stone_at(cell)
    }

    #[inline]
    pub fn stones(&self, side: Side) -> Cells {
        self.board.stones[side]
    }

    /// The centres of a side's complete patterns.
    #[inline]
    pub fn patterns(&self, side: Side) -> Cells {
        XGame::spread(self.stones(side)).into_iter().fold(self.stones(side), |all, arm| all & arm)
    }

    /// The cells as they are, and moved a step along each diagonal. Of stones, these are the
    /// centres that have each of a pattern's five parts; of centres, the patterns' cells.
    #[inline]
    pub fn spread(cells: Cells) -> [Cells; 5] {
        let (left, right) = (Direction::DownLeft, Direction::DownRight);
        [cells, cells.back(left), cells.back(right), cells.forward(left), cells.forward(right)]
    }
}

impl Game for XGame {
    const KIND: GameKind = GameKind::XGame;
    const RULES: &str = "\
        Put a stone on an empty cell of the 10 by 10 board. A pattern is one of your stones with \
        yours on all four diagonal neighbours, and patterns may share stones. When the board is \
        full, more patterns win. A move is a cell, such as e5.";

    type Action = Cell;
    type Actions = CellIter;
    type Options = NoOptions;
    type View = XGame;

    #[inline]
    fn start(_: &NoOptions, _: &Seed) -> Self {
        XGame { board: Board::new(Self::SIZE) }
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
        self.board.to_move = (self.board.room() > 0).then_some(!side);
        Ok(())
    }

    #[inline]
    fn view(&self, _: Option<Side>) -> XGame {
        *self
    }

    /// The complete patterns.
    fn scores(&self) -> BySide<u32> {
        BySide::from_fn(|side| self.patterns(side).len())
    }

    fn rows(view: &XGame) -> Option<Vec<String>> {
        Some(view.board.rows(Cells::default()))
    }
}

serialize_as_rows!(XGame);
