use rules::grid::{CellIter, Cells, Direction};
use rules::trap_gomoku::TrapGomoku;
use rules::{Game, Side};

use crate::lookahead::{Estimated, Lookahead};
use crate::tally::Tally;
use crate::{House, HousePlayer};

const BOARD: Cells = Cells::square(TrapGomoku::SIZE);

/// Of five cells in a line that can still be filled, by the stones on them. A side that is to
/// move is a stone ahead: its four is as good as a win.
const WORTHS: [i32; 4] = [1, 8, 50, 300];
const WORTHS_TO_MOVE: [i32; 4] = [1, 10, 200, 20_000];

impl Estimated for TrapGomoku {
    const DESCRIPTIONS: [&str; 2] = [
        "Weighs its lines against yours, without thinking ahead.",
        "Looks five moves ahead among the most promising cells.",
    ];
    const LOOKAHEADS: [Lookahead; 2] =
        [Lookahead { depth: 1, width: 225, noise: 30 }, Lookahead { depth: 5, width: 7, noise: 4 }];
    const LEANING: &[HousePlayer] = &[
        HousePlayer {
            house: House::Offensive,
            description: "Builds its own lines, and blocks yours only at the last moment.",
        },
        HousePlayer {
            house: House::Defensive,
            description: "Blocks your lines first, and builds its own when there is time.",
        },
    ];

    fn prospects(&self, side: Side) -> i32 {
        let usable = BOARD & !(self.stones(!side) | self.traps());
        let worths = if self.to_move() == Some(side) { WORTHS_TO_MOVE } else { WORTHS };
        let mut sum = 0;
        for direction in Direction::ALL {
            let possible =
                fives(usable, direction).into_iter().fold(usable, |all, part| all & part);
            sum += Tally::of(fives(self.stones(side), direction), possible).worth(worths);
        }
        sum
    }

    /// The empty cells next to a stone or two steps along a line from one; at first, all of them.
    fn candidates(&self, side: Side) -> CellIter {
        let stones = self.stones(side) | self.stones(!side);
        let empty = BOARD & !(stones | self.traps());
        let near = Direction::ALL.into_iter().fold(stones, |near, direction| {
            let grow = |cells: Cells| BOARD & (cells.back(direction) | cells.forward(direction));
            near | grow(stones) | grow(grow(stones))
        });
        if (near & empty).is_empty() { empty } else { near & empty }.into_iter()
    }
}

/// For each of five steps, the cells from which that step reaches one of `cells`.
#[inline]
fn fives(mut cells: Cells, direction: Direction) -> [Cells; 5] {
    std::array::from_fn(|_| {
        let next = cells.back(direction);
        std::mem::replace(&mut cells, next)
    })
}
