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
    ticking(0, Duration::from_secs(20))
}

/// The arena's time to the second, for deadlines. `read_at` is what it was as the page was read.
pub fn arena_time(read_at: Millis) -> Signal<Millis> {
    // A small difference is the page's time on its way, and no fault of this machine's clock.
    let ahead = Some(read_at - now()).filter(|ahead| !(-10_000..0).contains(ahead));
    ticking(ahead.unwrap_or(0), Duration::from_millis(250))
}

fn ticking(ahead: Millis, period: Duration) -> Signal<Millis> {
    let time = RwSignal::new(now() + ahead);
    Effect::new(move || {
        if let Ok(ticks) = set_interval_with_handle(move || time.set(now() + ahead), period) {
            on_cleanup(move || ticks.clear());
        }
    });
    time.into()
}
