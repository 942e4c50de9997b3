//! What a node can play.

use model::{InstalledLanguage, Language};
use referee::Models;
use serde::{Deserialize, Serialize};

use crate::Arena;
use crate::agents::Recipe;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Abilities {
    pub cores: u32,
    pub games_at_once: u32,
    /// Empty until the node has tried its toolchains.
    pub languages: Vec<InstalledLanguage>,
    pub models: Vec<String>,
    pub hub: bool,
}

/// What a version needs that a node may lack.
#[derive(Clone)]
pub(crate) enum Need {
    Language(Language),
    Model(String),
    Hub,
}

impl Need {
    pub fn of(recipe: &Recipe) -> Option<Need> {
        match recipe {
            Recipe::Program { language, .. } => Some(Need::Language(*language)),
            Recipe::NearHub { .. } => Some(Need::Hub),
            _ => recipe.house_model().map(|model| Need::Model(model.into())),
        }
    }

    pub fn is_met_by(&self, node: &Abilities) -> bool {
        match self {
            Need::Language(language) => node.languages.iter().any(|has| has.language == *language),
            Need::Model(model) => Models(node.models.clone()).has(model),
            Need::Hub => node.hub,
        }
    }
}

impl Arena {
    /// Whether another node that plays games has what a recipe needs.
    pub(crate) fn is_played_elsewhere(&self, recipe: &Recipe) -> bool {
        let (nodes, Some(need)) = (self.nodes.all(), Need::of(recipe)) else { return false };
        let others = nodes.iter().filter(|node| node.name != self.queue.node);
        others
            .map(|node| &node.abilities.0)
            .any(|node| node.games_at_once > 0 && need.is_met_by(node))
    }

    pub(super) fn abilities(&self) -> Abilities {
        Abilities {
            cores: std::thread::available_parallelism().map_or(1, usize::from) as u32,
            games_at_once: if self.is_stopping() { 0 } else { self.settings.games_at_once },
            languages: self.languages_here(),
            models: self.outside.models().map(|models| models.0.clone()).unwrap_or_default(),
            hub: self.outside.hub.is_some(),
        }
    }
}
