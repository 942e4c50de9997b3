//! What tells an author how good an agent is: exams, version tests and discs lost. All their state
//! is in the database, so any node may show, stop or carry on any of them.

mod exams;
mod reviews;
mod rounds;
mod version_tests;

use std::time::Duration;

use model::{Millis, Yardstick};
use tokio::sync::{Notify, OnceCell};
use tokio::time::timeout;

use crate::limits::Places;
use crate::{Arena, now};

pub(crate) use reviews::queue_reviews;

/// How soon work that another node has left is noticed.
const PATROL: Duration = Duration::from_secs(2);
/// How many of an agent's exams and tests are listed.
const LISTED: i64 = 20;

pub(crate) struct Improving {
    /// A game of a version test has ended.
    pub wake: Notify,
    started_at: Millis,
    sittings: Places,
    yardsticks: OnceCell<Vec<Yardstick>>,
}

impl Default for Improving {
    fn default() -> Improving {
        Improving {
            wake: Notify::new(),
            started_at: now(),
            sittings: Places::new("exams are running", 64, 4),
            yardsticks: OnceCell::new(),
        }
    }
}

impl Arena {
    pub(crate) fn start_improving(&self) {
        self.spawn(self.clone().patrol());
        if self.settings.review_percent > 0 {
            self.spawn(self.clone().keep_reviewing());
        }
    }

    async fn patrol(self) {
        loop {
            if let Err(error) = self.count_ended_pairs().await {
                tracing::warn!(%error, "a version test is held up");
            }
            if let Err(error) = self.end_orphaned_exams().await {
                tracing::warn!(%error, "cannot end the exams of a node that has stopped");
            }
            let _ = timeout(PATROL, self.improving.wake.notified()).await;
        }
    }
}
