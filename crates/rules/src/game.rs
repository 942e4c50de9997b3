use std::fmt::{Debug, Display};
use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{BySide, GameKind, Seed, Side};

/// A game in progress, secrets included. Players only ever get a [`Game::View`].
///
/// The same options, seed and actions always give the same game. A side may act several times in
/// a row, and the waiting side may have hidden actions, for which play never waits.
pub trait Game: Clone + Send + Sync + 'static {
    const KIND: GameKind;
    /// The rules and the form of a move in a few sentences, as a language model is told them.
    const RULES: &str;

    type Action: Copy + Eq + Debug + Display + FromStr<Err = Unreadable> + Send + Sync;
    type Actions: ExactSizeIterator<Item = Self::Action> + Clone + Send + 'static;
    /// Public, and shared by both games of a pair.
    type Options: Clone + Default + Serialize + DeserializeOwned + Send + Sync;
    type View: Clone + Serialize + Send + 'static;

    /// The options of a new pair. They are public, so the seed must not be a game's own.
    fn draw_options(_seed: &Seed) -> Self::Options {
        Self::Options::default()
    }

    /// Actions that are played from the start before anyone is asked. They are in the log like any
    /// others.
    fn opening(_options: &Self::Options) -> &[Self::Action] {
        &[]
    }

    fn start(options: &Self::Options, seed: &Seed) -> Self;

    /// The side that play waits for; `None` once the game is over.
    fn to_move(&self) -> Option<Side>;

    /// What `side` may do now. Out of turn these are its hidden actions, if it has any.
    fn actions(&self, side: Side) -> Self::Actions;

    /// Plays one action. A refused one changes nothing.
    fn apply(&mut self, side: Side, action: Self::Action) -> Result<(), Illegal>;

    /// What a side, or a spectator (`None`), may know.
    fn view(&self, viewer: Option<Side>) -> Self::View;

    fn scores(&self) -> BySide<u32>;

    /// Who has won a game that is over; `None` is a draw.
    fn winner(&self) -> Option<Side> {
        self.scores().leader()
    }

    /// An action that is played for the side to move without asking it, such as a pass.
    fn forced(&self) -> Option<Self::Action> {
        None
    }

    /// In a game with dice, what everyone saw the latest public action throw; it may be empty.
    fn last_throw(&self) -> Option<&'static str> {
        None
    }

    /// A hidden action stays out of the public history and does not count as a ply.
    fn is_hidden(_action: Self::Action) -> bool {
        false
    }

    /// A board game's rows from the top: `.` is empty, `X` the first side, `0` the second,
    /// `#` a trap, and a space is outside the board.
    fn rows(_view: &Self::View) -> Option<Vec<String>> {
        None
    }

    /// Counts the sequences of `depth` plies. A pass is a ply, and an early end is one leaf.
    fn perft(&self, depth: u32) -> u64 {
        let Some(side) = self.to_move().filter(|_| depth > 0) else {
            return 1;
        };
        let actions = self.actions(side);
        if depth == 1 {
            return actions.len() as u64;
        }
        actions
            .map(|action| {
                let mut next = self.clone();
                next.apply(side, action).map_or(0, |()| next.perft(depth - 1))
            })
            .sum()
    }
}

/// Lets a board game that is its own view be written as its rows.
macro_rules! serialize_as_rows {
    ($game:ty) => {
        impl serde::Serialize for $game {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serde::Serialize::serialize(&Self::rows(self), serializer)
            }
        }
    };
}
pub(crate) use serialize_as_rows;

/// The options of a game that has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NoOptions {}

/// Text that is not an action of the game at all.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("\"{text}\" is not a move: write {form}")]
pub struct Unreadable {
    text: String,
    form: &'static str,
}

impl Unreadable {
    /// `form` ends the sentence "write …". Only the start of a long text is kept.
    pub fn new(text: &str, form: &'static str) -> Self {
        Unreadable { text: text.chars().take(24).collect(), form }
    }
}

/// An action that the rules do not allow now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Illegal {
    #[error("the game is over")]
    GameOver,
    #[error("it is the other side's turn")]
    OutOfTurn,
    #[error("{0}")]
    Rule(&'static str),
    #[error("it is not a move of this game; write {0}")]
    Form(&'static str),
}

impl Illegal {
    #[inline]
    pub(crate) fn unless_turn_of(side: Side, to_move: Option<Side>) -> Result<(), Illegal> {
        if to_move.ok_or(Illegal::GameOver)? == side { Ok(()) } else { Err(Illegal::OutOfTurn) }
    }
}

impl From<Unreadable> for Illegal {
    fn from(unreadable: Unreadable) -> Illegal {
        Illegal::Form(unreadable.form)
    }
}
