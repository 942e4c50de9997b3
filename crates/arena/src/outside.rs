//! The ways out of the arena: to owners' addresses, and to the operator's model server and hub.
//! The operator's keys are put into their endpoints here, and so can go nowhere else.

use std::sync::{Arc, RwLock};
use std::time::Duration;

use model::{GameKind, Hindrance};
use referee::{Client, Endpoint, ModelServer, Models};

use crate::{Arena, Error, Result, Settings};

/// How often the model server is asked what it has.
const MODELS_POLL: Duration = Duration::from_secs(5);

pub(crate) struct Outside {
    /// For strangers' addresses.
    pub guarded: Client,
    pub model_server: ModelServer,
    pub hub: Option<Endpoint>,
    /// `None` while the server does not answer.
    models: RwLock<Option<Arc<Models>>>,
}

impl Outside {
    pub fn new(settings: &Settings, trusted: &Client) -> Result<Outside> {
        let models =
            Endpoint::new(trusted, settings.model_server.clone(), settings.model_key.clone());
        Ok(Outside {
            guarded: Client::guarded(&settings.allowed_hosts).map_err(Error::internal)?,
            model_server: ModelServer::house(models, settings.model_slots),
            hub: settings
                .hub
                .clone()
                .map(|hub| Endpoint::new(trusted, hub, settings.hub_token.clone())),
            models: RwLock::default(),
        })
    }

    pub fn models(&self) -> Option<Arc<Models>> {
        self.models.read().unwrap().clone()
    }

    /// Why one of the operator's models cannot be asked now.
    pub fn lack_of(&self, model: &str) -> Option<Hindrance> {
        let message = match self.models() {
            Some(models) if models.has(model) => return None,
            Some(_) => format!(
                "The arena's model server does not have {model}. Its operator installs it with:"
            ),
            None => format!(
                "The arena's model server does not answer. Its operator starts Ollama, and installs {model} with:"
            ),
        };
        let plain =
            model.chars().all(|letter| letter.is_ascii_alphanumeric() || "._:/-".contains(letter));
        let quoted =
            if plain { model.to_owned() } else { format!("'{}'", model.replace('\'', r"'\''")) };
        Some(Hindrance { message, command: Some(format!("ollama pull {quoted}")) })
    }
}

impl Arena {
    /// A server that needs a key is likely to charge, and may list hundreds of dear models.
    fn is_offered(&self, model: &str) -> bool {
        let Settings { offered_models, model_key, llama_model, deepseek_model, .. } =
            &self.settings;
        let mut named = offered_models.iter().chain([llama_model, deepseek_model]);
        offered_models.is_empty() && model_key.is_none()
            || named.any(|name| Models(vec![model.into()]).has(name))
    }

    /// Pairs may have ended void while these agents' models were away.
    async fn place_returning(&self) -> Result<()> {
        for agent in self.roster.select(|agent| {
            agent.recipe.house_model().is_some() && self.lack(&agent.recipe).is_some()
        }) {
            // One at a time, so that no move waits for all of them.
            let mut tx = self.store.begin().await?;
            crate::ladder::place_again(&mut tx, &agent.id).await?;
            tx.commit().await?;
        }
        Ok(())
    }

    /// Takes the agents on the operator's models on and off line as the models come and go.
    pub(crate) async fn watch_models(self) {
        loop {
            let mut models = self.outside.model_server.models().await.ok();
            models.iter_mut().for_each(|models| models.0.retain(|model| self.is_offered(model)));
            let models = models.map(Arc::new);
            if models != self.outside.models() {
                if let Err(error) = self.place_returning().await {
                    tracing::warn!(%error, "cannot place the agents that were offline");
                }
                *self.outside.models.write().unwrap() = models;
                self.nodes.abilities_changed();
                GameKind::ALL.iter().for_each(|&game| self.ladders.refit_soon(game));
                self.ladders.to_place.notify_one();
            }
            tokio::time::sleep(MODELS_POLL).await;
        }
    }
}
