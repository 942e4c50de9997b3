//! Agents that call the arena instead of being called: their names, keys and presence.

use std::collections::HashMap;
use std::sync::{Arc, RwLock};

use model::{AgentId, Code, Credentials, Millis, Problem, Topic};
use unicode_normalization::UnicodeNormalization;

use super::{Agent, fold};
use crate::error::refuse;
use crate::store::{Tx, record, sql};
use crate::{Arena, Result, now, tokens};

const NAME_WIDTH: usize = 8;
const ID_PREFIX: &str = "ag_";

/// What a pull agent's key may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Role {
    /// Nothing, until the operator approves.
    Applicant,
    Agent,
    Admin,
}

/// Until when each pull agent counts as online.
#[derive(Default)]
pub(crate) struct Presence(RwLock<HashMap<AgentId, Millis>>);

record! {
    struct Online { id: AgentId, online_until: Millis }
}

/// An agent's id as the Duel API writes it.
pub(crate) fn duel_id(id: &AgentId) -> String {
    format!("{ID_PREFIX}{id}")
}

/// Reads an id of either form.
pub(crate) fn plain_id(typed: &str) -> AgentId {
    typed.trim().trim_start_matches(ID_PREFIX).into()
}

fn width(letter: char) -> Option<usize> {
    match letter {
        'a'..='z' | 'A'..='Z' => Some(1),
        '\u{3400}'..='\u{4dbf}' | '\u{4e00}'..='\u{9fff}' | '\u{20000}'..='\u{323af}' => Some(2),
        _ => None,
    }
}

/// Gives a pull agent a new key, which voids its old one.
pub(crate) async fn issue_key(tx: &mut Tx, id: &AgentId) -> Result<Credentials> {
    let key = tokens::secret();
    sql!("UPDATE agents SET pull_key = $2 WHERE id = $1", id, tokens::fingerprint(&key))
        .run(tx)
        .await?;
    Ok(Credentials { agent_id: duel_id(id), key })
}

impl Arena {
    /// The operator's blocked words that a text holds.
    pub(crate) fn blocked_words(&self, text: &str) -> Vec<&str> {
        let (text, words) = (fold(text), self.settings.blocked_words.iter());
        let is_in_text = |word: &&String| !word.trim().is_empty() && text.contains(&fold(word));
        words.filter(is_in_text).map(String::as_str).collect()
    }

    pub(crate) fn must_be_decent(&self, name: &str) -> Result<(), Problem> {
        match self.blocked_words(name).is_empty() {
            true => Ok(()),
            false => Err(Code::SensitiveName
                .because("The name holds a word that this arena does not allow.")
                .at("name")),
        }
    }

    /// `agent` is the one that is being edited.
    pub(crate) fn pull_name(&self, name: &str, agent: Option<&Agent>) -> Result<String, Problem> {
        let refused = |why: &str| Err(Code::InvalidName.because(why).at("name"));
        // A Chinese keyboard types letters at full width.
        let name: String = name.nfkc().collect();
        match (agent, name.chars().map(width).sum::<Option<usize>>()) {
            (Some(agent), _) if agent.name == name => Ok(name),
            (Some(_), _) => refused("A pull agent's name cannot change."),
            (None, Some(1..=NAME_WIDTH)) => self.must_be_decent(&name).map(|()| name),
            (None, _) => refused(
                "A pull agent's name has up to 8 letters from A to Z, or up to 4 Chinese \
                 characters, which count as two letters each.",
            ),
        }
    }

