//! What the holder of the operator's token can do to any agent.

use model::{AgentId, Measure, Ruled};

use super::login::{fresh_pin, set_pin};
use crate::agents::{Recipe, Role};
use crate::error::refuse;
use crate::store::{Json, Tx, sql};
use crate::{Arena, Result, tokens};

impl Arena {
    pub fn must_be_operator(&self, token: &str) -> Result<()> {
        if !self.keys.is_operator(token) {
            refuse!(
                Unauthorized,
                "That is not the operator's token. It is in the file {} in the data folder.",
                crate::OPERATOR_TOKEN_FILE
            );
        }
        Ok(())
    }

    pub async fn rule(&self, token: &str, id: &AgentId, measure: Measure) -> Result<Ruled> {
        self.must_be_operator(token)?;
        let id = &crate::agents::plain_id(id);
        let agent = self.roster.get(id)?;
        let role = match measure {
            Measure::GrantAdmin => Some(Role::Admin),
            Measure::Approve if agent.is_admin() => Some(Role::Admin),
            Measure::RevokeAdmin if !agent.is_admin() => agent.role.or(Some(Role::Agent)),
            Measure::Approve | Measure::RevokeAdmin => Some(Role::Agent),
            _ => None,
        };
        if role.is_some() && !agent.pulls() {
            refuse!(Conflict, "Only a pull agent is approved or given a role.");
        }
        if agent.built_in && matches!(measure, Measure::Delete | Measure::ResetPin) {
            refuse!(Conflict, "A built-in agent can only be disabled and enabled.");
        }
        let pin = (measure == Measure::ResetPin).then(fresh_pin);
        let hash = match &pin {
            Some(pin) => Some(self.guards.hash(pin.clone()).await?),
            None => None,
        };

        let mut tx = self.store.begin().await?;
        if role.is_some() {
            sql!("UPDATE agents SET role = $2 WHERE id = $1", id, role).run(&mut tx).await?;
        } else if measure != Measure::ResetPin {
            sql!("UPDATE agents SET barred = $2 WHERE id = $1", id, measure != Measure::Enable)
                .run(&mut tx)
                .await?;
        }
        if matches!(measure, Measure::Delete | Measure::ResetPin) {
            set_pin(&mut tx, id, hash.as_deref(), "").await?;
        }
        if measure == Measure::Enable {
            crate::ladder::place_again(&mut tx, id).await?;
        }
        if measure == Measure::Delete {
            erase(&mut tx, id).await?;
        }
        tx.commit().await?;
        self.agent_changed(id).await?;
        let done = match measure {
            Measure::Disable => "is disabled",
            Measure::Enable if agent.disabled => "may play again once its owner enables it",
            Measure::Enable => "is enabled",
            Measure::Delete => "is deleted",
            Measure::ResetPin => "has a new PIN",
            Measure::Approve => "is approved",
            Measure::GrantAdmin => "has the role admin",
            Measure::RevokeAdmin => "is no admin",
        };
        Ok(Ruled { message: format!("{} {done}.", agent.name), pin })
    }
}

/// Removes all that the owner wrote. The games stay, since they are its opponents' too.
async fn erase(tx: &mut Tx, id: &AgentId) -> Result<()> {
    sql!(
        "UPDATE agents SET name = 'Deleted agent', name_key = $2, description = '',
             near_account = NULL, pull_key = NULL, is_public = FALSE WHERE id = $1",
        id,
        tokens::secret()
    )
    .run(&mut *tx)
    .await?;
    sql!(
        "UPDATE versions SET recipe = $2, keyed = FALSE, source = NULL, compiler_errors = NULL
         WHERE agent = $1",
        id,
        Json(Recipe::Deleted)
    )
    .run(&mut *tx)
    .await?;
    for erasure in [
        "DELETE FROM logs WHERE agent = $1",
        "UPDATE entrants SET name = 'Deleted agent' WHERE agent = $1",
        "UPDATE cups SET champion = 'Deleted agent' WHERE champion_agent = $1",
        "DELETE FROM lines WHERE (room, COALESCE(side, kind)) IN (
             SELECT live_id, said FROM rooms JOIN games ON id = game_id
             JOIN (SELECT 'first' AS said UNION SELECT 'second' UNION SELECT 'system') AS sides
                 ON first_agent = $1 AND said <> 'second' OR second_agent = $1 AND said <> 'first')",
        "UPDATE games SET first_name = CASE WHEN first_agent = $1 THEN NULL ELSE first_name END,
             second_name = CASE WHEN second_agent = $1 THEN NULL ELSE second_name END
         WHERE id IN (SELECT game_id FROM rooms) AND $1 IN (first_agent, second_agent)",
    ] {
        sql!(erasure, id).run_long(tx).await?;
    }
    Ok(())
}
