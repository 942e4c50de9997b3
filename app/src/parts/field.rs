//! A labelled control that shows the refusal which names it.

use leptos::prelude::*;
use model::Problem;
use wasm_bindgen::JsCast;

/// `name` is the field's in the API. The control has it as its id, and `NAME-note` describes it.
pub fn field(
    trouble: RwSignal<Option<Problem>>,
    name: &'static str,
    label: &'static str,
    help: impl Into<String>,
    control: AnyView,
) -> AnyView {
    let (help, problem) = (
        help.into(),
        Memo::new(move |_| trouble.get().filter(|problem| problem.field.as_deref() == Some(name))),
    );
    Effect::new(move || {
        let Some(control) = problem.with(|_| document().get_element_by_id(name)) else { return };
        let wrong = problem.read().is_some();
        let _ = control.set_attribute("aria-invalid", if wrong { "true" } else { "false" });
        if wrong {
            if let Ok(Some(folded)) = control.closest("details") {
                let _ = folded.set_attribute("open", "");
            }
            // A code editor stands in for its hidden text area.
            let editor = control
                .parent_element()
                .and_then(|field| field.query_selector("[contenteditable]").ok()?);
            let _ = editor.unwrap_or(control).unchecked_into::<web_sys::HtmlElement>().focus();
        }
    });
    view! {
        <div class="field">
            <label for=name>{label}</label>
            {control}
            <small id=format!("{name}-note") class:wrong=move || problem.read().is_some()>
                {move || problem.get().map_or_else(|| help.clone(), |problem| problem.message)}
            </small>
        </div>
    }
    .into_any()
}

/// One line of text. `kind` is the input's type.
pub fn line(
    name: &'static str,
    kind: &'static str,
    placeholder: Signal<String>,
    value: Signal<String>,
    set: Callback<String>,
) -> AnyView {
    view! {
        <input
            id=name
            type=kind
            aria-describedby=format!("{name}-note")
            autocomplete=match (kind, name) {
                ("password", "pin") => "current-password",
                ("password", _) => "new-password",
                _ => "off",
            }
            autocapitalize="none"
            spellcheck="false"
            placeholder=placeholder
            value=value.get_untracked()
            prop:value=value
            on:input=move |event| set.run(event_target_value(&event))
        />
    }
    .into_any()
}

/// One line of text that a signal holds.
pub fn bound_line(
    name: &'static str,
    kind: &'static str,
    placeholder: &str,
    text: RwSignal<String>,
) -> AnyView {
    line(
        name,
        kind,
        placeholder.to_owned().into(),
        text.into(),
        Callback::new(move |typed| text.set(typed)),
    )
}

/// A form that can be filled in only once the page is live, so that nothing typed is lost and no
/// PIN ends up in an address.
#[component]
pub fn Form(on_submit: impl Fn() + 'static, children: Children) -> impl IntoView {
    let asleep = RwSignal::new(true);
    Effect::new(move || asleep.set(false));
    view! {
        <form on:submit=move |event| {
            event.prevent_default();
            on_submit();
        }>
            <fieldset disabled=asleep>{children()}</fieldset>
        </form>
    }
}

/// A refusal, unless the field that it names is on the page to show it.
#[component]
pub fn FormTrouble(trouble: RwSignal<Option<Problem>>) -> impl IntoView {
    let is_shown = |problem: &Problem| {
        problem
            .field
            .as_ref()
            .is_some_and(|name| document().get_element_by_id(&format!("{name}-note")).is_some())
    };
    view! {
        <super::Trouble problem=Signal::derive(move || {
            trouble.get().filter(|problem| !is_shown(problem))
        }) />
    }
}
