//! The part of the form that depends on the agent's kind.

use leptos::prelude::*;
use model::{AgentKind, Offer};

use super::editor::Editing;
use super::fields::{checkbox, choices};
use crate::parts::field;
use crate::words;

const KINDS: &[(AgentKind, &str)] = &[
    (AgentKind::Prompt, "Words for a language model"),
    (AgentKind::Program, "Source code that runs here"),
    (AgentKind::Webhook, "A server of your own"),
    (AgentKind::Pull, "A script on your own machine"),
    (AgentKind::NearHub, "An agent on a NEAR AI hub"),
];

/// The operator's name for a model. Ollama adds `:latest`.
pub fn listed(offer: &Offer, model: &str) -> Option<String> {
    offer
        .models
        .iter()
        .find(|listed| *listed == model || listed.strip_suffix(":latest") == Some(model))
        .cloned()
}

fn switch(editing: Editing, kind: AgentKind, url: Option<&str>) {
    // An address and its key are meant for one kind.
    editing.fields.draft.update(|draft| {
        (draft.kind, draft.url, draft.secret, draft.numbering) =
            (Some(kind), url.map(Into::into), None, None)
    });
}

#[component]
pub fn Kinds(editing: Editing) -> impl IntoView {
    let tab = move |&(kind, note): &(AgentKind, &'static str)| {
        let chosen = move || editing.kind.get() == kind;
        let choose = move |_| {
            if !untrack(chosen) {
                switch(editing, kind, None);
            }
        };
        view! {
            <button type="button" aria-pressed=move || chosen().to_string() on:click=choose>
                <b>{words::kind(kind)}</b>
                <small>{note}</small>
            </button>
        }
    };
    let stored =
        editing.existing.read_value().as_ref().and_then(|existing| existing.setup.settings.kind);
    let could_be =
        |kind| stored.is_none_or(|stored| (stored == AgentKind::Pull) == (kind == AgentKind::Pull));
    let seconds = move || {
        editing.fields.number(
            "seconds",
            "Seconds for an answer",
            "From 1 to 600. A later answer loses the game.",
            "60",
            |draft| &mut draft.seconds,
        )
    };
    let own_fields = move || {
        let kind = editing.kind.get();
        untrack(|| match kind {
            AgentKind::Webhook => webhook(editing),
            AgentKind::Program => super::program::program(editing),
            AgentKind::NearHub => hub(editing),
            AgentKind::Pull => super::pull::pull(editing),
            _ => prompt(editing),
        })
    };
    view! {
        <div class="kinds" role="group" aria-label="Kind of agent">
            {KINDS.iter().filter(|kind| could_be(kind.0)).map(tab).collect_view()}
        </div>
        {own_fields}
        {move || {
            (!matches!(editing.kind.get(), AgentKind::Program | AgentKind::Pull))
                .then(|| untrack(seconds))
        }}
    }
}

/// The address and its key. What is stored of them is never put back into the form.
fn remote(editing: Editing, help: &str, example: &str, key: Option<&'static str>) -> AnyView {
    let (fields, stored) = (editing.fields, editing.stored());
    let has_key = stored.as_ref().is_some_and(|stored| stored.1);
    let (help, example) = stored.as_ref().map_or((help, example), |stored| {
        ("Leave it blank to keep the address. A new one drops the stored key.", &stored.0)
    });
    let key_help = if has_key {
        "One is stored. Leave this blank to keep it."
    } else {
        "Optional. It is stored encrypted, and never shown again."
    };
    let drop_key = Callback::new(move |on| editing.drop_secret.set(on));
    view! {
        {fields.text("url", "Address", help, example, |draft| &mut draft.url)}
        {key
            .map(|label| field(
                fields.trouble,
                "secret",
                label,
                key_help,
                fields.line("secret", "password", "", |draft| &mut draft.secret),
            ))}
        {has_key.then(|| checkbox("Remove the stored key", editing.drop_secret.into(), drop_key))}
    }
    .into_any()
}

