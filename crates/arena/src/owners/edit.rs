//! Entering an agent and changing it.

use std::num::NonZeroU32;

use model::{
    AgentId, AgentKind, AgentStatus, Code, Draft, GameKind, Login, Millis, Setup, Version,
};
use referee::Address;

use super::login::{add_login, fresh_pin, set_pin};
use super::{fields, recipes};
use crate::agents::{Agent, Recipe, Role, fold, issue_key};
use crate::error::{at, refuse};
use crate::store::{Json, Tx, record, sql};
use crate::{Arena, Error, Origin, Result, now, tokens};

/// An agent's budget unless its owner sets another. A webhook has none.
pub(super) const CALLS_A_DAY: u32 = 4000;
const LISTED_VERSIONS: i64 = 100;

/// A draft that has been checked, and completed from the agent as it was.
struct Edit {
    name: String,
    description: String,
    games: Vec<GameKind>,
    near_account: Option<String>,
    public: bool,
    disabled: bool,
    games_at_once: u32,
    calls_a_day: Option<u32>,
    /// Set if it differs from the newest version's.
    recipe: Option<Recipe>,
}

impl Edit {
    fn kilobytes(&self) -> NonZeroU32 {
        let text = self.recipe.as_ref().and_then(|recipe| {
            recipe.program().map(|program| program.1).or(recipe.chat().map(|chat| &*chat.prompt))
        });
        NonZeroU32::MIN.saturating_add((text.map_or(0, str::len) / 1024) as u32)
    }
}

record! {
    struct VersionRow { version: u32, created_at: Millis }
}

fn name_taken(name: &str) -> Error {
    Code::NameTaken.because(format!("Another agent is called {name}.")).at("name").into()
}

