//! Plays in words.

use std::fmt;

use super::{Action, Call, CountEnd, Ended, Face, Item, ItemResult, Pitch, Play};

impl Play {
    /// What led to the result, if anything but a die did.
    fn lead_up(&self) -> &'static str {
        match (self.action, self.item_result, self.bs_outcome) {
            (Action::SetMode(true), ..) => "Balls and strikes are on.",
            (Action::SetMode(false), ..) => "Balls and strikes are off.",
            (Action::Use(Item::Bat), ..) => "The big bat is out: a single will be a double.",
            (Action::Use(Item::Steal), Some(ItemResult::Success), _) => "Second base is stolen.",
            (Action::Use(Item::Steal), ..) => "Caught stealing.",
            (Action::Use(Item::Sac), Some(ItemResult::Success), _) => "The bunt moves the runners.",
            (Action::Use(Item::Sac), ..) => "The bunt fails.",
            (Action::Use(Item::Ling), Some(ItemResult::Success), _) => "The items are renewed.",
            (Action::Use(Item::Ling), ..) => "The items are not renewed.",
            (Action::Use(Item::Lun), ..) => "All or nothing.",
            (_, Some(ItemResult::PassedBall), _) => "A passed ball.",
            (_, Some(ItemResult::WildThrow), _) => "A wild throw.",
            (_, Some(ItemResult::WildPitch), _) => "A wild pitch.",
            (_, Some(ItemResult::NicePlay), _) => "A fine play in the field.",
            (_, Some(_), _) => "The fielders make no mistake.",
            (.., Some(Call::Hit)) => "Contact!",
            (.., Some(Call::Miss)) => "A swing and a miss.",
            (.., Some(Call::Strike)) => "A called strike.",
            (.., Some(Call::Ball)) => "A ball.",
            _ => "",
        }
    }
}

impl fmt::Display for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pitch = match self.bs_face {
            None => "",
            Some(Pitch::DownTheMiddle) => "Down the middle.",
            Some(Pitch::ToughStrike) => "On the corner.",
            Some(Pitch::JustOutside) => "Just outside.",
            Some(Pitch::FarOutside) => "Far outside.",
        };
        let result = match (self.result, self.bs_out) {
            (None, _) => "",
            (_, Some(CountEnd::OutLooking | CountEnd::OutSwinging)) => "Struck out.",
            (Some(Face::Out), _) => "The batter is out.",
            (Some(Face::Foul), _) => "Foul ball.",
            (Some(Face::Single), _) => "A single.",
            (Some(Face::EitherOr), _) => "Either-or: a single, or the second die.",
            (Some(Face::DoublePlay), _) if self.base_events.len() > 1 => "A double play.",
            (Some(Face::DoublePlay), _) => "The batter grounds out.",
            (Some(Face::Walk), _) => "A walk.",
            (Some(Face::Double), _) => "A double.",
            (Some(Face::Triple), _) => "A triple.",
            (Some(Face::HomeRun), _) => "A home run!",
        };
        let runs =
            ["", "A run scores.", "Two runs score.", "Three runs score.", "Four runs score."];
        let end = match self.advanced {
            None => "",
            Some(Ended::Half) => "The sides change.",
            Some(Ended::Match) => "That ends the game.",
        };
        let parts = [pitch, self.lead_up(), result, runs[self.runs() as usize], end];
        let mut gap = "";
        for part in parts.into_iter().filter(|part| !part.is_empty()) {
            write!(f, "{}{part}", std::mem::replace(&mut gap, " "))?;
        }
        Ok(())
    }
}
