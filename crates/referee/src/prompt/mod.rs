//! Agents that are a prompt and a language model.

mod chat;
mod server;
mod template;

use model::CapField;
use rules::Side;
use serde_json::{Value, json};

pub use server::{ModelServer, Models};
pub use template::Template;

use crate::net::Meter;
use crate::text::{Adapter, Reply, Request, converse};
use crate::{Answer, Asking, Endpoint, Fault, Table, TextSettings};

#[derive(Clone, Debug)]
pub struct Prompt {
    pub server: ModelServer,
    pub model: String,
    pub template: Template,
    /// Whether the server is asked to constrain the reply to the legal moves.
    pub schema: bool,
    /// The most tokens of one reply, reasoning included.
    pub max_tokens: u32,
    pub cap_field: CapField,
    pub settings: TextSettings,
}

impl Prompt {
    pub const DEFAULT_MAX_TOKENS: u32 = 4096;

    /// With the default settings.
    pub fn new(server: ModelServer, model: &str, template: Template) -> Prompt {
        Prompt {
            server,
            model: model.trim().to_owned(),
            template,
            schema: true,
            max_tokens: Self::DEFAULT_MAX_TOKENS,
            cap_field: CapField::Auto,
            settings: TextSettings::default(),
        }
    }

    pub(crate) async fn ask(&self, table: &dyn Table, side: Side, asking: &Asking<'_>) -> Answer {
        let _slot = self.server.slot().await;
        converse(self, table, side, asking).await
    }

    fn body(&self, text: &str, max_tokens: u32) -> Value {
        let mut body = json!({
            "model": self.model,
            "messages": [{ "role": "user", "content": text }],
            "stream": false,
        });
        body[cap_name(self.cap_field, self.server.endpoint.host())] = max_tokens.into();
        body
    }
}

/// OpenAI's reasoning models refuse the older name, and Ollama knows no other.
fn cap_name(field: CapField, host: &str) -> &'static str {
    let at_openai = host.ends_with(".openai.com") || host.ends_with(".openai.azure.com");
    match field {
        CapField::Auto if at_openai => CapField::MaxCompletionTokens,
        CapField::Auto => CapField::MaxTokens,
        chosen => chosen,
    }
    .into()
}

impl Adapter for Prompt {
    fn settings(&self) -> TextSettings {
        self.settings
    }

    fn endpoint(&self) -> &Endpoint {
        &self.server.endpoint
    }

    fn wording(&self, request: &Request) -> String {
        self.template.render(request)
    }

    async fn send(
        &self,
        text: &str,
        request: &Request<'_>,
        meter: &mut Meter,
    ) -> Result<Reply, Fault> {
        self.server.load(&self.model, || self.body("Hi", 1), meter).await?;
        let mut body = self.body(text, self.max_tokens);
        if self.schema {
            let schema = json!({
                "type": "object",
                "properties": { "move": { "type": "string", "enum": request.turns_list } },
                "required": ["move"],
                "additionalProperties": false,
            });
            body["response_format"] = json!({
                "type": "json_schema",
                "json_schema": { "name": "move", "strict": true, "schema": schema },
            });
        }
        self.server.complete(&self.model, &body, meter).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cap_has_the_name_that_the_server_knows() {
        assert_eq!(cap_name(CapField::Auto, "api.openai.com"), "max_completion_tokens");
        assert_eq!(cap_name(CapField::Auto, "openrouter.ai"), "max_tokens");
        assert_eq!(cap_name(CapField::MaxTokens, "api.openai.com"), "max_tokens");
    }
}