impl Arena {
    /// Enters a pending agent, and logs its owner in.
    pub async fn enter(&self, draft: &Draft, origin: Origin) -> Result<Login> {
        let made_up = draft.pin.is_none().then(fresh_pin);
        let pin = fields::pin(draft.pin.as_ref().or(made_up.as_ref()).map_or("", |pin| pin))?;
        self.guards.edits.spend(origin)?;
        let edit = self.read_edit(draft, None).await?;
        self.guards.new_agents.spend(origin)?;
        self.guards.saved_kb.spend_many(origin, edit.kilobytes())?;
        let (id, hash) = (AgentId(tokens::random_id()), self.guards.hash(pin).await?);
        let role = if self.settings.approve_agents { Role::Applicant } else { Role::Agent };
        let role = (edit.recipe == Some(Recipe::Pull)).then_some(role);

        let mut tx = self.store.begin().await?;
        sql!(
            "INSERT INTO agents (id, name, name_key, description, built_in, version, newest,
                 games_at_once, created_at, pin, role)
             VALUES ($1, '', $2, '', FALSE, 0, 0, 1, $3, $4, $5)",
            id,
            tokens::secret(),
            now(),
            hash,
            role
        )
        .run(&mut tx)
        .await?;
        store_edit(&mut tx, &id, &edit).await?;
        let token = add_login(&mut tx, &id).await?;
        let credentials = if role.is_some() { Some(issue_key(&mut tx, &id).await?) } else { None };
        tx.commit().await?;
        self.agent_changed(&id).await?;
        Ok(Login { id, name: edit.name, token, pin: made_up, credentials })
    }

    /// A change to how the agent plays makes a new version.
    pub async fn edit(
        &self,
        id: &AgentId,
        token: &str,
        draft: &Draft,
        origin: Origin,
    ) -> Result<Setup> {
        let agent = self.owned(id, token).await?;
        if agent.barred && draft.disabled == Some(false) {
            refuse!(
                Forbidden,
                "The operator disabled this agent, and only the operator can enable it."
            );
        }
        // Whatever else goes on at an address, an owner can always stop their agent.
        if agent.disabled || *draft != (Draft { disabled: Some(true), ..Draft::default() }) {
            self.guards.edits.spend(origin)?;
        }
        let edit = self.read_edit(draft, Some(&agent)).await?;
        if edit.recipe.is_some() {
            self.guards.saved_kb.spend_many(origin, edit.kilobytes())?;
        }
        let hash = match &draft.pin {
            Some(pin) => Some(self.guards.hash(fields::pin(pin)?).await?),
            None => None,
        };

        let mut tx = self.store.begin().await?;
        let unchanged = sql!(
            "UPDATE agents SET edits = edits + 1 WHERE id = $1 AND edits = $2 AND pin IS NOT NULL",
            id,
            agent.edits
        );
        if unchanged.run(&mut tx).await? == 0 {
            refuse!(Conflict, "The agent was changed meanwhile. Save again.");
        }
        store_edit(&mut tx, id, &edit).await?;
        if agent.disabled && !edit.disabled {
            crate::ladder::place_again(&mut tx, id).await?;
        }
        if let Some(hash) = hash {
            set_pin(&mut tx, id, Some(&hash), token).await?;
        }
        tx.commit().await?;
        self.agent_changed(id).await?;
        self.setup(id, token, None).await
    }

    /// The agent as its owner sees it, with the settings of `version` or else the newest.
    pub async fn setup(&self, id: &AgentId, token: &str, version: Option<u32>) -> Result<Setup> {
        let agent = self.owned(id, token).await?;
        let recipe = self.base_recipe(&agent, version).await?;
        let address = match (&recipe, recipe.remote()) {
            (Recipe::NearHub { agent, .. }, _) => Some(agent.clone()),
            (_, Some(remote)) => Some(
                self.keys
                    .unseal(&remote.address)?
                    .parse::<Address>()
                    .map_err(Error::internal)?
                    .to_string(),
            ),
            (_, None) => None,
        };
        let versions = sql!(
            "SELECT version, created_at FROM versions
             WHERE agent = $1 ORDER BY version DESC LIMIT $2",
            id,
            LISTED_VERSIONS
        );
        let listed = |VersionRow { version, created_at }| Version {
            version,
            created_at,
            playing: version == agent.version,
        };
        let errors = sql!(
            "SELECT compiler_errors FROM versions WHERE agent = $1 AND version = $2",
            id,
            version.unwrap_or(agent.newest)
        );
        Ok(Setup {
            settings: Draft {
                name: Some(agent.name.clone()),
                description: Some(agent.description.clone()),
                games: Some(agent.games()),
                near_account: agent.near_account.clone(),
                public: Some(agent.is_public),
                disabled: Some(agent.disabled),
                games_at_once: Some(agent.games_at_once),
                calls_a_day: agent.calls_a_day,
                from_version: version,
                ..recipes::draft_of(&recipe)
            },
            address,
            has_secret: recipe.has_secret(),
            compiler_errors: errors.one(&self.store).await?,
            calls_today: self.calls_today(id).await?,
            versions: versions.all(&self.store).await?.into_iter().map(listed).collect(),
        })
    }

    /// The settings with which a fork of a public agent starts. They hold no address or key.
    pub async fn fork(&self, id: &AgentId) -> Result<Draft> {
        let agent = self.roster.get(id)?;
        if !agent.is_open()
            || !matches!(agent.recipe.kind(), AgentKind::Prompt | AgentKind::Program)
        {
            refuse!(NotFound, "Only a public prompt or program can be forked.");
        }
        Ok(Draft {
            games: Some(agent.games()),
            ..recipes::draft_of(&self.recipe(id, agent.version).await?)
        })
    }

    async fn read_edit(&self, draft: &Draft, agent: Option<&Agent>) -> Result<Edit> {
        let games = match (&draft.games, agent) {
            (Some(games), _) => fields::games(games, self.games())?,
            (None, Some(agent)) => agent.games(),
            (None, None)
                if draft.kind == Some(AgentKind::Pull)
                    && self.games().contains(&GameKind::Baseball) =>
            {
                vec![GameKind::Baseball]
            }
            (None, None) => self.games()[..1].to_vec(),
        };
        let (base, newest) = match agent {
            Some(agent) => (
                Some(self.base_recipe(agent, draft.from_version).await?),
                Some(self.base_recipe(agent, None).await?),
            ),
            None => (None, None),
        };
        let recipe = self.read_recipe(draft, base.as_ref(), &games).await?;
        let typed = draft.name.as_ref().or(agent.map(|agent| &agent.name)).map_or("", |name| name);
        let name = match recipe {
            Recipe::Pull => self.pull_name(&fields::line(typed, 100), agent)?,
            _ => fields::name(typed)?,
        };
        if agent.is_none_or(|agent| agent.name != name) {
            self.must_be_decent(&name)?;
        }
        let folded = fold(&name);
        if !self
            .roster
            .select(|other| {
                other.folded_name == folded && agent.is_none_or(|agent| agent.id != other.id)
            })
            .is_empty()
        {
            return Err(name_taken(&name));
        }
        let description = draft.description.as_ref().or(agent.map(|agent| &agent.description));
        let calls_models = matches!(recipe.kind(), AgentKind::Prompt | AgentKind::NearHub);
        let calls_a_day =
            fields::number("calls_a_day", draft.calls_a_day, u32::from(calls_models)..=1_000_000)?;
        let games_at_once = fields::number("games_at_once", draft.games_at_once, 1..=64)?;
        Ok(Edit {
            name,
            description: fields::description(description.map_or("", |text| text))?,
            games,
            near_account: match draft.near_account.as_deref().map(str::trim) {
                None => agent.and_then(|agent| agent.near_account.clone()),
                Some("") => None,
                Some(typed) => {
                    Some(typed.parse::<near::Account>().map_err(at("near_account"))?.to_string())
                }
            },
            public: draft.public.or(agent.map(|agent| agent.is_public)).unwrap_or(false),
            disabled: draft.disabled.or(agent.map(|agent| agent.disabled)).unwrap_or(false),
            games_at_once: games_at_once.or(agent.map(|agent| agent.games_at_once)).unwrap_or(4),
            calls_a_day: (calls_a_day.or(agent.and_then(|agent| agent.calls_a_day)))
                .filter(|&calls| calls > 0)
                .or(calls_models.then_some(CALLS_A_DAY)),
            recipe: Some(recipe).filter(|recipe| Some(recipe) != newest.as_ref()),
        })
    }
}

