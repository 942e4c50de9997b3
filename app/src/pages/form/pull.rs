//! A pull agent's part of the form: how it connects, and its key.

use leptos::html;
use leptos::prelude::*;
use model::Credentials;

use super::editor::{Editing, Existing};
use crate::browser::api;
use crate::parts::{Errand, Trouble};
use crate::viewer::CopyButton;

pub fn pull(editing: Editing) -> AnyView {
    let (errand, issued, sure) = (Errand::new(), RwSignal::new(None), RwSignal::new(false));
    let rotate = move |_| {
        let Some(Existing { id, token, .. }) = editing.existing.get_value() else { return };
        sure.set(false);
        errand.run(async move {
            api::post(&format!("/agents/{id}/key"), Some(&token), &())
                .await
                .map(|key| _ = issued.try_set(Some(key)))
        });
    };
    view! {
        <p class="quiet">
            "It runs anywhere, needs no address, and calls the "
            <a href="/docs/duel-api" target="_blank">
                "Duel API"
            </a> " with a key that you get on saving, by itself or through "
            <a href="/docs/connect" target="_blank">
                "outflank connect"
            </a> ". Its name has up to 8 letters or 4 Chinese characters, and cannot change."
        </p>
        <div class="actions" hidden=editing.existing.read_value().is_none()>
            <button type="button" on:click=move |_| sure.update(|sure| *sure = !*sure)>
                {move || if sure.get() { "Keep the key" } else { "Replace the key" }}
            </button>
            <button type="button" class="danger" hidden=move || !sure.get() on:click=rotate>
                "Yes, void the old key"
            </button>
        </div>
        <Trouble problem=errand.trouble />
        {move || issued.get().map(key)}
    }
    .into_any()
}

/// The only time that a key is shown.
pub fn key(Credentials { agent_id, key }: Credentials) -> impl IntoView {
    let (text, origin) = (NodeRef::<html::P>::new(), location().origin().unwrap_or_default());
    let call = format!(
        r#"curl {origin}/api/ai -d '{{"action":"list","agent_id":"{agent_id}","key":"{key}"}}'"#
    );
    view! {
        <section class="credentials" aria-label="Credentials">
            <p class="notice" role="status">
                "Copy the key now. It is shown only once."
            </p>
            <dl class="summary">
                <dt>"Address"</dt>
                <dd>
                    <code>{origin}"/api/ai"</code>
                </dd>
                <dt>"agent_id"</dt>
                <dd>
                    <code>{agent_id}</code>
                </dd>
                <dt>"key"</dt>
                <dd>
                    <code>{key}</code>
                </dd>
            </dl>
            <div class="command">
                <p node_ref=text>{call}</p>
                <CopyButton text />
            </div>
        </section>
    }
}