    /// Replaces a pull agent's key, for its owner.
    pub async fn rotate_key(&self, id: &AgentId, token: &str) -> Result<Credentials> {
        if !self.owned(id, token).await?.pulls() {
            refuse!(Conflict, "Only a pull agent has a key.");
        }
        let mut tx = self.store.begin().await?;
        let credentials = issue_key(&mut tx, id).await?;
        // Whoever had the old key must not keep the seats that it opened.
        for voiding in [
            "UPDATE rooms SET first_key = NULL WHERE closed_reason IS NULL
                 AND (SELECT first_agent FROM games WHERE id = game_id) = $1",
            "UPDATE rooms SET second_key = NULL WHERE closed_reason IS NULL
                 AND (SELECT second_agent FROM games WHERE id = game_id) = $1",
        ] {
            sql!(voiding, id).run(&mut tx).await?;
        }
        tx.commit().await?;
        Ok(credentials)
    }

    /// The pull agent with these credentials.
    pub(crate) async fn caller(&self, id: &str, key: &str) -> Result<Arc<Agent>> {
        let id = plain_id(id);
        let known = sql!(
            "SELECT id FROM agents WHERE id = $1 AND pull_key = $2",
            id,
            tokens::fingerprint(key)
        );
        if known.first::<AgentId>(&self.store).await?.is_none() {
            refuse!(Unauthorized, "Send the agent_id and the key that registering gave you.");
        }
        if self.roster.ever(&id).is_err() {
            // Another node has entered it this moment.
            self.load_roster(Some(&id)).await?;
        }
        self.admitted(&id)
    }

    /// Refuses a pull agent whose keys are not to work.
    pub(crate) fn admitted(&self, id: &AgentId) -> Result<Arc<Agent>> {
        let agent = self.roster.ever(id)?;
        if agent.disabled || agent.barred {
            refuse!(Unauthorized, "This agent is disabled.");
        }
        if agent.role == Some(Role::Applicant) {
            refuse!(Unauthorized, "The key works once the arena's operator has approved it.");
        }
        Ok(agent)
    }

    pub(crate) fn is_online(&self, agent: &AgentId) -> bool {
        self.presence.0.read().unwrap().get(agent).is_some_and(|&until| until > now())
    }

    /// Notes a call that may last until `until`. Most calls need no write.
    pub(crate) async fn note_presence(&self, agent: &Agent, until: Millis) -> Result<()> {
        let until = until + self.settings.room_grace.as_millis() as Millis;
        if self.presence.0.read().unwrap().get(&agent.id).is_some_and(|&known| known >= until) {
            return Ok(());
        }
        let (until, was_online) = (until + self.presence_slack(), self.is_online(&agent.id));
        sql!(
            "UPDATE agents SET online_until = $2 WHERE id = $1 AND COALESCE(online_until, 0) < $2",
            agent.id,
            until
        )
        .run(&self.store)
        .await?;
        self.presence.0.write().unwrap().insert(agent.id.clone(), until);
        if !was_online {
            self.presence_changed(&agent.id);
        }
        Ok(())
    }

    /// Presence is stored this far ahead, so that it is written only this often.
    pub(crate) fn presence_slack(&self) -> Millis {
        self.settings.room_grace.as_millis() as Millis / 6
    }

    /// Learns who has called other nodes, and who has gone.
    pub(crate) async fn refresh_presence(&self) -> Result<()> {
        let online = sql!("SELECT id, online_until FROM agents WHERE online_until > $1", now());
        let online: Vec<Online> = online.all(&self.store).await?;
        let mut changed = Vec::new();
        {
            let mut known = self.presence.0.write().unwrap();
            for Online { id, online_until } in online {
                let until = known.entry(id).or_insert_with_key(|id| {
                    changed.push(id.clone());
                    online_until
                });
                *until = online_until.max(*until);
            }
            changed.extend(known.extract_if(|_, until| *until <= now()).map(|gone| gone.0));
        }
        changed.iter().for_each(|id| self.presence_changed(id));
        Ok(())
    }

    fn presence_changed(&self, id: &AgentId) {
        for game in self.roster.ever(id).map(|agent| agent.games()).unwrap_or_default() {
            self.live.touch(&Topic::Agent(game, id.clone()));
            if self.ladders.get(game).standing(id).is_some() {
                self.ladders.refit_soon(game);
            }
        }
    }
}