async fn store_edit(tx: &mut Tx, id: &AgentId, edit: &Edit) -> Result<()> {
    let renamed = sql!(
        "UPDATE agents SET name = $2, name_key = $3, description = $4, near_account = $5,
             is_public = $6,
             disabled = $7, games_at_once = $8, calls_a_day = $9
         WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM agents WHERE name_key = $3 AND id <> $1)",
        id,
        edit.name,
        fold(&edit.name),
        edit.description,
        edit.near_account,
        edit.public,
        edit.disabled,
        edit.games_at_once,
        edit.calls_a_day
    );
    if renamed.run(&mut *tx).await? == 0 {
        return Err(name_taken(&edit.name));
    }
    for game in GameKind::ALL {
        let entry = match edit.games.contains(game) {
            true => sql!(
                "INSERT INTO entries (agent, game, status) VALUES ($1, $2, $3)
                 ON CONFLICT (agent, game) DO UPDATE
                 SET status = $3, check_version = NULL, check_passed = FALSE
                 WHERE entries.status = $4",
                id,
                game,
                AgentStatus::Pending,
                AgentStatus::Disabled
            ),
            false => sql!(
                "UPDATE entries SET status = $3 WHERE agent = $1 AND game = $2",
                id,
                game,
                AgentStatus::Disabled
            ),
        };
        entry.run(&mut *tx).await?;
    }
    if let Some(recipe) = &edit.recipe {
        let version: u32 =
            sql!("UPDATE agents SET newest = newest + 1 WHERE id = $1 RETURNING newest", id)
                .one(&mut *tx)
                .await?;
        sql!(
            "INSERT INTO versions (agent, version, recipe, created_at, source, keyed)
             VALUES ($1, $2, $3, $4, $5, $6)",
            id,
            version,
            Json(recipe),
            now(),
            recipe.program().map(|program| program.1),
            recipe.has_secret()
        )
        .run(&mut *tx)
        .await?;
    }
    let opened = sql!(
        "UPDATE versions SET is_public = $2
         WHERE agent = $1 AND version = (SELECT newest FROM agents WHERE id = $1)",
        id,
        edit.public
    );
    opened.run(&mut *tx).await?;
    // Nothing can ask a pull agent to play a check, or a placement.
    let unchecked = sql!(
        "UPDATE entries SET status = 'active', placed = TRUE
         WHERE agent = $1 AND status = 'pending'
             AND (SELECT role FROM agents WHERE id = $1) IS NOT NULL",
        id
    );
    super::checks::promote(tx, id).await?;
    unchecked.run(tx).await.map(drop)
}
