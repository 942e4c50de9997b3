use gloo_storage::{LocalStorage, Storage};
use leptos::ev;
use leptos::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A value that this browser remembers, and that its tabs share. Until the page is hydrated it is
/// the default, as on the server.
pub struct Stored<T> {
    key: &'static str,
    pub value: RwSignal<T>,
}

impl<T> Clone for Stored<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Stored<T> {}

impl<T: Default + Serialize + DeserializeOwned + Send + Sync + 'static> Stored<T> {
    pub fn new(key: &'static str) -> Self {
        let stored = Stored { key, value: RwSignal::default() };
        Effect::new(move || {
            stored.load();
            let listener = window_event_listener(ev::storage, move |_| stored.load());
            on_cleanup(move || listener.remove());
        });
        stored
    }

    /// What storage holds now.
    pub fn stored(self) -> T {
        LocalStorage::get(self.key).unwrap_or_default()
    }

    fn load(self) {
        if let Ok(value) = LocalStorage::get(self.key) {
            self.value.set(value);
        }
    }

    pub fn change(self, change: impl FnOnce(&mut T)) {
        self.load();
        self.value.update(change);
        self.keep();
    }

    /// Stores the value as it is in this tab.
    pub fn keep(self) {
        // With full storage the value lasts as long as the tab.
        let _ = self.value.try_with_untracked(|value| LocalStorage::set(self.key, value));
    }
}
