use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Item, Style};
use crate::Unreadable;
use crate::bits::Bits;

/// Written as its op, with any argument after a colon: `roll`, `set_bs:on`, `item:steal`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Action {
    /// Throws the main die, or the contact die after a swing made contact.
    Roll,
    Swing,
    /// Lets the pitch go by.
    Read,
    /// Accepts a single in the either-or choice.
    TakeSingle,
    /// Gives the single up and throws the second die.
    RollSecond,
    /// Switches the ball/strike mode on or off.
    SetMode(bool),
    Use(Item),
    /// The fielding side's hidden choice.
    SetPitch(Style),
}

impl Action {
    /// The name without the argument.
    pub fn op(self) -> &'static str {
        match self {
            Action::Roll => "roll",
            Action::Swing => "swing",
            Action::Read => "read",
            Action::TakeSingle => "take1b",
            Action::RollSecond => "roll2",
            Action::SetMode(_) => "set_bs",
            Action::Use(_) => "item",
            Action::SetPitch(_) => "set_pitch",
        }
    }

    fn argument(self) -> Option<&'static str> {
        match self {
            Action::SetMode(on) => Some(if on { "on" } else { "off" }),
            Action::Use(item) => Some(item.into()),
            Action::SetPitch(style) => Some(style.into()),
            _ => None,
        }
    }

    /// Every action, in the order in which they are offered: simple clients take the first.
    pub fn all() -> impl Iterator<Item = Action> {
        ALL.into_iter()
    }
}

#[rustfmt::skip]
const ALL: [Action; 18] = {
    use Action::*;
    let ([i0, i1, i2, i3, i4, i5], [s0, s1, s2, s3, s4]) = (Item::ALL, Style::ALL);
    [
        Roll, Swing, Read, TakeSingle, RollSecond, SetMode(true), SetMode(false),
        Use(i0), Use(i1), Use(i2), Use(i3), Use(i4), Use(i5),
        SetPitch(s0), SetPitch(s1), SetPitch(s2), SetPitch(s3), SetPitch(s4),
    ]
};

/// A side's legal actions, in the order of [`Action::all`].
#[derive(Clone, Debug)]
pub struct Actions(Bits<1>);

impl Actions {
    pub(super) const NONE: Actions = Actions(Bits::NONE);

    #[inline]
    pub(super) fn those(is_allowed: impl Fn(Action) -> bool) -> Actions {
        let mut bits = 0;
        for (place, &action) in ALL.iter().enumerate() {
            bits |= u64::from(is_allowed(action)) << place;
        }
        Actions(Bits::new([bits]))
    }
}

impl Iterator for Actions {
    type Item = Action;

    #[inline]
    fn next(&mut self) -> Option<Action> {
        self.0.next().map(|place| ALL[place])
    }

    #[inline(always)]
    fn nth(&mut self, n: usize) -> Option<Action> {
        self.0.nth(n).map(|place| ALL[place])
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }
}

impl ExactSizeIterator for Actions {}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.op())?;
        self.argument().map_or(Ok(()), |argument| write!(f, ":{argument}"))
    }
}

impl FromStr for Action {
    type Err = Unreadable;

    fn from_str(text: &str) -> Result<Action, Unreadable> {
        let lower = text.to_ascii_lowercase();
        let (op, argument) = match lower.split_once([':', ' ']) {
            Some((op, argument)) => (op, Some(argument.trim_start())),
            None => (&*lower, None),
        };
        let form = match op {
            "set_bs" => "set_bs:on or set_bs:off",
            "item" => "item: and one of bat, steal, sac, mist, lun or ling",
            "set_pitch" => "set_pitch: and one of bs, bbb, bb, ss or sss",
            _ => "roll, swing, read, take1b, roll2, set_bs:on, item:ID or set_pitch:STYLE",
        };
        Action::all()
            .find(|action| action.op() == op && action.argument() == argument)
            .ok_or_else(|| Unreadable::new(text, form))
    }
}

impl From<Action> for String {
    fn from(action: Action) -> String {
        action.to_string()
    }
}

impl TryFrom<String> for Action {
    type Error = Unreadable;

    fn try_from(text: String) -> Result<Action, Unreadable> {
        text.parse()
    }
}
