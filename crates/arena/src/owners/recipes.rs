//! From a draft to the recipe that it describes, and back.

use model::{AgentKind, Draft, GameKind, Language, Problem, SOURCE_LIMIT};
use referee::{Address, HubAgent, Secret, Template};

use super::fields::number;
use crate::agents::{Agent, Chat, Manner, Recipe, Remote};
use crate::error::at;
use crate::store::{Json, record, sql};
use crate::{Arena, Result};

/// The operator's budget counts calls, so a call's size needs a bound of its own.
const HOUSE_TOKENS: u32 = 8192;
const MAX_MODEL_NAME: usize = 200;

record! {
    struct Retired { agent: model::AgentId, version: u32 }
}

impl Arena {
    /// What the draft leaves out comes from `base`, as long as the kind stays the same.
    pub(super) async fn read_recipe(
        &self,
        draft: &Draft,
        base: Option<&Recipe>,
        games: &[GameKind],
    ) -> Result<Recipe> {
        let unnamed =
            || Problem::in_field("kind", "The kind is prompt, program, webhook, pull or near_hub.");
        let kind = draft.kind.or(base.map(Recipe::kind)).ok_or_else(unnamed)?;
        if base.is_some_and(|base| (*base == Recipe::Pull) != (kind == AgentKind::Pull)) {
            let why = "A pull agent stays one, and no other agent becomes one. Enter a new agent.";
            return Err(Problem::in_field("kind", why).into());
        }
        let base = base.filter(|base| base.kind() == kind);
        let manner = manner(draft, base.and_then(Recipe::manner).unwrap_or(Manner::usual(kind)))?;
        Ok(match kind {
            AgentKind::House => return Err(unnamed().into()),
            AgentKind::Pull => Recipe::Pull,
            AgentKind::Webhook => {
                let remote = self.remote(draft, base, str::parse).await?;
                Recipe::Webhook {
                    remote: remote
                        .ok_or_else(|| Problem::in_field("url", "A webhook needs an address."))?,
                    manner,
                }
            }
            AgentKind::Prompt => {
                let remote = self.remote(draft, base, Address::of_model_server).await?;
                let recipe = Recipe::Prompt { remote, chat: chat(draft, base, games)?, manner };
                self.must_offer(&recipe, base)?;
                if recipe.house_model().is_some() {
                    number(
                        "max_tokens",
                        recipe.chat().map(|chat| chat.max_tokens),
                        1..=HOUSE_TOKENS,
                    )?;
                }
                recipe
            }
            AgentKind::Program => self.program(draft, base.and_then(Recipe::program)).await?,
            AgentKind::NearHub => Recipe::NearHub { agent: self.hub_agent(draft, base)?, manner },
        })
    }

    /// The recipe on which an edit builds: the newest, unless it goes back to an earlier one.
    pub(crate) async fn base_recipe(&self, agent: &Agent, version: Option<u32>) -> Result<Recipe> {
        let newest = self.recipe(&agent.id, agent.newest).await?;
        let Some(version) = version else { return Ok(newest) };
        let mut recipe = self.recipe(&agent.id, version).await?;
        // Going back revives no key that has been dropped or replaced.
        let same_address = newest.remote().filter(|newest| {
            Some(&newest.address) == recipe.remote().map(|remote| &remote.address)
        });
        if let Some(secret) = recipe.secret_mut() {
            *secret = same_address.and_then(|newest| newest.secret.clone());
        }
        Ok(recipe)
    }

    /// Erases the keys of versions that will never play again.
    pub(crate) async fn erase_old_keys(&self) -> Result<()> {
        let retired = sql!(
            "SELECT agent, versions.version FROM versions JOIN agents ON id = agent
             WHERE keyed AND versions.version NOT IN (agents.version, newest) AND NOT EXISTS (
                 SELECT 1 FROM (SELECT * FROM games WHERE queue_at IS NOT NULL
                     UNION ALL SELECT * FROM games WHERE deadline IS NOT NULL
                     UNION ALL SELECT games.* FROM rooms JOIN games ON games.id = game_id
                         WHERE closed_reason IS NULL) AS live
                 WHERE first_agent = agent AND first_version = versions.version
                     OR second_agent = agent AND second_version = versions.version)
                 AND NOT EXISTS (SELECT 1 FROM cups JOIN entrants ON cup = cups.id
                     WHERE ended_at IS NULL AND entrants.agent = versions.agent
                         AND entrants.version = versions.version)"
        );
        for Retired { agent, version } in retired.all(&self.store).await? {
            let mut recipe = self.recipe(&agent, version).await?;
            recipe.secret_mut().map(Option::take);
            sql!(
                "UPDATE versions SET recipe = $3, keyed = FALSE
                 WHERE agent = $1 AND version = $2 AND keyed",
                agent,
                version,
                Json(recipe)
            )
            .run(&self.store)
            .await?;
        }
        Ok(())
    }

    async fn remote(
        &self,
        draft: &Draft,
        base: Option<&Recipe>,
        read: fn(&str) -> Result<Address, referee::Invalid>,
    ) -> Result<Option<Remote>> {
        let mut remote = base.and_then(Recipe::remote).cloned();
        match draft.url.as_deref().map(str::trim) {
            None => {}
            Some("") => remote = None,
            Some(typed) => {
                let address = read(typed).map_err(at("url"))?;
                let stored =
                    remote.as_ref().map(|remote| self.keys.unseal(&remote.address)).transpose()?;
                if stored.as_deref() != Some(address.as_str()) {
                    self.outside.guarded.check(&address).await.map_err(at("url"))?;
                    // A key never follows its agent to another address.
                    remote =
                        Some(Remote { address: self.keys.seal(address.as_str()), secret: None });
                }
            }
        }
        if let (Some(remote), Some(typed)) = (&mut remote, &draft.secret) {
            let secret = Secret::parse(typed).map_err(at("secret"))?;
            let stored =
                remote.secret.as_ref().map(|secret| self.keys.unseal(secret)).transpose()?;
            if stored.as_deref() != secret.as_ref().map(Secret::expose) {
                remote.secret = secret.map(|secret| self.keys.seal(secret.expose()));
            }
        }
        Ok(remote)
    }

