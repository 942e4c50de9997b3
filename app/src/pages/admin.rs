//! The operator's page. The token stays in the page alone, and is gone with it.

use leptos::prelude::*;
use leptos_meta::Title;
use model::{AgentBrief, AgentKind, AgentStatus, Measure, Ruled, Ruling};

use crate::browser::api;
use crate::parts::{AgentSearch, Errand, Form, Sheet, Trouble, bound_line, field, status_tag};
use crate::reads;

#[component]
pub fn AdminPage() -> impl IntoView {
    let (errand, token, admitted) =
        (Errand::new(), RwSignal::new(String::new()), RwSignal::new(false));
    let enter = move || {
        let token = token.get_untracked();
        errand.run(async move {
            api::get("/admin", Some(token.trim())).await.map(|()| _ = admitted.try_set(true))
        });
    };
    let gate = move || {
        let help = "The command \"outflank admin token\" prints it.";
        view! {
            <Form on_submit=enter>
                {field(
                    errand.trouble,
                    "token",
                    "Operator's token",
                    help,
                    bound_line("token", "password", "", token),
                )} <div class="actions">
                    <button class="primary">"Open"</button>
                </div>
            </Form>
        }
    };
    view! {
        <Title text="Admin" />
        <div class="narrow">
            <h1 class="page-title">"Admin"</h1>
            <section class="panel padded">
                {move || match admitted.get() {
                    true => view! { <Measures token errand /> }.into_any(),
                    false => gate().into_any(),
                }} <Trouble problem=errand.trouble />
            </section>
            {move || admitted.get().then(|| untrack(|| view! { <super::cup::CupDesk token /> }))}
        </div>
    }
}

#[component]
fn Measures(token: RwSignal<String>, errand: Errand) -> impl IntoView {
    let (finding, agent) = (RwSignal::new(false), RwSignal::new(None::<AgentBrief>));
    let (ruled, sure) = (RwSignal::new(None::<Ruled>), RwSignal::new(false));
    let on_pick = Callback::new(move |picked| {
        finding.set(false);
        sure.set(false);
        ruled.set(None);
        agent.set(Some(picked));
    });
    let rule = move |action: Measure| {
        let (Some(AgentBrief { id, .. }), token) = (agent.get_untracked(), token.get_untracked())
        else {
            return;
        };
        errand.run(async move {
            ruled.try_set(Some(
                api::post(&format!("/admin/agents/{id}"), Some(token.trim()), &Ruling { action })
                    .await?,
            ));
            agent.try_set(reads::flat(reads::card(id, None, 1).await).ok().map(|card| card.agent));
            Ok(())
        });
    };
    let chosen = move |agent: AgentBrief| {
        view! {
            <h2>
                <a href=format!("/agents/{}", agent.id)>
                    <bdi>{agent.name}</bdi>
                </a>
                " "
                {status_tag(agent.status)}
            </h2>
            <p class="quiet" dir="auto">
                {agent.description}
            </p>
            <div class="actions">
                <button on:click=move |_| rule(Measure::Disable)>"Disable"</button>
                <button on:click=move |_| rule(Measure::Enable)>"Enable"</button>
                {(agent.kind == AgentKind::Pull && agent.status == AgentStatus::Pending)
                    .then(|| {
                        view! {
                            <button on:click=move |_| rule(Measure::Approve)>"Approve"</button>
                        }
                    })}
                <button on:click=move |_| rule(Measure::ResetPin)>"Reset PIN"</button>
                <button on:click=move |_| {
                    sure.update(|sure| *sure = !*sure)
                }>{move || if sure.get() { "Keep it" } else { "Delete" }}</button>
                <button
                    class="danger"
                    hidden=move || !sure.get()
                    on:click=move |_| rule(Measure::Delete)
                >
                    "Yes, delete for good"
                </button>
            </div>
        }
    };
    view! {
        <div class="actions">
            <button class="primary" aria-haspopup="dialog" on:click=move |_| finding.set(true)>
                "Choose an agent"
            </button>
        </div>
        {move || agent.get().map(chosen)}
        {move || {
            ruled
                .get()
                .map(|ruled| {
                    view! {
                        <p class="notice" role="status">
                            <span>{ruled.message}" "<code>{ruled.pin}</code></span>
                        </p>
                    }
                })
        }}
        <Sheet open=finding label="Choose an agent">
            <AgentSearch placeholder="Search agents" on_pick />
        </Sheet>
    }
}
