//! The part of the form for source code.

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::{Judging, Language, Problem, ProgramStyle, SOURCE_LIMIT};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::editor::Editing;
use super::fields::{Fields, choices};
use crate::browser::api;
use crate::parts::{Trouble, field};
use crate::words::limits;

#[wasm_bindgen]
extern "C" {
    /// Set by the shell. It loads `editor.js`, which lays an editor over the text area.
    fn outflankEdit(area: &web_sys::HtmlTextAreaElement, language: &str);
}

pub fn program(editing: Editing) -> AnyView {
    let judging = RwSignal::new(None::<Result<Judging, Problem>>);
    Effect::new(move || {
        spawn_local(async move { _ = judging.try_set(Some(api::get("/languages", None).await)) })
    });
    let shown = move || match judging.get() {
        None => view! {
            <p class="quiet" role="status">
                "Looking for compilers…"
            </p>
        }
        .into_any(),
        Some(Err(problem)) => view! { <Trouble problem=Some(problem) /> }.into_any(),
        Some(Ok(Judging { unavailable: Some(why), .. })) => {
            view! { <p class="notice">{why}</p> }.into_any()
        }
        Some(Ok(judging)) if judging.languages.is_empty() => {
            view! { <p class="notice">"This arena has no compiler or interpreter installed."</p> }
                .into_any()
        }
        Some(Ok(judging)) => untrack(|| source(editing, judging)),
    };
    shown.into_any()
}

fn source(Editing { fields, style, .. }: Editing, judging: Judging) -> AnyView {
    let (language, text) =
        (fields.get(|draft| &mut draft.language), fields.get(|draft| &mut draft.source));
    if language.get().is_none() {
        fields.set(
            |draft| &mut draft.language,
            judging.languages.first().map(|installed| installed.language),
        );
    }
    // A starter gives way to another; the author's own text only to the button.
    let starter = RwSignal::new(None::<String>);
    Effect::new(move || {
        let asked = (language.get(), style.get());
        spawn_local(async move {
            let Some(path) =
                asked.0.map(|language| format!("/starters/{language}?style={}", asked.1))
            else {
                return;
            };
            let Ok(fetched) = api::text(&path).await else { return };
            if language.try_get_untracked().zip(style.try_get_untracked()) == Some(asked) {
                if text.read_untracked().is_none()
                    || text.get_untracked() == starter.get_untracked()
                {
                    fields.set(|draft| &mut draft.source, Some(fetched.clone()));
                }
                starter.set(Some(fetched));
            }
        });
    });

    let area = NodeRef::<html::Textarea>::new();
    Effect::new(move || {
        if let Some((area, language)) = area.get().zip(language.get()) {
            area.set_value(&text.get().unwrap_or_default());
            outflankEdit(&area, language.into());
        }
    });
    let control = view! {
        <textarea
            id="source"
            rows="24"
            spellcheck="false"
            aria-describedby="source-note"
            node_ref=area
            on:input=move |event| {
                fields.set(|draft| &mut draft.source, Some(event_target_value(&event)))
            }
        ></textarea>
    };
    let help = format!(
        "Each move has {}. What it writes to standard error is shown beside the move.",
        limits(judging.limits)
    );
    let installed: Vec<_> = judging
        .languages
        .iter()
        .map(|found| {
            (found.language.to_string(), format!("{} {}", found.language.title(), found.version))
        })
        .collect();
    let set_language = Callback::new(move |name: String| {
        fields.set(|draft| &mut draft.language, name.parse().ok())
    });
    let chosen = Signal::derive(move || language.get().map(|language| language.to_string()));
    let styles = choices(&[
        ("function", "A choose_move function"),
        ("afresh", "A whole program"),
        ("stays_running", "A whole program that stays running"),
    ]);
    let set_style = Callback::new(move |name: String| {
        style.set(name.parse().unwrap_or(ProgramStyle::Function))
    });
    let styled = Signal::derive(move || Some(style.get().to_string()));
    let differs = move || starter.read().is_some() && starter.get() != text.get();
    view! {
        <div class="pair-of-fields">
            {fields.select("language", "Language", "", installed, chosen, set_language)}
            {fields.select("style", "Starter", "", styles, styled, set_style)}
        </div>
        {field(fields.trouble, "source", "Source", help, control.into_any())}
        <div class="actions">
            <label class="upload">
                "Upload a file"
                <input
                    type="file"
                    class="unseen"
                    on:change=move |event| upload(fields, &event_target(&event))
                />
            </label>
            <button
                type="button"
                class="small"
                hidden=move || !differs()
                on:click=move |_| fields.set(|draft| &mut draft.source, starter.get_untracked())
            >
                "Replace with the starter"
            </button>
        </div>
    }
    .into_any()
}

fn upload(fields: Fields, input: &web_sys::HtmlInputElement) {
    let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
    // Or choosing the same file again, after an edit elsewhere, would do nothing.
    input.set_value("");
    if file.size() > SOURCE_LIMIT as f64 {
        return fields.trouble.set(Some(Problem::in_field(
            "source",
            format!("That file is larger than {} KB.", SOURCE_LIMIT / 1024),
        )));
    }
    spawn_local(async move {
        let text = JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string());
        fields.trouble.try_set(None);
        fields.draft.try_update(|draft| {
            draft.source = text.map(|text| text.replace("\r\n", "\n")).or(draft.source.take());
            draft.language = Language::of_file(&file.name()).or(draft.language);
        });
    });
}
