//! The cups that this browser's person has entered, and the name that they go by.

use leptos::prelude::*;
use model::{CupId, EntrantGrant};

use super::Stored;

const KEPT: usize = 50;

#[derive(Clone, Copy)]
pub struct Entries(Stored<Vec<EntrantGrant>>);

impl Entries {
    pub fn new() -> Entries {
        Entries(Stored::new("outflank.cups"))
    }

    pub fn of(self, cup: &CupId) -> Option<EntrantGrant> {
        self.0.value.read().iter().find(|entry| entry.cup == *cup).cloned()
    }

    pub fn keep(self, entry: EntrantGrant) {
        self.0.change(|entries| {
            entries.insert(0, entry);
            entries.truncate(KEPT);
        });
    }

    pub fn forget(self, cup: &CupId) {
        self.0.change(|entries| entries.retain(|entry| entry.cup != *cup));
    }
}

pub fn own_name() -> Stored<String> {
    Stored::new("outflank.name")
}
