use crate::{BySide, CupId, GameId, GameKind, RoomId, Side, Verdict};

word_enum! {
    pub enum Happening {
        Started,
        Moved,
        /// Follows a move that raised a score. In Othello, where every move does, it is left out.
        Scored,
        Ended,
        CupStarted,
        CupEnded,
        /// The stream could not resume where it was asked to, and goes on from now.
        Gap,
    }
}

wire! {
    /// One event of the public stream.
    pub struct News {
        pub event: Happening,
        pub game: GameKind,
        /// A sentence for a ticker.
        pub text: String,
        pub cup: Option<CupId>,
        /// In the events of a game.
        #[serde(flatten)]
        pub play: Option<NewsOfGame>,
    }

    pub struct NewsOfGame {
        pub game_id: GameId,
        pub room: Option<RoomId>,
        #[cfg_attr(feature = "openapi", schema(value_type = Vec<String>))]
        pub names: BySide<String>,
        /// The number of moves so far.
        pub ply: usize,
        #[cfg_attr(feature = "openapi", schema(value_type = Vec<u32>))]
        pub scores: BySide<u32>,
        /// Who moved, and in `ended` who won.
        pub side: Option<Side>,
        #[serde(rename = "move")]
        pub action: Option<String>,
        pub verdict: Option<Verdict>,
    }
}
