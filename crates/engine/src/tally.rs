use rules::grid::Cells;

/// For every cell at once, a count from 0 to 5 in three bits.
pub struct Tally {
    ones: Cells,
    twos: Cells,
    fours: Cells,
}

impl Tally {
    /// Counts in how many of the sets each cell of `among` is.
    #[inline]
    pub fn of([a, b, c, d, e]: [Cells; 5], among: Cells) -> Tally {
        let add = |a: Cells, b: Cells, c: Cells| (a ^ b ^ c, a & b | c & (a ^ b));
        let (ones, carry) = add(a, b, c);
        let (ones, second_carry) = add(ones, d, e);
        let (twos, fours) = (carry ^ second_carry, carry & second_carry);
        Tally { ones: ones & among, twos: twos & among, fours: fours & among }
    }

    /// The cells whose count is exactly `count`, from 1 to 5.
    #[inline]
    pub fn cells_with(&self, count: u8) -> Cells {
        let bit = |cells: Cells, bit: u8| if count & bit != 0 { cells } else { !cells };
        bit(self.ones, 1) & bit(self.twos, 2) & bit(self.fours, 4)
    }

    /// The sum over all cells, given what counts from 1 upwards are worth.
    #[inline]
    pub fn worth<const N: usize>(&self, worths: [i32; N]) -> i32 {
        (1..).zip(worths).map(|(count, worth)| worth * self.cells_with(count).len() as i32).sum()
    }
}
