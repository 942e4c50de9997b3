//! The time that all nodes agree on, and the moments at which this process failed its players.

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use model::Millis;

/// A process that stands still for this long was frozen, suspended or starved.
const STALL: Millis = 1000;
const PULSE: Duration = Duration::from_millis(200);

/// How far the database's clock is ahead of this machine's.
static OFFSET: AtomicI64 = AtomicI64::new(0);
/// The next three are by this machine's clock.
static PULSED_AT: AtomicI64 = AtomicI64::new(Millis::MAX);
static STALLED_AT: AtomicI64 = AtomicI64::new(0);
static FAILED_AT: AtomicI64 = AtomicI64::new(0);

pub(super) fn local() -> Millis {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as Millis)
}

pub(crate) fn now() -> Millis {
    local() + OFFSET.load(Relaxed)
}

/// The database's clock showed `shown` at some moment since the local time `asked`. Ours moves no
/// further than it must to agree with that.
pub(super) fn set(asked: Millis, shown: Millis) {
    let offset = OFFSET.load(Relaxed).max(shown - local() - 1).min(shown - asked + 1);
    OFFSET.store(offset, Relaxed);
}

pub(super) async fn keep_pulse() {
    loop {
        stalled_at();
        PULSED_AT.store(local(), Relaxed);
        tokio::time::sleep(PULSE).await;
    }
}

/// When this process last woke from standing still.
pub(crate) fn stalled_at() -> Millis {
    // On waking, a timeout may fire before the pulse does.
    let (pulsed_at, now) = (PULSED_AT.load(Relaxed), local());
    if now.saturating_sub(pulsed_at) > STALL {
        STALLED_AT.store(now, Relaxed);
    }
    STALLED_AT.load(Relaxed) + OFFSET.load(Relaxed)
}

/// When this process last stood still, or could not use its database.
pub(super) fn lapsed_at() -> Millis {
    stalled_at().max(FAILED_AT.load(Relaxed) + OFFSET.load(Relaxed))
}

pub(crate) fn note_outage() {
    FAILED_AT.store(local(), Relaxed);
}
