//! What pairs of games say about whether one player is better than another.

word_enum! {
    pub enum Finding {
        Undecided,
        Better,
        /// A gain as large as the margin is ruled out.
        NotBetter,
    }
}

wire! {
    /// The state of a sequential test, from the side of the player that is tested.
    #[derive(Copy)]
    pub struct Evidence {
        /// The pairs in which it took 0, ½, 1, 1½ and 2 points.
        pub pairs: [u32; 5],
        /// Its estimated lead in Elo, and the ends of that estimate's 95% interval.
        pub elo: i32,
        pub elo_low: i32,
        pub elo_high: i32,
        /// The gain in Elo that the test is built to notice.
        pub margin: u32,
        /// The log-likelihood ratio. It decides at `bound` for better, and at `-bound` for not.
        pub llr: f32,
        pub bound: f32,
        pub finding: Finding,
    }
}

impl Evidence {
    pub const USUAL_MARGIN: u32 = 50;
    pub const WIDEST_MARGIN: u32 = 200;

    pub fn pair_count(&self) -> u32 {
        self.pairs.iter().sum()
    }

    /// The finding as a sentence.
    pub fn verdict(&self, tested: &str, opponent: &str) -> String {
        match self.finding {
            Finding::Better => format!("{tested} is better than {opponent}."),
            Finding::NotBetter if self.elo_high < 0 => {
                format!("{tested} is not better than {opponent}, and looks worse.")
            }
            Finding::NotBetter => format!(
                "{tested} is not better than {opponent}, or by less than {} Elo.",
                self.margin
            ),
            Finding::Undecided => {
                format!("These games cannot tell whether {tested} is better than {opponent}.")
            }
        }
    }
}
