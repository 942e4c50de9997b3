use crate::GameId;

wire! {
    /// What one version's moves gave away in the Othello games that the engine has gone through.
    #[derive(Default)]
    pub struct DiscsLost {
        pub version: u32,
        pub games: u32,
        /// The opening, the middle game and the endgame: 20 discs placed in each.
        pub phases: Vec<PhaseLoss>,
        /// The worst first, and at most one of a game.
        pub worst: Vec<Blunder>,
    }

    #[derive(Copy, Default)]
    pub struct PhaseLoss {
        /// The moves at which it had a choice.
        pub moves: u32,
        /// The mean of the discs that they lost.
        pub lost: f32,
    }

    pub struct Blunder {
        pub game: GameId,
        /// The number of moves before it.
        pub ply: u32,
        #[serde(rename = "move")]
        pub action: String,
        pub best: String,
        pub lost: f32,
    }
}