    /// An agent keeps a model that has gone missing, but cannot choose one.
    fn must_offer(&self, recipe: &Recipe, base: Option<&Recipe>) -> Result<(), Problem> {
        let Some(model) =
            recipe.house_model().filter(|&model| base.and_then(Recipe::house_model) != Some(model))
        else {
            return Ok(());
        };
        match self.outside.models().filter(|models| !models.0.is_empty()) {
            Some(models) if models.has(model) => Ok(()),
            Some(models) => Err(Problem::in_field(
                "model",
                format!("The arena's models are: {:.300}.", models.0.join(", ")),
            )),
            None => Err(Problem::in_field(
                "model",
                "This arena has no model of its own now. Give the address of your own model server.",
            )),
        }
    }

    async fn program(
        &self,
        draft: &Draft,
        base: Option<(Language, &str)>,
    ) -> Result<Recipe, Problem> {
        let language = draft
            .language
            .or(base.map(|base| base.0))
            .ok_or_else(|| Problem::in_field("language", "Name the program's language."))?;
        // A browser sends a form's line ends its own way, which is no change to the program.
        let source = draft
            .source
            .as_deref()
            .or(base.map(|base| base.1))
            .unwrap_or_default()
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n");
        if source.trim().is_empty() || source.len() > SOURCE_LIMIT {
            return Err(Problem::in_field(
                "source",
                format!("A program needs a source, of at most {} KB.", SOURCE_LIMIT / 1024),
            ));
        }
        if source.contains('\0') {
            return Err(Problem::in_field(
                "source",
                "The source holds a NUL character. Save it as UTF-8 text.",
            ));
        }
        if base != Some((language, &source)) {
            self.judging().await;
            self.programs
                .lack_of(language)
                .map_or(Ok(()), |why| Err(Problem::in_field("language", why)))?;
        }
        Ok(Recipe::Program { language, source })
    }

    fn hub_agent(&self, draft: &Draft, base: Option<&Recipe>) -> Result<String, Problem> {
        match (&draft.url, base) {
            (None, Some(Recipe::NearHub { agent, .. })) => Ok(agent.clone()),
            _ if self.outside.hub.is_none() => Err(Problem::in_field(
                "kind",
                "This arena has no NEAR AI hub. Enter a prompt agent on NEAR AI Cloud instead: \
                 https://cloud-api.near.ai/v1.",
            )),
            (typed, _) => Ok(typed
                .as_deref()
                .unwrap_or_default()
                .parse::<HubAgent>()
                .map_err(at("url"))?
                .to_string()),
        }
    }
}

fn manner(draft: &Draft, base: Manner) -> Result<Manner, Problem> {
    Ok(Manner {
        seconds: number("seconds", draft.seconds, 1..=600)?.unwrap_or(base.seconds),
        numbering: draft.numbering.unwrap_or(base.numbering),
        second_tries: number("second_tries", draft.second_tries, 0..=5)?
            .map_or(base.second_tries, |tries| tries as u8),
    })
}

/// The usual prompt for these games.
pub(super) fn default_prompt(games: &[GameKind]) -> &'static str {
    Template::default_text(
        games.iter().copied().find(|&game| game != GameKind::Othello).unwrap_or_default(),
    )
}

fn chat(draft: &Draft, base: Option<&Recipe>, games: &[GameKind]) -> Result<Chat, Problem> {
    let base = base
        .and_then(Recipe::chat)
        .cloned()
        .unwrap_or_else(|| Chat::new(default_prompt(games), ""));
    let prompt = draft
        .prompt
        .as_ref()
        .map_or(base.prompt, |typed| typed.replace("\r\n", "\n").trim().to_owned());
    prompt.parse::<Template>().map_err(at("prompt"))?;
    let model = draft.model.as_ref().map_or(base.model, |typed| typed.trim().to_owned());
    if model.is_empty() || model.len() > MAX_MODEL_NAME {
        return Err(Problem::in_field(
            "model",
            format!("Name the model, in at most {MAX_MODEL_NAME} characters."),
        ));
    }
    Ok(Chat {
        prompt,
        model,
        schema: draft.schema.unwrap_or(base.schema),
        max_tokens: number("max_tokens", draft.max_tokens, 1..=32_768)?.unwrap_or(base.max_tokens),
        cap_field: draft.cap_field.unwrap_or(base.cap_field),
    })
}

/// The fields that make this recipe, without its address and key.
pub(super) fn draft_of(recipe: &Recipe) -> Draft {
    let (manner, chat) = (recipe.manner(), recipe.chat());
    Draft {
        kind: Some(recipe.kind()),
        seconds: manner.map(|manner| manner.seconds),
        numbering: manner.map(|manner| manner.numbering),
        second_tries: manner.map(|manner| manner.second_tries.into()),
        prompt: chat.map(|chat| chat.prompt.clone()),
        model: chat.map(|chat| chat.model.clone()),
        schema: chat.map(|chat| chat.schema),
        max_tokens: chat.map(|chat| chat.max_tokens),
        cap_field: chat.map(|chat| chat.cap_field),
        language: recipe.program().map(|program| program.0),
        source: recipe.program().map(|program| program.1.into()),
        ..Draft::default()
    }
}
