use serde::{Deserialize, Serialize};

/// Which innings are played. A value of this type is always in range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Options {
    innings: u32,
    start_inning: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadInnings {
    #[error("innings must be from 1 to 9, not {0}")]
    Length(i64),
    #[error("start_inning must be from 1 to innings ({innings}), not {start_inning}")]
    Start { innings: i64, start_inning: i64 },
}

impl Options {
    /// `innings` is the number of the last regular inning, so `(3, 3)` is a single one.
    pub fn new(innings: i64, start_inning: i64) -> Result<Options, BadInnings> {
        if !(1..=9).contains(&innings) {
            return Err(BadInnings::Length(innings));
        }
        if !(1..=innings).contains(&start_inning) {
            return Err(BadInnings::Start { innings, start_inning });
        }
        Ok(Options { innings: innings as u32, start_inning: start_inning as u32 })
    }

    pub fn innings(self) -> u32 {
        self.innings
    }

    pub fn start_inning(self) -> u32 {
        self.start_inning
    }
}

impl Default for Options {
    fn default() -> Self {
        Options { innings: 9, start_inning: 1 }
    }
}

/// A misspelt option is refused, since it would silently give a game of nine innings.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Unchecked {
    innings: Option<i64>,
    start_inning: Option<i64>,
}

impl TryFrom<Unchecked> for Options {
    type Error = BadInnings;

    fn try_from(given: Unchecked) -> Result<Options, BadInnings> {
        let usual = Options::default();
        Options::new(
            given.innings.unwrap_or(usual.innings.into()),
            given.start_inning.unwrap_or(usual.start_inning.into()),
        )
    }
}
