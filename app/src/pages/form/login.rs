//! An agent's own form, behind its PIN.

use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos_meta::Title;
use model::{AgentBrief, AgentId, Code, Login, Offer, Pin, Problem, Setup, Version};

use super::editor::{Editor, Existing};
use crate::browser::{Logins, api, ticking_now};
use crate::pages::query;
use crate::parts::{Errand, Form, FormTrouble, Trouble, bound_line, field};
use crate::words::ago;

#[component]
pub fn Owned(agent: AgentBrief, offer: Offer) -> impl IntoView {
    let (logins, id, version) =
        (expect_context::<Logins>(), StoredValue::new(agent.id.clone()), query::<u32>("version"));
    let token = Memo::new(move |_| logins.token(&id.read_value()));
    let (setup, trouble) = (RwSignal::new(None::<(Setup, String)>), RwSignal::new(None::<Problem>));
    Effect::new(move || {
        let Some(token) = token.get() else { return setup.set(None) };
        let (id, which) = (
            id.get_value(),
            version.get().map(|version| format!("?version={version}")).unwrap_or_default(),
        );
        spawn_local(async move {
            match api::get(&format!("/agents/{id}/setup{which}"), Some(&token)).await {
                Ok(read) => _ = setup.try_set(Some((read, token))),
                Err(problem) if problem.error == Code::Unauthorized => logins.forget(&id),
                Err(problem) => _ = trouble.try_set(Some(problem)),
            }
        });
    });
    let editor = move |(setup, token): (Setup, String)| {
        let (draft, versions) = (setup.settings.clone(), setup.versions.clone());
        let existing = Existing { id: id.get_value(), token, setup };
        view! {
            <Editor offer=offer.clone() draft existing>
                <Versions id=id.get_value() versions shown=version.get() />
            </Editor>
        }
    };
    let title = format!("Manage {}", agent.name);
    view! {
        <Title text=title />
        <h1 class="page-title">
            "Manage "<a href=format!("/agents/{}", agent.id)>
                <bdi>{agent.name}</bdi>
            </a>
        </h1>
        <Trouble problem=trouble />
        {move || token.read().is_none().then(|| view! { <PinForm id /> })}
        {move || {
            let setup = setup.get();
            untrack(|| setup.map(&editor))
        }}
    }
}

#[component]
pub fn PinForm(id: StoredValue<AgentId>) -> impl IntoView {
    let (logins, errand, pin) =
        (expect_context::<Logins>(), Errand::new(), RwSignal::new(String::new()));
    let log_in = move || {
        let (path, pin) =
            (format!("/agents/{}/login", id.read_value().0), Pin { pin: pin.get_untracked() });
        errand.run(async move {
            api::post::<Login>(&path, None, &pin).await.map(|login| logins.keep(login))
        });
    };
    let help = "This browser will remember the login. If the PIN is lost, the arena's operator can reset it.";
    view! {
        <section class="panel padded narrow">
            <Form on_submit=log_in>
                {field(errand.trouble, "pin", "PIN", help, bound_line("pin", "password", "", pin))}
                <FormTrouble trouble=errand.trouble /> <div class="actions">
                    <button class="primary" aria-busy=move || errand.busy.get().to_string()>
                        "Log in"
                    </button>
                </div>
            </Form>
        </section>
    }
}

#[component]
fn Versions(id: AgentId, versions: Vec<Version>, shown: Option<u32>) -> impl IntoView {
    let (now, shown) = (ticking_now(), shown.or(versions.first().map(|newest| newest.version)));
    let row = |Version { version, created_at, playing }| {
        view! {
            <li>
                <a
                    href=format!("/agents/{id}/edit?version={version}")
                    aria-current=(shown == Some(version)).then_some("true")
                >
                    "Version "
                    {version}
                </a>
                {playing.then(|| view! { <span class="tag">"playing"</span> })}
                <small>{move || ago(created_at, now.get())}</small>
            </li>
        }
    };
    view! {
        <section class="panel">
            <header>
                <h2>"Versions"</h2>
                <p>"Open an earlier one and save it to go back."</p>
            </header>
            <ul class="entries">{versions.into_iter().map(row).collect_view()}</ul>
        </section>
    }
}
