//! A node's coming and going, and what it must have in common with the others.

use std::collections::BTreeMap;

use model::Millis;
use serde::{Deserialize, Serialize};

use super::{News, clock};
use crate::keys::{KEY_FILE, Sealed};
use crate::store::{Json, Postgres, record, sql};
use crate::{Arena, OPERATOR_TOKEN_FILE, Result, Role, Settings, StartError, now};

#[derive(Serialize, Deserialize)]
struct Terms {
    proof: Sealed,
    /// By flag.
    settings: BTreeMap<String, String>,
}

record! {
    struct Member { serves: bool, terms: Json<Terms>, in_reach_since: Millis }
}

/// The settings by which a game could go differently on one node than on another.
fn common(settings: &Settings) -> BTreeMap<String, String> {
    fn list(items: &[impl ToString]) -> String {
        let mut items: Vec<_> = items.iter().map(ToString::to_string).collect();
        items.sort();
        items.join(",")
    }
    [
        ("allow-agent-host", list(&settings.allowed_hosts)),
        ("model-slots", settings.model_slots.to_string()),
        ("calls-a-day", settings.calls_a_day.to_string()),
        ("move-time-ms", settings.program_limits.time_ms.to_string()),
        ("memory-mb", settings.program_limits.memory_mb.to_string()),
        ("recount-after", settings.recount_after.as_secs().to_string()),
        ("abandon-after", settings.patience.as_secs().to_string()),
        ("replay-after", settings.replay_after.as_secs().to_string()),
        ("room-patience", settings.room_patience.as_secs().to_string()),
        ("room-grace", settings.room_grace.as_secs().to_string()),
        ("log-mb", (settings.log_bytes >> 20).to_string()),
    ]
    .map(|(flag, value)| (flag.to_owned(), value))
    .into()
}

impl Terms {
    fn difference(&self, other: &Terms) -> Option<String> {
        self.settings.iter().find_map(|(flag, here)| {
            let there = other.settings.get(flag).filter(|&there| there != here)?;
            Some(format!("--{flag} is \"{here}\" here, but \"{there}\" on a running server"))
        })
    }
}

impl Arena {
    pub(super) async fn join(&self, postgres: &Postgres) -> Result<(), StartError> {
        let time = || sql!("SELECT CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)");
        // The first of these also has to connect.
        for _ in 0..2 {
            let asked = clock::local();
            clock::set(asked, time().one(postgres.errand()).await?);
        }

        let terms = Terms { proof: self.keys.proof(), settings: common(&self.settings) };
        let mut tx = self.store.begin().await?;
        tx.lock("joining").await?;
        let members = sql!("SELECT * FROM nodes WHERE seen_at + lease_ms > $1", now());
        let members: Vec<Member> = members.all(&mut tx).await?;
        self.must_agree(&terms, &members)?;
        // A server that joins others ends no outage.
        let in_reach_since = match members.iter().any(|member| member.serves) {
            true => members.iter().map(|member| member.in_reach_since).max(),
            false => None,
        };
        sql!(
            "INSERT INTO nodes (name, serves, seen_at, lease_ms, in_reach_since, abilities, terms)
             VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING",
            self.queue.node,
            self.settings.role == Role::Server,
            now(),
            self.settings.lease.as_millis() as i64,
            in_reach_since.unwrap_or_else(now),
            Json(self.abilities()),
            Json(terms)
        )
        .run(&mut tx)
        .await?;
        tx.commit().await?;
        tracing::info!(node = self.queue.node, others = members.len(), "joined the arena");
        self.nodes.outbox.say(|| News::Nodes);
        Ok(())
    }

    fn must_agree(&self, terms: &Terms, members: &[Member]) -> Result<(), StartError> {
        let (serves, data) = (self.settings.role == Role::Server, &self.settings.data);
        for member in members {
            match self.keys.shares_token(&member.terms.0.proof) {
                Err(_) => return Err(StartError::NotShared(data.join(KEY_FILE))),
                Ok(false) if serves && member.serves => {
                    return Err(StartError::NotShared(data.join(OPERATOR_TOKEN_FILE)));
                }
                Ok(_) => {}
            }
        }
        let servers = members.iter().filter(|member| member.serves);
        let differences: Option<Vec<String>> =
            servers.map(|server| terms.difference(&server.terms.0)).collect();
        match differences.and_then(|differences| differences.into_iter().next()) {
            // Or no setting could be changed by restarting the servers one by one.
            Some(difference) if serves => tracing::warn!("{difference}"),
            Some(difference) => return Err(StartError::OtherSettings(difference)),
            None => {}
        }
        Ok(())
    }

    /// Unlike a node that goes silent, one that leaves is no outage.
    pub(crate) async fn leave(&self) -> Result<()> {
        let Some(postgres) = self.store.shared() else { return Ok(()) };
        sql!("DELETE FROM nodes WHERE name = $1", self.queue.node).run(postgres.errand()).await?;
        self.nodes.outbox.say(|| News::Nodes);
        self.tell(postgres).await
    }
}
