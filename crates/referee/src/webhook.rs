use crate::net::{Meter, Patience, RETRIES};
use crate::text::{Adapter, Reply, Request};
use crate::{Endpoint, Fault, TextSettings};

/// An agent to whose address each request is POSTed.
#[derive(Clone, Debug)]
pub struct Webhook {
    pub endpoint: Endpoint,
    pub settings: TextSettings,
}

const PATIENCE: Patience = Patience {
    amend: |_| {},
    retries: |response| if matches!(response.status.as_u16(), 429 | 503) { RETRIES } else { 0 },
    charged: true,
};

impl Adapter for Webhook {
    fn settings(&self) -> TextSettings {
        self.settings
    }

    fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    async fn send(&self, json: &str, _: &Request<'_>, meter: &mut Meter) -> Result<Reply, Fault> {
        match meter.call(&self.endpoint, &self.endpoint.url(&[]), Some(json), PATIENCE).await {
            Ok(text) => Ok(Reply { answers: vec![text], ..Reply::default() }),
            Err(failure) => Err(self.endpoint.agents_fault("The webhook", failure)),
        }
    }
}