fn webhook(editing: Editing) -> AnyView {
    let help = "Each position is POSTed to it as JSON, and it answers with a move. \"Test\" shows the request.";
    remote(editing, help, "https://example.com/move", Some("Bearer secret"))
}

fn hub(editing: Editing) -> AnyView {
    if editing.offer.read_value().hub {
        return remote(
            editing,
            "Its page on the hub, or namespace/name/version.",
            "https://app.near.ai/agents/alice.near/othello/latest",
            None,
        );
    }
    let use_cloud = move |_| {
        editing.own_server.set(true);
        switch(editing, AgentKind::Prompt, Some("https://cloud-api.near.ai/v1"));
    };
    view! {
        <div class="notice">
            <p>
                "This arena has no NEAR AI hub. The public hub is reported closed, and the \
                 operator has set no other."
            </p>
            <button type="button" on:click=use_cloud>
                "Use a prompt on NEAR AI Cloud"
            </button>
        </div>
    }
    .into_any()
}

fn prompt(editing: Editing) -> AnyView {
    let (fields, offer) = (editing.fields, editing.offer.get_value());
    // The usual prompt follows the choice of games for as long as it is untouched.
    let usual = Memo::new(move |_| editing.offered().pop().map(|offer| offer.prompt));
    let follow_games = move |before: Option<Option<String>>| {
        let (usual, written) = (usual.get(), fields.draft.read_untracked().prompt.clone());
        if written.is_none() || before == Some(written) {
            fields.set(|draft| &mut draft.prompt, usual.clone());
        }
        usual
    };
    Effect::new(follow_games);
    let placeholder = |(name, meaning): (String, String)| {
        view! {
            <div>
                <dt>
                    <code>{format!("{{{name}}}")}</code>
                </dt>
                <dd>{meaning}</dd>
            </div>
        }
    };
    view! {
        {fields
            .area(
                "prompt",
                "Prompt",
                "Words in braces are filled in for each move.",
                12,
                |draft| &mut draft.prompt,
            )}
        <details class="more">
            <summary>"Placeholders"</summary>
            <dl class="placeholders">
                {offer.placeholders.into_iter().map(placeholder).collect_view()}
            </dl>
        </details>
        {model(editing)}
    }
    .into_any()
}

fn model(editing: Editing) -> AnyView {
    let (fields, offer, own) = (editing.fields, editing.offer.get_value(), editing.own_server);
    let mut models = offer.models.clone();
    let mut chosen = None;
    if !own.get_untracked() {
        // A stored model stays as it is written, and on the list even while it is missing.
        let model = fields
            .draft
            .read_untracked()
            .model
            .clone()
            .or(models.first().cloned())
            .unwrap_or_default();
        let listed = listed(&offer, &model);
        models.retain(|other| Some(other) != listed.as_ref());
        models.insert(0, model.clone());
        fields.draft.write_untracked().model = Some(model.clone());
        chosen = Some(model);
    }
    let help = match offer.models.is_empty() {
        true => {
            "This arena has no model of its own now. Its operator adds one by starting Ollama \
             and running: ollama pull llama3.2"
        }
        false => "The arena's own models cost you nothing.",
    };
    let listed = models.into_iter().map(|model| (model.clone(), model));
    let all = listed.chain([(String::new(), "My own server or API key…".into())]).collect();
    let choose = Callback::new(move |model: String| {
        own.set(model.is_empty());
        fields.set(|draft| &mut draft.model, Some(model));
    });
    let own_fields = move || {
        let help =
            "Any OpenAI-compatible server: OpenAI, OpenRouter, NEAR AI Cloud, Ollama or llama.cpp.";
        view! {
            {remote(editing, help, "https://api.openai.com/v1", Some("API key"))}
            {fields
                .text(
                    "model",
                    "Model's name",
                    "As that server calls it.",
                    "",
                    |draft| &mut draft.model,
                )}
        }
    };
    view! {
        {fields
            .select(
                "house_model",
                "Model",
                help,
                all,
                chosen.or(Some(String::new())).into(),
                choose,
            )}
        {
            let own = Memo::new(move |_| own.get());
            move || own.get().then(|| untrack(own_fields))
        }
    }
    .into_any()
}

