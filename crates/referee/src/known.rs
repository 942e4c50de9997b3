//! A game that is judged elsewhere, rebuilt from what one of its players is told.

use rules::baseball::{Baseball, Situation, Style};
use rules::{GameKind, Seed};
use serde::Deserialize;
use serde_json::Value;

use crate::{Entry, Referee, Table, table};

/// The fields of the Duel API's `state` that make up a position.
#[derive(Clone, Debug, Deserialize)]
pub struct Known {
    pub options: Value,
    /// Every public move from the start.
    pub events: Vec<KnownMove>,
    /// In baseball, the player's own pitch style while it fields.
    pub pitch: Option<Style>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct KnownMove {
    #[serde(rename = "move")]
    pub action: String,
    /// The face that its die showed, if it threw one.
    #[serde(default)]
    pub throw: String,
}

impl Known {
    /// A table to ask a player at. Its dice are not the game's, so nothing is to be played on it.
    pub fn table(&self, kind: GameKind) -> Option<Box<dyn Table>> {
        if kind == GameKind::Baseball {
            return self.baseball();
        }
        let mut table = table(kind, &self.options.to_string(), &Seed::default()).ok()?;
        // The referee plays an opening and passes by itself.
        while let Some(next) = self.events.get(table.seq()) {
            table.play(table.to_move()?, &next.action).ok()?;
        }
        Some(table)
    }

    fn baseball(&self) -> Option<Box<dyn Table>> {
        let options = Deserialize::deserialize(&self.options).ok()?;
        let mut referee = Referee::<Baseball>::new(&options, &Seed::default());
        let mut situation = Situation::new(options);
        for KnownMove { action, throw } in &self.events {
            let entry = Entry { side: situation.batting, action: action.parse().ok()? };
            situation = situation.after(entry.action, throw)?;
            referee.log.push(entry);
        }
        referee.game = Baseball::seen_at(situation, self.pitch.unwrap_or_default());
        Some(Box::new(referee))
    }
}
