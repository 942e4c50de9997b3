//! The agents whose PIN this browser has given. It keeps their tokens, never the PINs.

use leptos::prelude::*;
use model::{AgentId, Login};

use super::Stored;

#[derive(Clone, Copy)]
pub struct Logins(Stored<Vec<Login>>);

pub(super) fn provide() {
    provide_context(Logins(Stored::new("outflank.logins")));
}

impl Logins {
    pub fn all(self) -> Vec<Login> {
        self.0.value.get()
    }

    pub fn token(self, agent: &AgentId) -> Option<String> {
        self.0.value.read().iter().find(|login| login.id == *agent).map(|login| login.token.clone())
    }

    pub fn keep(self, login: Login) {
        self.forget(&login.id);
        self.0.change(|logins| logins.insert(0, Login { pin: None, credentials: None, ..login }));
    }

    pub fn forget(self, agent: &AgentId) {
        self.0.change(|logins| logins.retain(|login| login.id != *agent));
    }
}
