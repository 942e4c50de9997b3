use super::Options;
use crate::game::serialize_as_rows;
use crate::grid::{Board, Cell, CellIter, Cells, Line, Refusals};
use crate::{BySide, Game, GameKind, Illegal, Seed, Side};

const WINNING_LENGTH: u8 = 5;
/// A move on a trap fills nothing, so a full board alone would not end every game.
const MOST_PLIES: u8 = 225;

const REFUSALS: Refusals = Refusals {
    off_board: "it is off the board; write a cell from a1 to o15",
    taken: "the cell is taken; write an empty cell from a1 to o15",
};

/// A game of Trap Gomoku. Nothing in it is hidden, so it is its own view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TrapGomoku {
    board: Board,
    traps: Cells,
    trap_count: u8,
    lanes: BySide<Lanes>,
    longest: BySide<u8>,
    ply: u8,
}

/// A side's stones once for each direction, so that every line of the board is one number.
/// Diagonals wrap around, and the unused row 16 keeps the two parts of each apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Lanes([[u16; 16]; 4]);

impl Lanes {
    /// Adds a stone, and gives the length of the longest line through it.
    #[inline]
    fn add(&mut self, cell: Cell) -> u8 {
        let (row, column) = (cell.row(), cell.column());
        let places =
            [(row, column), (column, row), (row + column, column), (16 + row - column, column)];
        let mut longest = 0;
        for (lanes, (lane, bit)) in self.0.iter_mut().zip(places) {
            let stones = &mut lanes[usize::from(lane % 16)];
            *stones |= 1 << bit;
            // Both counts include the new stone.
            let above = (u32::from(*stones) >> bit).trailing_ones();
            let below = (u32::from(*stones) << (31 - bit)).leading_ones();
            longest = longest.max(above + below - 1);
        }
        longest as u8
    }
}

impl TrapGomoku {
    pub const SIZE: u8 = 15;

    pub fn stone_at(&self, cell: Cell) -> Option<Side> {
        self.board.stone_at(cell)
    }

    #[inline]
    pub fn stones(&self, side: Side) -> Cells {
        self.board.stones[side]
    }

    #[inline]
    pub fn traps(&self) -> Cells {
        self.traps
    }

    /// The winner's longest line, once the game is over. On a full board it may be under five.
    pub fn winning_line(&self) -> Option<Line> {
        self.stones(self.winner().filter(|_| self.to_move().is_none())?).longest_line()
    }
}

impl Game for TrapGomoku {
    const KIND: GameKind = GameKind::TrapGomoku;
    const RULES: &str = "\
        Put a stone on an empty cell of the 15 by 15 board. Five of yours in an unbroken row, \
        column or diagonal win. A trap (#) breaks a line, and a stone put on one is lost. On a \
        full board the longer longest line wins. A move is a cell, such as h8.";

    type Action = Cell;
    type Actions = CellIter;
    type Options = Options;
    type View = TrapGomoku;

    fn draw_options(seed: &Seed) -> Options {
        Options::draw(seed)
    }

    fn start(options: &Options, _: &Seed) -> Self {
        TrapGomoku {
            board: Board::new(Self::SIZE),
            traps: options.traps(),
            trap_count: options.traps().len() as u8,
            lanes: BySide::default(),
            longest: BySide::default(),
            ply: 0,
        }
    }

    #[inline]
    fn to_move(&self) -> Option<Side> {
        self.board.to_move
    }

    /// The empty cells and the traps.
    #[inline]
    fn actions(&self, side: Side) -> CellIter {
        self.board.actions(side)
    }

    #[inline]
    fn apply(&mut self, side: Side, cell: Cell) -> Result<(), Illegal> {
        self.board.check(side, cell, &REFUSALS)?;
        if !self.traps.contains(cell) {
            self.board.place(side, cell);
            self.longest[side] = self.longest[side].max(self.lanes[side].add(cell));
        }
        self.ply += 1;
        let goes_on = self.longest[side] < WINNING_LENGTH
            && self.board.room() > self.trap_count.into()
            && self.ply < MOST_PLIES;
        self.board.to_move = goes_on.then_some(!side);
        Ok(())
    }

    #[inline]
    fn view(&self, _: Option<Side>) -> TrapGomoku {
        *self
    }

    /// The length of the longest line; 5 stands for five or more.
    #[inline]
    fn scores(&self) -> BySide<u32> {
        self.longest.map(|length| length.min(WINNING_LENGTH).into())
    }

    fn rows(view: &TrapGomoku) -> Option<Vec<String>> {
        Some(view.board.rows(view.traps))
    }
}

serialize_as_rows!(TrapGomoku);
