use serde::{Deserialize, Serialize};

use super::{Move, Othello};
use crate::Game;

/// Moves that are played for both sides before anyone is asked, written
/// `{"opening":["f5","d6"]}`. By default there are none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
pub struct Options {
    opening: Vec<Move>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an opening must be legal moves that do not end the game")]
pub struct BadOpening;

impl Options {
    /// The moves must include any pass.
    pub fn with_opening(opening: Vec<Move>) -> Result<Options, BadOpening> {
        let mut game = Othello::default();
        for &action in &opening {
            game.apply(game.to_move().ok_or(BadOpening)?, action).map_err(|_| BadOpening)?;
        }
        game.to_move().map(|_| Options { opening }).ok_or(BadOpening)
    }

    pub fn opening(&self) -> &[Move] {
        &self.opening
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    opening: Vec<String>,
}

impl From<Options> for Written {
    fn from(options: Options) -> Written {
        Written { opening: options.opening.iter().map(Move::to_string).collect() }
    }
}

impl TryFrom<Written> for Options {
    type Error = BadOpening;

    fn try_from(written: Written) -> Result<Options, BadOpening> {
        let moves = written.opening.iter().map(|text| text.trim().parse().map_err(|_| BadOpening));
        Options::with_opening(moves.collect::<Result<_, _>>()?)
    }
}
