//! Asks the chain about each named transaction until it counts, cannot count, or time runs out.

use std::time::{Duration, UNIX_EPOCH};

use model::{AgentId, Millis, Topic};
use near::{Check, Transfer};
use tokio::task::JoinSet;

use super::{Stored, amount};
use crate::nodes::News;
use crate::store::sql;
use crate::{Arena, Error, Result, after, now};

pub(super) const COUNTED: &str = "That transaction has already been counted as a donation.";

/// An announcement covers the donor's transfers for this long.
const ANNOUNCEMENT_LASTS: Millis = 24 * 3_600_000;
/// Rows that never became a donation are dropped after this long.
const KEPT: Millis = 7 * 24 * 3_600_000;
/// Longer than a check can take, so that nobody else starts the same one.
const CLAIM: Duration = Duration::from_secs(40);
const CHECKS_AT_ONCE: usize = 16;

impl Arena {
    pub(crate) async fn keep_confirming(self) {
        let mut checks = JoinSet::new();
        let mut tidy = tokio::time::interval(Duration::from_hours(1));
        // A check that the last run left half done is due at once.
        let mut done = sql!("UPDATE donations SET next_try = 0 WHERE next_try IS NOT NULL")
            .run(&self.store)
            .await
            .map(drop);
        loop {
            if let Err(error) = done.and(self.start_due(&mut checks).await) {
                tracing::warn!(%error, "cannot confirm donations");
            }
            done = tokio::select! {
                () = self.donations.asked.notified() => Ok(()),
                () = tokio::time::sleep(Duration::from_secs(1)) => Ok(()),
                Some(checked) = checks.join_next() => checked.map_err(Error::internal).flatten(),
                _ = tidy.tick() => {
                    let old = sql!("DELETE FROM donations
                         WHERE state <> 'confirmed' AND created_at < $1 AND next_try IS NULL", now() - KEPT);
                    old.run(&self.store).await.map(drop)
                }
            };
        }
    }

    async fn start_due(&self, checks: &mut JoinSet<Result<()>>) -> Result<()> {
        let due = sql!(
            "SELECT * FROM donations
             WHERE next_try <= $1 AND network = $2 ORDER BY next_try LIMIT $3",
            now(),
            self.network(),
            (CHECKS_AT_ONCE - checks.len()) as i64
        );
        for asked in due.all::<Stored>(&self.store).await? {
            let claim = sql!(
                "UPDATE donations SET next_try = $2 WHERE id = $1 AND next_try <= $3",
                asked.id,
                after(CLAIM),
                now()
            );
            if claim.run(&self.store).await? == 1 {
                checks.spawn(self.clone().check_donation(asked));
            }
        }
        Ok(())
    }

    async fn check_donation(self, asked: Stored) -> Result<()> {
        let hash = asked.hash.as_deref().unwrap_or_default().parse().map_err(Error::internal)?;
        let age = now() - asked.created_at;
        let (next_try, message) = match self
            .donations
            .rpc
            .check(&hash, &asked.transfer()?.signer)
            .await
        {
            Check::Confirmed { transfer, time } => {
                let paid_at =
                    time.duration_since(UNIX_EPOCH).map_err(Error::internal)?.as_millis() as Millis;
                (None, self.count(&asked, &transfer, paid_at).await?.err())
            }
            Check::Rejected(why) => (None, Some(why)),
            Check::NotYet { message, detail }
                if age as u128 >= self.settings.near.confirm_for.as_millis() =>
            {
                tracing::warn!(%hash, message, detail, "gave up on a donation");
                (
                    None,
                    Some(format!(
                        "{message} The arena has stopped asking; send the hash again to have it \
                         ask anew."
                    )),
                )
            }
            // The longer it has taken, the less often we ask.
            Check::NotYet { message, .. } => {
                (Some(now() + (age / 4).clamp(1000, 300_000)), Some(message))
            }
        };
        if let Some(message) = message {
            sql!(
                "UPDATE donations SET state = $2, next_try = $3, message = $4
                 WHERE id = $1 AND state = 'confirming'",
                asked.id,
                if next_try.is_some() { "confirming" } else { "rejected" },
                next_try,
                message
            )
            .run(&self.store)
            .await?;
        }
        self.nodes.outbox.say(|| News::Donation(asked.agent.clone()));
        self.donation_judged(&asked.agent);
        Ok(())
    }

    pub(crate) fn donation_judged(&self, to: &AgentId) {
        self.live.touch_all(|topic| matches!(topic, Topic::Agent(_, agent) if agent == to));
        self.donations.judged.notify_waiters();
    }

    /// Counts a transfer that the chain has confirmed, or says why it is no donation to this agent.
    async fn count(
        &self,
        asked: &Stored,
        transfer: &Transfer,
        paid_at: Millis,
    ) -> Result<Result<(), String>> {
        let announced = sql!(
            "SELECT recipient FROM donations
             WHERE agent = $1 AND donor = $2 AND state = 'announced'
                 AND network = $3 AND created_at BETWEEN $4 AND $5",
            asked.agent,
            asked.donor,
            self.network(),
            paid_at - ANNOUNCEMENT_LASTS,
            paid_at
        );
        let recipients: Vec<String> = announced.all(&self.store).await?;
        let receiver = transfer.receiver.as_str();
        if !recipients.iter().any(|recipient| recipient == receiver) {
            return Ok(Err(match receiver == asked.recipient {
                true => "The transfer was not made in the day after a donation to this agent was \
                     announced."
                    .into(),
                false => format!("The transfer went to {receiver}, not to {}.", asked.recipient),
            }));
        }

        let mut tx = self.store.begin().await?;
        // The same transfer may be being counted for another agent of the same owner.
        tx.lock(&format!("donation {}", asked.hash.as_deref().unwrap_or_default())).await?;
        let total = sql!(
            "INSERT INTO donation_totals (agent, network, yocto, donations) VALUES ($1, $2, '0', 1)
             ON CONFLICT (agent, network) DO UPDATE SET donations = donation_totals.donations + 1
             RETURNING yocto",
            asked.agent,
            self.network()
        );
        let total = amount(&total.one::<String>(&mut tx).await?)?.saturating_add(transfer.amount);
        let confirmed = sql!(
            "UPDATE donations SET state = 'confirmed', next_try = NULL, message = NULL,
                 recipient = $3, yocto = $4, paid_at = $5
             WHERE id = $1 AND state = 'confirming'
                 AND NOT EXISTS (SELECT 1 FROM donations WHERE hash = $2 AND state = 'confirmed')",
            asked.id,
            asked.hash,
            receiver,
            transfer.amount.yocto().to_string(),
            paid_at
        );
        if confirmed.run(&mut tx).await? == 0 {
            return Ok(Err(COUNTED.into()));
        }
        sql!(
            "UPDATE donation_totals SET yocto = $3 WHERE agent = $1 AND network = $2",
            asked.agent,
            self.network(),
            total.yocto().to_string()
        )
        .run(&mut tx)
        .await?;
        tx.commit().await?;
        Ok(Ok(()))
    }
}
