use std::ops::{Index, IndexMut, Not};

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};

/// One of a game's two sides, named by who starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[derive(Display, EnumString, IntoStaticStr)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Side {
    First,
    Second,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::First, Side::Second];

    /// How the side is written on a board: `X`, or the digit `0`.
    pub const fn mark(self) -> char {
        match self {
            Side::First => 'X',
            Side::Second => '0',
        }
    }
}

impl Not for Side {
    type Output = Side;

    fn not(self) -> Side {
        match self {
            Side::First => Side::Second,
            Side::Second => Side::First,
        }
    }
}

/// A value for each side. On the wire it is `[first, second]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BySide<T>(pub [T; 2]);

impl<T> BySide<T> {
    pub fn new(first: T, second: T) -> Self {
        BySide([first, second])
    }

    pub fn from_fn(value: impl FnMut(Side) -> T) -> Self {
        BySide(Side::BOTH.map(value))
    }

    pub fn map<U>(self, change: impl FnMut(T) -> U) -> BySide<U> {
        BySide(self.0.map(change))
    }

    pub fn find(&self, mut wanted: impl FnMut(&T) -> bool) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| wanted(&self[side]))
    }
}

impl<T: Ord> BySide<T> {
    /// The side with the greater value, if they differ.
    pub fn leader(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self[side] > self[!side])
    }
}

impl<T> Index<Side> for BySide<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self.0[side as usize]
    }
}

impl<T> IndexMut<Side> for BySide<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self.0[side as usize]
    }
}
