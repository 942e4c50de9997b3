//! PINs, and the tokens that they are exchanged for.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use governor::Quota;
use model::{AgentId, Code, Login, Problem};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::fields;
use crate::agents::Agent;
use crate::error::refuse;
use crate::limits::{Ledger, Limit, Places};
use crate::store::{Tx, sql};
use crate::{Arena, Error, Origin, Result, Settings, now, tokens};

/// An agent's older logins are forgotten.
const LOGINS: i64 = 50;
/// How long a caller waits for a guess or a hash before being turned away.
const PATIENCE: Duration = Duration::from_secs(10);

/// The bounds on what authors, and those who pose as them, can ask for.
pub(crate) struct Guards {
    pub new_agents: Limit,
    pub edits: Limit,
    pub trials: Limit,
    pub running_trials: Places,
    /// Versions are kept for good, so their kilobytes are rationed.
    pub saved_kb: Limit,
    logins: Limit,
    /// By address as well as by agent, and a wait rather than a ban: whatever a stranger does, the
    /// owner's next try is heard.
    guesses: Limit,
    /// A hash takes 19 MB and a core.
    hashes: Arc<Semaphore>,
}

impl Guards {
    pub fn new(settings: &Settings, ledger: &Ledger) -> Guards {
        let times = |factor| {
            settings
                .agents_an_hour
                .saturating_mul(NonZeroU32::new(factor).expect("a factor is not zero"))
        };
        let guesses = Quota::per_minute(const { NonZeroU32::new(30).unwrap() })
            .allow_burst(const { NonZeroU32::new(5).unwrap() });
        Guards {
            new_agents: ledger
                .limit(Quota::per_hour(times(1)), "Your address has entered too many agents."),
            edits: ledger
                .limit(Quota::per_hour(times(10)), "Your address has saved too many changes."),
            trials: ledger
                .limit(Quota::per_hour(times(10)), "Your address has run too many tests."),
            running_trials: Places::new("tests are running", 1024, 64),
            saved_kb: ledger
                .limit(Quota::per_hour(times(512)), "Your address has saved too much text."),
            logins: ledger.limit(
                Quota::per_minute(const { NonZeroU32::new(120).unwrap() }),
                "Your address has tried too many PINs.",
            ),
            guesses: ledger
                .limit(guesses, "Too many PINs are being tried for this agent from your address."),
            hashes: Arc::new(Semaphore::new(2)),
        }
    }

    async fn hashing<T: Send + 'static>(
        &self,
        work: impl FnOnce(Argon2) -> T + Send + 'static,
    ) -> Result<T> {
        let Ok(Ok(permit)) = timeout(PATIENCE, self.hashes.clone().acquire_owned()).await else {
            refuse!(Busy, "Many PINs are being checked. Try again in a moment.");
        };
        tokio::task::spawn_blocking(move || (work(Argon2::default()), permit).0)
            .await
            .map_err(Error::internal)
    }

    pub async fn hash(&self, pin: String) -> Result<String> {
        let hash = self
            .hashing(move |argon| argon.hash_password(pin.as_bytes()).map(|hash| hash.to_string()));
        hash.await?.map_err(Error::internal)
    }
}

/// 80 random bits, in groups that are easy to copy out.
pub(super) fn fresh_pin() -> String {
    [(); 4].map(|()| tokens::random_id()[..4].to_owned()).join("-")
}

/// Stores a new login and gives its token.
pub(super) async fn add_login(tx: &mut Tx, agent: &AgentId) -> Result<String> {
    let token = tokens::secret();
    sql!(
        "INSERT INTO logins (token, agent, created_at) VALUES ($1, $2, $3)",
        tokens::fingerprint(&token),
        agent,
        now()
    )
    .run(&mut *tx)
    .await?;
    sql!(
        "DELETE FROM logins WHERE agent = $1 AND token NOT IN
             (SELECT token FROM logins WHERE agent = $1 ORDER BY created_at DESC LIMIT $2)",
        agent,
        LOGINS
    )
    .run(tx)
    .await?;
    Ok(token)
}

/// Sets a PIN, and ends every login but the one of `kept`.
pub(super) async fn set_pin(
    tx: &mut Tx,
    agent: &AgentId,
    hash: Option<&str>,
    kept: &str,
) -> Result<()> {
    sql!("UPDATE agents SET pin = $2 WHERE id = $1", agent, hash).run(&mut *tx).await?;
    sql!("DELETE FROM logins WHERE agent = $1 AND token <> $2", agent, tokens::fingerprint(kept))
        .run(tx)
        .await
        .map(drop)
}

impl Arena {
    pub async fn log_in(&self, id: &AgentId, pin: &str, origin: Origin) -> Result<Login> {
        let agent = self.roster.get(id)?;
        self.guards.logins.spend(origin)?;
        self.guards.guesses.wait_to_spend(format!("{id} {origin}"), PATIENCE).await?;
        let Some(stored) = sql!("SELECT pin FROM agents WHERE id = $1", id)
            .one::<Option<String>>(&self.store)
            .await?
        else {
            refuse!(Forbidden, "A built-in agent has no PIN.");
        };
        let (hash, pin) =
            (PasswordHash::new(&stored).map_err(Error::internal)?, fields::plain_pin(pin));
        let right = self
            .guards
            .hashing(move |argon| argon.verify_password(pin.as_bytes(), &hash).is_ok())
            .await?;

        let mut tx = self.store.begin().await?;
        // The PIN may have been changed while it was being checked.
        if !right
            || sql!("UPDATE agents SET pin = pin WHERE id = $1 AND pin = $2", id, stored)
                .run(&mut tx)
                .await?
                == 0
        {
            return Err(Problem {
                field: Some("pin".into()),
                ..Code::Forbidden.because("That is not this agent's PIN.")
            }
            .into());
        }
        let token = add_login(&mut tx, id).await?;
        tx.commit().await?;
        Ok(Login { id: id.clone(), name: agent.name.clone(), token, pin: None, credentials: None })
    }

    pub async fn log_out(&self, id: &AgentId, token: &str) -> Result<()> {
        sql!("DELETE FROM logins WHERE agent = $1 AND token = $2", id, tokens::fingerprint(token))
            .run(&self.store)
            .await
            .map(drop)
    }

    /// The agent whose owner holds this token.
    pub(crate) async fn owned_by(&self, token: Option<&str>) -> Result<Option<AgentId>> {
        let Some(token) = token else { return Ok(None) };
        sql!("SELECT agent FROM logins WHERE token = $1", tokens::fingerprint(token))
            .first(&self.store)
            .await
    }

    pub(crate) async fn owned(&self, id: &AgentId, token: &str) -> Result<Arc<Agent>> {
        let agent = self.roster.get(id)?;
        if self.owned_by(Some(token)).await?.as_ref() != Some(id) {
            refuse!(Unauthorized, "That token is not of this agent's owner. Log in with the PIN.");
        }
        Ok(agent)
    }
}
