use std::time::Duration;

use leptos::prelude::*;
use model::Millis;

pub fn now() -> Millis {
    if cfg!(target_arch = "wasm32") {
        js_sys::Date::now() as Millis
    } else {
        std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as Millis)
    }
}

/// The time, fresh enough for "5 min ago".
pub fn ticking_now() -> Signal<Millis> {
    let time = RwSignal::new(now());
    Effect::new(move || {
        if let Ok(ticks) =
            set_interval_with_handle(move || time.set(now()), Duration::from_secs(20))
        {
            on_cleanup(move || ticks.clear());
        }
    });
    time.into()
}
