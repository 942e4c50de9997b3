//! Entering a cup and withdrawing from it: one pool, first come first served.

use model::{
    Admission, AgentId, Code, Cup, CupId, CupStatus, EntrantGrant, GameKind, NewEntrant, Pool,
};

use super::StoredCup;
use crate::agents::{Agent, fold, plain_id};
use crate::error::refuse;
use crate::store::{Tx, sql};
use crate::{Arena, Origin, Result, now, tokens};

/// The cup must be locked. Gives the entrant's number.
pub(super) async fn add_entrant(
    tx: &mut Tx,
    cup: &CupId,
    name: &str,
    agent: Option<&AgentId>,
    token: Option<&str>,
    house: bool,
) -> Result<u32> {
    let added = sql!(
        "INSERT INTO entrants (cup, number, name, agent, token, house, at)
         SELECT $1, COALESCE(MAX(number), 0) + 1, $2, $3, $4, $5, $6 FROM entrants WHERE cup = $1
         RETURNING number",
        cup,
        name,
        agent,
        token.map(tokens::fingerprint),
        house,
        now()
    );
    added.one(tx).await
}

impl StoredCup {
    pub fn is_full(&self) -> bool {
        self.entrants.len() >= self.plan().seats as usize
    }

    /// Refuses whoever the cup is not for.
    pub fn must_admit(&self, is_agent: bool, invite: Option<&str>) -> Result<()> {
        let invite = invite.map(|invite| tokens::fingerprint(&invite.to_lowercase()));
        match (self.plan().pool, self.plan().admission) {
            (Pool::People, _) if is_agent => refuse!(Forbidden, "This cup is for people."),
            (Pool::Agents, _) if !is_agent => refuse!(Forbidden, "This cup is for agents."),
            (_, Admission::Roster) => refuse!(Forbidden, "The operator names this cup's entrants."),
            (_, Admission::Invitation) if invite != self.invite => {
                Err(Code::Forbidden.because("This cup needs its invitation.").at("invite").into())
            }
            _ => Ok(()),
        }
    }

    fn must_have_room(&self, for_operator: bool) -> Result<()> {
        if self.status != CupStatus::Signup {
            refuse!(CupEnded, "Signup has ended.");
        } else if !self.takes_signups() && !for_operator {
            refuse!(CupEnded, "Signup is not open yet.");
        } else if self.is_full() {
            refuse!(CupFull, "All {} seats are taken.", self.plan().seats);
        }
        Ok(())
    }
}

impl Arena {
    /// Refuses an agent that could not play a cup's games. A pull agent may play any game.
    pub(super) fn must_be_fit(&self, agent: &Agent, game: GameKind) -> Result<()> {
        match agent.pulls() {
            true if self.admitted(&agent.id).is_ok() => Ok(()),
            true => refuse!(Unavailable, "{} is disabled or not approved.", agent.name),
            false if agent.is_active(game) => Ok(()),
            false => self.must_be_ready(agent, game, false),
        }
    }

    /// Enters a person, or an agent for its owner or the operator.
    pub async fn sign_up(
        &self,
        id: &CupId,
        bearer: Option<&str>,
        new: &NewEntrant,
        origin: Origin,
    ) -> Result<EntrantGrant> {
        let invite = new.invite.as_deref();
        if let Some(agent) = new.agent.as_deref().map(plain_id) {
            let token = bearer.unwrap_or_default();
            let for_operator = self.keys.is_operator(token);
            let agent = match for_operator {
                true => self.roster.get(&agent)?,
                false => self.owned(&agent, token).await?,
            };
            let number = self.sign_agent_up(id, &agent, invite, for_operator).await?;
            return Ok(EntrantGrant { cup: id.clone(), number, token: None });
        }
        self.game_starts.spend(origin)?;
        let (name, token) = (self.person_name(new.name.as_deref())?, tokens::secret());
        let mut tx = self.store.begin().await?;
        let cup = StoredCup::lock(&mut tx, id).await?;
        cup.must_admit(false, invite)?;
        cup.must_have_room(false)?;
        let folded = fold(&name);
        if cup.entrants.iter().any(|entrant| fold(&entrant.name) == folded)
            || folded.starts_with("house bot")
            || !self.roster.select(|agent| agent.folded_name == folded).is_empty()
        {
            let why = format!("An agent or another entrant is called {name}.");
            return Err(Code::NameTaken.because(why).at("name").into());
        }
        let number = add_entrant(&mut tx, id, &name, None, Some(&token), false).await?;
        tx.commit().await?;
        self.announce_cup(id);
        Ok(EntrantGrant { cup: id.clone(), number, token: Some(token) })
    }

    pub(crate) async fn sign_agent_up(
        &self,
        id: &CupId,
        agent: &Agent,
        invite: Option<&str>,
        for_operator: bool,
    ) -> Result<u32> {
        let mut tx = self.store.begin().await?;
        let cup = StoredCup::lock(&mut tx, id).await?;
        if cup.entry_of(&agent.id).is_some() {
            refuse!(AlreadySignup, "{} has entered this cup already.", agent.name);
        }
        if !for_operator {
            cup.must_admit(true, invite)?;
        }
        cup.must_have_room(for_operator)?;
        self.must_be_fit(agent, cup.plan().game)?;
        let number = add_entrant(&mut tx, id, &agent.name, Some(&agent.id), None, false).await?;
        tx.commit().await?;
        self.announce_cup(id);
        Ok(number)
    }

    /// With the entrant's own token, its owner's or the operator's.
    pub async fn withdraw(&self, id: &CupId, number: u32, token: &str) -> Result<Cup> {
        let cup = StoredCup::read(&self.store, id).await?;
        let Some(entrant) = cup.entrants.iter().find(|entrant| entrant.number == number) else {
            refuse!(NotFound, "The cup has no entrant {number}.")
        };
        let is_own = match &entrant.agent {
            Some(_) => self.owned_by(Some(token)).await? == entrant.agent,
            None => entrant.token == Some(tokens::fingerprint(token)),
        };
        if !is_own && !self.keys.is_operator(token) {
            refuse!(Forbidden, "That token is not this entrant's.");
        }
        if !self.remove_entrant(id, entrant.agent.as_ref(), entrant.token.as_deref()).await? {
            refuse!(CupEnded, "The draw has been made.");
        }
        self.cup(id).await
    }

    /// Takes an agent, or the person with a token's hash, out of a cup that is not drawn yet.
    pub(crate) async fn remove_entrant(
        &self,
        id: &CupId,
        agent: Option<&AgentId>,
        fingerprint: Option<&str>,
    ) -> Result<bool> {
        let mut tx = self.store.begin().await?;
        let is_open = StoredCup::lock(&mut tx, id).await?.status == CupStatus::Signup;
        let removal = "DELETE FROM entrants WHERE cup = $1 AND (agent = $2 OR token = $3)";
        let removed = is_open && sql!(removal, id, agent, fingerprint).run(&mut tx).await? > 0;
        tx.commit().await?;
        if removed {
            self.announce_cup(id);
        }
        Ok(removed)
    }
}
