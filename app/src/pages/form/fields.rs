//! The form's controls, each tied to one field of the draft.

use leptos::prelude::*;
use model::{Draft, Problem};

use crate::parts::{field, line};

type Lens<T> = fn(&mut Draft) -> &mut Option<T>;

#[derive(Clone, Copy)]
pub struct Fields {
    pub draft: RwSignal<Draft>,
    pub trouble: RwSignal<Option<Problem>>,
}

impl Fields {
    pub fn get<T: Clone + PartialEq + Send + Sync + 'static>(
        self,
        lens: Lens<T>,
    ) -> Memo<Option<T>> {
        Memo::new(move |_| lens(&mut self.draft.get()).take())
    }

    pub fn set<T>(self, lens: Lens<T>, value: Option<T>) {
        self.draft.update(|draft| *lens(draft) = value);
    }

    pub fn line(
        self,
        name: &'static str,
        kind: &'static str,
        placeholder: &str,
        lens: Lens<String>,
    ) -> AnyView {
        let value = self.get(lens);
        let value = Signal::derive(move || value.get().unwrap_or_default());
        line(
            name,
            kind,
            placeholder.to_owned().into(),
            value,
            Callback::new(move |typed| self.set(lens, Some(typed))),
        )
    }

    pub fn text(
        self,
        name: &'static str,
        label: &'static str,
        help: &str,
        placeholder: &str,
        lens: Lens<String>,
    ) -> AnyView {
        field(self.trouble, name, label, help, self.line(name, "text", placeholder, lens))
    }

    pub fn area(
        self,
        name: &'static str,
        label: &'static str,
        help: &str,
        rows: u32,
        lens: Lens<String>,
    ) -> AnyView {
        let value = self.get(lens);
        let control = view! {
            <textarea
                id=name
                rows=rows
                dir="auto"
                aria-describedby=format!("{name}-note")
                prop:value=move || value.get().unwrap_or_default()
                on:input=move |event| self.set(lens, Some(event_target_value(&event)))
            ></textarea>
        };
        field(self.trouble, name, label, help, control.into_any())
    }

    /// Left blank it is `usual`. What is no whole number is sent as one that the arena refuses.
    pub fn number(
        self,
        name: &'static str,
        label: &'static str,
        help: &str,
        usual: &str,
        lens: Lens<u32>,
    ) -> AnyView {
        let typed = RwSignal::new(
            self.get(lens).get_untracked().map(|number| number.to_string()).unwrap_or_default(),
        );
        // In an edit a field that is left out would stay as it is.
        let blank = usual.parse().unwrap_or(0);
        let set = Callback::new(move |text: String| {
            let digits: String = text.split_whitespace().collect();
            self.set(
                lens,
                Some(if digits.is_empty() { blank } else { digits.parse().unwrap_or(u32::MAX) }),
            );
            typed.set(text);
        });
        let control = line(name, "text", usual.to_owned().into(), typed.into(), set)
            .attr("inputmode", "numeric");
        field(self.trouble, name, label, help, control.into_any())
    }

    pub fn flag(self, label: &'static str, usual: bool, lens: Lens<bool>) -> AnyView {
        let value = self.get(lens);
        checkbox(
            label,
            Signal::derive(move || value.get().unwrap_or(usual)),
            Callback::new(move |on| self.set(lens, Some(on))),
        )
    }

    /// `choices` are values as the API writes them, with their labels.
    pub fn select(
        self,
        name: &'static str,
        label: &'static str,
        help: &str,
        choices: Vec<(String, String)>,
        chosen: Signal<Option<String>>,
        set: Callback<String>,
    ) -> AnyView {
        let option = |(value, label): (String, String)| {
            let own = Some(value.clone());
            let selected = Signal::derive(move || chosen.get() == own);
            view! {
                <option value=value selected=selected.get_untracked() prop:selected=selected>
                    {label}
                </option>
            }
        };
        let control = view! {
            <select
                id=name
                aria-describedby=format!("{name}-note")
                on:change=move |event| set.run(event_target_value(&event))
            >
                {choices.into_iter().map(option).collect_view()}
            </select>
        };
        field(self.trouble, name, label, help, control.into_any())
    }
}

pub fn checkbox(label: &'static str, checked: Signal<bool>, set: Callback<bool>) -> AnyView {
    view! {
        <label class="check">
            <input
                type="checkbox"
                checked=checked.get_untracked()
                prop:checked=checked
                on:change=move |event| set.run(event_target_checked(&event))
            />
            {label}
        </label>
    }
    .into_any()
}

pub fn choices(listed: &[(&str, &str)]) -> Vec<(String, String)> {
    listed.iter().map(|&(value, label)| (value.into(), label.into())).collect()
}
