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

/// Counts failures of the database itself, and none that a stranger's request could cause.
pub(crate) fn note_failure(error: &sqlx::Error) {
    let is_outage = match error {
        sqlx::Error::Io(_) | sqlx::Error::Tls(_) | sqlx::Error::PoolTimedOut => true,
        sqlx::Error::Database(error) => {
            let code = error.code().unwrap_or_default();
            match error.try_downcast_ref::<sqlx::sqlite::SqliteError>() {
                // Out of memory, read-only, an I/O error, a full disk, a file that does not open.
                Some(_) => {
                    code.parse().is_ok_and(|code: u32| matches!(code % 256, 7 | 8 | 10 | 13 | 14))
                }
                // The connection, a read-only standby, resources, a shutdown, the system.
                None => {
                    ["08", "25006", "53", "57P", "58"].iter().any(|class| code.starts_with(class))
                }
            }
        }
        _ => false,
    };
    if is_outage {
        note_outage();
    }
}

pub(super) fn note_outage() {
    FAILED_AT.store(local(), Relaxed);
}
