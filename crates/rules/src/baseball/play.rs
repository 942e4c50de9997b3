use serde::{Deserialize, Serialize};

use super::{Action, BaseEvent, Die, Face, ItemResult, Pitch};
use crate::Side;

/// What came of a pitch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    /// The swing made contact.
    Hit,
    /// A swinging strike.
    Miss,
    Strike,
    Ball,
}

/// How a count finished the batter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CountEnd {
    #[serde(rename = "strike")]
    OutLooking,
    #[serde(rename = "swing")]
    OutSwinging,
    #[serde(rename = "bb")]
    Walk,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ended {
    Half,
    Match,
}

/// One action of the batting side and all that came of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Play {
    pub side: Side,
    pub inning: u32,
    pub action: Action,
    pub die: Option<Die>,
    /// What the main, contact or second die showed.
    pub face: Option<Face>,
    /// What the play counts as. An armed `bat` makes it differ from the face.
    pub result: Option<Face>,
    /// The kind of pitch. Its place on the die is never told, as that would give the style away.
    pub bs_face: Option<Pitch>,
    pub bs_outcome: Option<Call>,
    pub bs_out: Option<CountEnd>,
    pub item_result: Option<ItemResult>,
    /// The item's die, from 1 to 6.
    pub die_value: Option<u8>,
    pub base_events: Vec<BaseEvent>,
    pub advanced: Option<Ended>,
}

impl Play {
    /// The face that its die showed, or an empty text if it threw none.
    pub fn throw(&self) -> &'static str {
        (self.face.map(Face::name).or(self.bs_face.map(Pitch::name)))
            .or(self.die_value.map(super::dice::pips_name))
            .unwrap_or_default()
    }

    pub fn runs(&self) -> u32 {
        match self.base_events.last() {
            Some(&BaseEvent::Score { score }) => score,
            _ => 0,
        }
    }

    pub(super) fn new(side: Side, inning: u32, action: Action) -> Play {
        Play {
            side,
            inning,
            action,
            die: None,
            face: None,
            result: None,
            bs_face: None,
            bs_outcome: None,
            bs_out: None,
            item_result: None,
            die_value: None,
            base_events: Vec::new(),
            advanced: None,
        }
    }
}
