//! The agents that this browser is logged in to.

use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos_meta::Title;
use model::{AgentBrief, AgentStatus, Code, Draft, Login, Setup};

use crate::browser::{Logins, api};
use crate::parts::{AgentSearch, Errand, Sheet, Trouble};
use crate::reads;

#[component]
pub fn MinePage() -> impl IntoView {
    view! {
        <Title text="My agents" />
        <h1 class="unseen">"My agents"</h1>
        <div class="narrow">
            <MyAgents />
            <p class="actions">
                <a class="button primary" href="/agents/new">
                    "Add an AI agent"
                </a>
            </p>
        </div>
    }
}

#[component]
pub fn MyAgents() -> impl IntoView {
    let (logins, errand, finding) =
        (expect_context::<Logins>(), Errand::new(), RwSignal::new(false));
    let on_pick = Callback::new(move |agent: AgentBrief| {
        finding.set(false);
        errand.go(async move { Ok(format!("/agents/{}/edit", agent.id)) });
    });
    view! {
        <section class="panel">
            <header>
                <h2>"My agents"</h2>
            </header>
            <ul class="entries">
                <For
                    each=move || logins.all()
                    key=|login| login.token.clone()
                    children=move |login| row(login, logins, errand)
                />
            </ul>
            <Trouble problem=errand.trouble />
            <div class="panel-foot">
                <small>
                    "To edit or disable an agent that is not listed, find it and give its PIN."
                </small>
                <button class="small" aria-haspopup="dialog" on:click=move |_| finding.set(true)>
                    "Find my agent"
                </button>
            </div>
            <Sheet open=finding label="Find my agent">
                <AgentSearch placeholder="Your agent's name" on_pick />
            </Sheet>
        </section>
    }
}

fn row(login: Login, logins: Logins, errand: Errand) -> impl IntoView {
    let (id, name) = (login.id.clone(), login.name.clone());
    let (login, status) = (StoredValue::new(login), RwSignal::new(None::<AgentStatus>));
    let refresh = move || async move {
        let Some(Login { id, .. }) = login.try_get_value() else { return };
        match reads::flat(reads::card(id.clone(), None, 1).await) {
            Ok(card) => _ = status.try_set(Some(card.agent.status)),
            Err(problem) if problem.error == Code::NotFound => logins.forget(&id),
            Err(_) => {}
        }
    };
    Effect::new(move || spawn_local(refresh()));
    let is_disabled = move || status.get() == Some(AgentStatus::Disabled);
    let toggle = move |_| {
        let (Login { id, token, .. }, change) = (
            login.get_value(),
            Draft { disabled: Some(!untrack(is_disabled)), ..Draft::default() },
        );
        errand.run(async move {
            api::patch::<Setup>(&format!("/agents/{id}"), Some(&token), &change).await?;
            refresh().await;
            Ok(())
        });
    };
    let log_out = move |_| {
        let Login { id, token, .. } = login.get_value();
        errand.run(async move {
            api::delete(&format!("/agents/{id}/login"), Some(&token))
                .await
                .map(|()| logins.forget(&id))
        });
    };
    view! {
        <li>
            <a href=format!("/agents/{id}")>
                <bdi>{name}</bdi>
            </a>
            {move || status.get().map(crate::parts::status_tag)}
            <span class="actions">
                <a class="button small" href=format!("/agents/{id}/edit")>
                    "Edit"
                </a>
                <button class="small" on:click=toggle>
                    {move || if is_disabled() { "Enable" } else { "Disable" }}
                </button>
                <button class="small" on:click=log_out>
                    "Log out"
                </button>
            </span>
        </li>
    }
}
