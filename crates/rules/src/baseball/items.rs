use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[derive(Display, EnumString, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Item {
    /// This batter's single becomes a double.
    Bat,
    /// The runner on first tries for second.
    Steal,
    /// The batter gives up an out to move the runners.
    Sac,
    /// The fielders may blunder, or turn a double play.
    Mist,
    /// All or nothing: an out, a triple or a home run.
    Lun,
    /// May renew the half's allowance.
    Ling,
}

impl Item {
    pub const ALL: [Item; 6] =
        [Item::Bat, Item::Steal, Item::Sac, Item::Mist, Item::Lun, Item::Ling];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ItemResult {
    Armed,
    Success,
    Fail,
    PassedBall,
    WildThrow,
    WildPitch,
    Nothing,
    NicePlay,
    #[serde(rename = "OUT")]
    Out,
    #[serde(rename = "3B")]
    Triple,
    #[serde(rename = "HR")]
    HomeRun,
}

/// Why an item cannot be used, in the order in which it is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemRefusal {
    OutOfStock,
    SkillsExhausted,
    AlreadyUsed,
    /// The position does not suit the item. The text says what it needs.
    Unsuitable(&'static str),
}

impl ItemRefusal {
    pub fn message(self) -> &'static str {
        match self {
            ItemRefusal::OutOfStock => "none of that item is left",
            ItemRefusal::SkillsExhausted => "three items have been used in this half",
            ItemRefusal::AlreadyUsed => "that item has been used in this half",
            ItemRefusal::Unsuitable(need) => need,
        }
    }
}

/// One side's items.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Items {
    pub stock: BTreeMap<Item, u8>,
    /// The uses that count against this half's allowance.
    pub used: Vec<Item>,
}

impl Default for Items {
    fn default() -> Self {
        Items { stock: Item::ALL.map(|item| (item, Items::STOCK)).into(), used: Vec::new() }
    }
}

impl Items {
    /// How many of each item a side starts with.
    pub const STOCK: u8 = 20;
    /// How many uses a half allows.
    pub const PER_HALF: usize = 3;

    pub(super) fn check(&self, item: Item) -> Result<(), ItemRefusal> {
        if self.stock.get(&item).is_none_or(|&left| left == 0) {
            Err(ItemRefusal::OutOfStock)
        } else if self.used.len() >= Items::PER_HALF {
            Err(ItemRefusal::SkillsExhausted)
        } else if self.used.contains(&item) {
            Err(ItemRefusal::AlreadyUsed)
        } else {
            Ok(())
        }
    }

    pub(super) fn spend(&mut self, item: Item) {
        self.stock.entry(item).and_modify(|left| *left -= 1);
        self.used.push(item);
    }
}
