use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};

use crate::Seed;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Die {
    Main,
    Contact,
    Second,
    Pitch,
    Item,
}

/// A face of the main, the contact or the second die, and so the result of a play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Face {
    #[serde(rename = "OUT")]
    Out,
    #[serde(rename = "FOUL")]
    Foul,
    #[serde(rename = "1B")]
    Single,
    /// Opens the choice between a single and the second die.
    #[serde(rename = "1B/?")]
    EitherOr,
    #[serde(rename = "DP")]
    DoublePlay,
    #[serde(rename = "BB")]
    Walk,
    #[serde(rename = "2B")]
    Double,
    #[serde(rename = "3B")]
    Triple,
    #[serde(rename = "HR")]
    HomeRun,
}

impl Face {
    /// As the die shows it.
    pub fn name(self) -> &'static str {
        ["OUT", "FOUL", "1B", "1B/?", "DP", "BB", "2B", "3B", "HR"][self as usize]
    }
}

/// The order of a die's faces is part of every stored game: it must never change.
impl Face {
    pub(super) const MAIN: [Face; 6] =
        [Face::Out, Face::Out, Face::Foul, Face::Single, Face::Single, Face::EitherOr];
    pub(super) const CONTACT: [Face; 5] =
        [Face::Out, Face::Foul, Face::Single, Face::Single, Face::EitherOr];
    pub(super) const SECOND: [Face; 6] =
        [Face::DoublePlay, Face::Walk, Face::Double, Face::Double, Face::Triple, Face::HomeRun];
}

/// A face of the pitch die.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pitch {
    #[serde(rename = "s0")]
    DownTheMiddle,
    #[serde(rename = "s2")]
    ToughStrike,
    #[serde(rename = "b1")]
    JustOutside,
    #[serde(rename = "b2")]
    FarOutside,
}

impl Pitch {
    pub fn name(self) -> &'static str {
        ["s0", "s2", "b1", "b2"][self as usize]
    }
}

/// Which pitch die the fielding side uses: from `bbb`, mostly balls, to `sss`, mostly strikes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[derive(Display, EnumString, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Style {
    Bbb,
    Bb,
    #[default]
    Bs,
    Ss,
    Sss,
}

impl Style {
    /// The default comes first, for clients that take the first action offered.
    pub const ALL: [Style; 5] = [Style::Bs, Style::Bbb, Style::Bb, Style::Ss, Style::Sss];

    pub fn faces(self) -> [Pitch; 6] {
        let down_the_middle = self as usize;
        std::array::from_fn(|face| match face.checked_sub(down_the_middle) {
            None => Pitch::DownTheMiddle,
            Some(0) => Pitch::ToughStrike,
            Some(1) => Pitch::JustOutside,
            Some(_) => Pitch::FarOutside,
        })
    }
}

/// Decides what a die shows.
pub(super) trait Chance {
    fn throw<T: Copy>(&mut self, faces: &[T], name: fn(T) -> &'static str) -> T;
}

/// A throw that has been made already, by the name of its face.
impl Chance for &str {
    fn throw<T: Copy>(&mut self, faces: &[T], name: fn(T) -> &'static str) -> T {
        *faces.iter().find(|&&face| name(face) == *self).unwrap_or(&faces[0])
    }
}

pub(super) const PIPS: [u8; 6] = [1, 2, 3, 4, 5, 6];

pub(super) fn pips_name(pips: u8) -> &'static str {
    ["1", "2", "3", "4", "5", "6"][usize::from(pips) - 1]
}

/// All of one game's throws, in order.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Dice(ChaCha20Rng);

impl Dice {
    pub fn new(seed: &Seed) -> Dice {
        Dice(ChaCha20Rng::from_seed(seed.0))
    }
}

impl Chance for Dice {
    /// The draw is ours, because `rand` may change its own between versions, and with it every
    /// stored game.
    fn throw<T: Copy>(&mut self, faces: &[T], _: fn(T) -> &'static str) -> T {
        loop {
            if let Some(face) = face(self.0.next_u32(), faces.len() as u64) {
                return faces[face];
            }
        }
    }
}

/// The few highest words would favour the low faces, so they give none.
fn face(word: u32, faces: u64) -> Option<usize> {
    let word = u64::from(word);
    (word < (1 << 32) / faces * faces).then_some((word % faces) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_word_accepted_completes_a_round_of_faces() {
        assert_eq!((face(u32::MAX - 4, 6), face(u32::MAX - 3, 6)), (Some(5), None));
        assert_eq!((face(u32::MAX - 1, 5), face(u32::MAX, 5)), (Some(4), None));
    }

    #[test]
    fn throws_follow_the_chacha20_key_stream() {
        // The stream's first words under the zero key, from the cipher's published test vector.
        let words = [0xade0_b876_u32, 0x903d_f1a0, 0xe56a_5d40, 0x28bd_8653];
        let mut dice = Dice::new(&Seed::default());
        assert_eq!(
            words.map(|_| u32::from(dice.throw(&PIPS, pips_name))),
            words.map(|word| word % 6 + 1)
        );
    }

    #[test]
    fn styles_trade_far_balls_for_easy_strikes() {
        use Pitch::*;
        let counts = |style: Style| {
            [DownTheMiddle, ToughStrike, JustOutside, FarOutside]
                .map(|pitch| style.faces().iter().filter(|&&face| face == pitch).count())
        };
        assert_eq!(
            [Style::Bbb, Style::Bb, Style::Bs, Style::Ss, Style::Sss].map(counts),
            [[0, 1, 1, 4], [1, 1, 1, 3], [2, 1, 1, 2], [3, 1, 1, 1], [4, 1, 1, 0]]
        );
    }
}
