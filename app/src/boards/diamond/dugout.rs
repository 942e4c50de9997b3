//! A player's buttons. They stay in place from play to play, so a finger or the focus can too.

use leptos::prelude::*;
use rules::baseball::{Action, Item, Phase};

use super::Field;

const ITEMS: [(&str, &str); 6] = [
    ("Big bat", "This batter's single is a double"),
    ("Steal", "4 in 6: the runner on first takes second. Else he is out"),
    ("Bunt", "The batter is out. 4 in 6: every runner moves up"),
    ("Mist", "3 in 6: runners move up. 1 in 6: a double play"),
    ("Gamble", "4 in 6: out. Else a triple or a home run"),
    ("Renew", "3 in 6: this half's items can be used again"),
];

const STYLES: [(&str, &str); 5] = [
    ("bbb", "Almost all balls"),
    ("bb", "Mostly balls"),
    ("bs", "Even"),
    ("ss", "Mostly strikes"),
    ("sss", "Almost all strikes"),
];

/// The safe way forward, and the other one if there is a choice.
fn ways(field: &Field) -> [Option<(Action, &'static str)>; 2] {
    match field.situation.batter.phase {
        Phase::Choose => [
            Some((Action::TakeSingle, "Take the single")),
            Some((Action::RollSecond, "Second die")),
        ],
        _ if field.situation.awaits_pitch() => {
            [Some((Action::Swing, "Swing")), Some((Action::Read, "Let it go by"))]
        }
        _ => [Some((Action::Roll, "Roll")), None],
    }
}

pub(super) fn dugout(field: Memo<Field>, open: Signal<bool>, on_move: Callback<String>) -> AnyView {
    let button =
        move |class: &'static str, title: &'static str, offer: Signal<Option<(Action, String)>>| {
            let legal = move || {
                let action = offer.read().as_ref()?.0;
                field.read().situation.actions().find(|&legal| legal == action && open.get())
            };
            view! {
                <button
                    class=class
                    title=(!title.is_empty()).then_some(title)
                    hidden=move || offer.read().is_none()
                    aria-disabled=move || legal().is_none().to_string()
                    on:click=move |_| {
                        if let Some(action) = untrack(legal) {
                            on_move.run(action.to_string());
                        }
                    }
                >
                    {move || offer.get().map(|offer| offer.1)}
                </button>
            }
        };
    let way = |at: usize| {
        Signal::derive(move || ways(&field.read())[at].map(|way| (way.0, way.1.into())))
    };
    let item = |(item, (name, effect)): (Item, (&'static str, &'static str))| {
        button("small", effect, Some((Action::Use(item), name.to_owned())).into())
    };
    let mode = Signal::derive(move || {
        let situation = &field.read().situation;
        let is_on = situation.bs_enabled[situation.batting];
        Some((
            Action::SetMode(!is_on),
            format!("Turn pitches {}", if is_on { "off" } else { "on" }),
        ))
    });
    let style =
        |(style, name): (&'static str, &'static str)| view! { <option value=style>{name}</option> };
    view! {
        <div class="dugout">
            <div class="ways">{button("primary", "", way(0))} {button("", "", way(1))}</div>
            <div class="items" role="group" aria-label="Items, three a half">
                {Item::ALL.into_iter().zip(ITEMS).map(item).collect_view()}
            </div>
            <div class="tactics">
                {button("small", "Face each pitch, with balls and strikes", mode)}
                <label title="It is secret, and holds from your next half in the field at the latest">
                    "Your pitching "
                    <select on:change=move |event| {
                        on_move.run(format!("set_pitch:{}", event_target_value(&event)))
                    }>
                        <option selected disabled>
                            "As before"
                        </option>
                        {STYLES.map(style)}
                    </select>
                </label>
            </div>
        </div>
    }
    .into_any()
}