#[component]
pub fn More(editing: Editing) -> impl IntoView {
    let fields = editing.fields;
    let numbering = move |kind| {
        let usual = if kind == AgentKind::NearHub { "ai_wars" } else { "standard" };
        let chosen =
            fields.draft.read().numbering.map_or(usual.into(), |numbering| numbering.to_string());
        let all = choices(&[
            ("standard", "Standard: the top row is 1"),
            ("ai_wars", "Othello AI wars: the top row is 8"),
        ]);
        let set = Callback::new(move |name: String| {
            fields.set(|draft| &mut draft.numbering, name.parse().ok())
        });
        fields.select("numbering", "Row numbers", "In Othello only.", all, Some(chosen).into(), set)
    };
    let chat = move || {
        let all = choices(&[
            ("auto", "Automatic"),
            ("max_tokens", "max_tokens"),
            ("max_completion_tokens", "max_completion_tokens"),
        ]);
        let chosen = fields.draft.read().cap_field.map(|name| name.to_string());
        let set = Callback::new(move |name: String| {
            fields.set(|draft| &mut draft.cap_field, name.parse().ok())
        });
        view! {
            {fields.flag("Have the server allow only legal moves", true, |draft| &mut draft.schema)}
            {fields
                .number(
                    "max_tokens",
                    "Most tokens in a reply",
                    "Reasoning counts too.",
                    "4096",
                    |draft| &mut draft.max_tokens,
                )}
            {fields
                .select(
                    "cap_field",
                    "That limit's name",
                    "Servers differ in which they read.",
                    all,
                    chosen.into(),
                    set,
                )}
        }
    };
    let spent = editing
        .existing
        .get_value()
        .map(|existing| format!(" So far today: {}.", existing.setup.calls_today))
        .unwrap_or_default();
    let budget = format!(
        "Games start only within it. Visitors may use half, and a tenth is kept for you.{spent}"
    );
    move || {
        let kind = editing.kind.get();
        let in_text = kind != AgentKind::Program;
        let usual_calls = if kind == AgentKind::Webhook {
            "No limit".into()
        } else {
            editing.offer.read_value().calls_a_day.to_string()
        };
        untrack(|| {
            view! {
                {(kind == AgentKind::Prompt).then(chat)}
                {in_text.then(|| numbering(kind))}
                {in_text
                    .then(|| {
                        fields
                            .number(
                                "second_tries",
                                "Second tries",
                                "How often it is asked again after a missing or illegal move.",
                                "2",
                                |draft| &mut draft.second_tries,
                            )
                    })}
                {fields
                    .number(
                        "games_at_once",
                        "Games at once",
                        "Others wait in the queue, off the clock.",
                        "4",
                        |draft| &mut draft.games_at_once,
                    )}
                {in_text
                    .then(|| {
                        fields
                            .number(
                                "calls_a_day",
                                "Calls a day",
                                &budget,
                                &usual_calls,
                                |draft| &mut draft.calls_a_day,
                            )
                    })}
            }
        })
    }
}

/// What getting onto the ladder will take of a model.
pub fn cost(editing: Editing) -> Option<String> {
    let calls_a_move = match editing.kind.get() {
        AgentKind::Prompt => 1,
        AgentKind::NearHub if editing.offer.read_value().hub => 2,
        _ => return None,
    };
    let calls =
        calls_a_move * editing.offered().iter().map(|offer| offer.placement_calls).sum::<u32>();
    let budget =
        editing.fields.draft.read().calls_a_day.unwrap_or(editing.offer.read_value().calls_a_day);
    let whose = if calls_a_move == 1 && editing.own_server.get() {
        "of your model"
    } else {
        "at the arena's cost"
    };
    let what = if editing.existing.read_value().is_some() {
        "A new version's check and first pairs take"
    } else {
        "Its check and placement take"
    };
    Some(format!(
        "{what} up to {calls} calls {whose}, and more if it needs second tries. Games stop \
         starting at {budget} calls a day."
    ))
}
