//! Controls for plain settings, each bound to a signal.

use leptos::prelude::*;
use model::Problem;

use super::field;

/// A labelled drop-down list.
pub fn choose<T: Clone + PartialEq + Send + Sync + 'static>(
    trouble: RwSignal<Option<Problem>>,
    (name, label): (&'static str, &'static str),
    choices: Vec<(T, String)>,
    chosen: RwSignal<T>,
) -> AnyView {
    let (values, labels): (Vec<T>, Vec<String>) = choices.into_iter().unzip();
    let values = StoredValue::new(values);
    let place =
        Memo::new(move |_| values.read_value().iter().position(|value| *value == *chosen.read()));
    let pick = Callback::new(move |place: usize| chosen.set(values.read_value()[place].clone()));
    field(trouble, name, label, "", list(name, labels, place, pick))
}

fn list(
    name: &'static str,
    labels: Vec<String>,
    place: Memo<Option<usize>>,
    pick: Callback<usize>,
) -> AnyView {
    let option = |(at, label): (usize, String)| {
        let selected = Signal::derive(move || place.get() == Some(at));
        view! {
            <option value=at selected=selected.get_untracked() prop:selected=selected>
                {label}
            </option>
        }
    };
    view! {
        <select
            id=name
            aria-describedby=format!("{name}-note")
            on:change=move |event| pick.run(event_target_value(&event).parse().unwrap_or(0))
        >
            {labels.into_iter().enumerate().map(option).collect_view()}
        </select>
    }
    .into_any()
}

pub fn labelled<T: Copy>(choices: &[(T, &str)]) -> Vec<(T, String)> {
    choices.iter().map(|&(value, label)| (value, label.into())).collect()
}

pub fn game_choices(games: &[model::GameKind]) -> Vec<(model::GameKind, String)> {
    games.iter().map(|&game| (game, crate::words::game(game).into())).collect()
}

pub fn innings_choices() -> Vec<(u32, String)> {
    (1..=9).map(|innings| (innings, innings.to_string())).collect()
}
