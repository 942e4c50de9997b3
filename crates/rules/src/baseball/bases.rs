use serde::{Deserialize, Serialize};

/// Where the batter starts.
pub(super) const PLATE: u8 = 0;
/// Where a runner scores.
pub(super) const HOME_BASE: u8 = 4;

/// Whether a runner stands on first, second and third.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bases(pub [bool; 3]);

impl Bases {
    /// `base` counts from 1.
    pub fn has_runner(self, base: u8) -> bool {
        self.runners().any(|runner| runner == base)
    }

    pub fn is_empty(self) -> bool {
        self.runners().next().is_none()
    }

    /// The bases that have a runner, the one nearest home first.
    pub fn runners(self) -> impl Iterator<Item = u8> + Clone {
        (1..=3).rev().filter(move |&base| self.0[usize::from(base) - 1])
    }

    /// The plate and home hold nobody, so setting them does nothing.
    pub(super) fn set(&mut self, base: u8, runner: bool) {
        if (1..=3).contains(&base) {
            self.0[usize::from(base) - 1] = runner;
        }
    }
}

/// What happened on the bases. The batter starts at 0, and 4 is home.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum BaseEvent {
    Advance { from: u8, to: u8 },
    Score { score: u32 },
    Out { out: u8 },
}
