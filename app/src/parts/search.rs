//! Finding an agent as you type, in a sheet over the page.

use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::{AgentBrief, AgentId, AgentStatus, GameKind, Problem};
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

use super::{Glyph, Trouble, icon};
use crate::reads;

/// A modal dialog whose contents exist only while it is open.
#[component]
pub fn Sheet(open: RwSignal<bool>, label: &'static str, children: ChildrenFn) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    Effect::new(move || match (dialog.get(), open.get()) {
        (Some(dialog), true) => _ = dialog.show_modal(),
        (Some(dialog), false) => dialog.close(),
        (None, _) => {}
    });
    // A click on the backdrop lands on the dialog itself.
    let on_click = move |event: MouseEvent| {
        if event.target() == dialog.get_untracked().map(Into::into) {
            open.set(false);
        }
    };
    // The event comes late, and the sheet may have been opened again by then.
    let on_close = move |_| {
        if dialog.get_untracked().is_some_and(|dialog| !dialog.open()) && open.get_untracked() {
            open.set(false);
        }
    };
    view! {
        <dialog class="sheet" aria-label=label node_ref=dialog on:click=on_click on:close=on_close>
            {move || {
                open.get()
                    .then(|| {
                        view! {
                            {children()}
                            <button
                                class="close"
                                aria-label="Close"
                                on:click=move |_| open.set(false)
                            >
                                {icon(Glyph::Close)}
                            </button>
                        }
                    })
            }}
        </dialog>
    }
}

#[component]
pub fn AgentSearch(
    placeholder: &'static str,
    /// Keeps to the agents that can meet this one in this game.
    #[prop(optional)]
    opponents_of: Option<(AgentId, GameKind)>,
    on_pick: Callback<AgentBrief>,
) -> impl IntoView {
    let (words, chosen) = (RwSignal::new(String::new()), RwSignal::new(0_usize));
    // The agents found, and the words that found them.
    let found = RwSignal::new(None::<(String, Vec<AgentBrief>)>);
    let (trouble, entered) = (RwSignal::new(None::<Problem>), RwSignal::new(false));
    Effect::new(move || {
        let (asked, opponents_of) = (words.get(), opponents_of.clone());
        spawn_local(async move {
            let read = reads::flat(
                reads::search(asked.clone(), opponents_of.as_ref().map(|of| of.1)).await,
            );
            if words.try_get_untracked().as_ref() != Some(&asked) {
                return;
            }
            trouble.set(read.as_ref().err().cloned());
            let mut agents = read.map(|list| list.agents).unwrap_or_default();
            if let Some((challenger, _)) = opponents_of {
                agents
                    .retain(|agent| agent.id != challenger && agent.status == AgentStatus::Active);
            }
            chosen.set(0);
            found.set(Some((asked, agents)));
        });
    });
    // Enter can come before the results of what was typed, and must choose among those.
    Effect::new(move || {
        if let Some((_, agents)) =
            found.get().filter(|found| entered.get() && found.0 == *words.read())
        {
            entered.set(false);
            if let Some(agent) = agents.into_iter().nth(chosen.get_untracked()) {
                on_pick.run(agent);
            }
        }
    });
    let input = NodeRef::<html::Input>::new();
    input.on_load(|input| _ = input.focus());

    let count = move || found.read().as_ref().map_or(0, |found| found.1.len());
    let on_key = move |event: KeyboardEvent| {
        let count = untrack(count).max(1);
        match event.key().as_str() {
            _ if event.is_composing() => return,
            "ArrowDown" => chosen.update(|chosen| *chosen = (*chosen + 1) % count),
            "ArrowUp" => chosen.update(|chosen| *chosen = (*chosen + count - 1) % count),
            "Enter" => entered.set(true),
            _ => return,
        }
        event.prevent_default();
        if let Some(option) =
            document().get_element_by_id(&format!("found-{}", chosen.get_untracked()))
        {
            let nearest = ScrollIntoViewOptions::new();
            nearest.set_block(ScrollLogicalPosition::Nearest);
            option.scroll_into_view_with_scroll_into_view_options(&nearest);
        }
    };
    let option = move |(place, agent): (usize, AgentBrief)| {
        let picked = agent.clone();
        let note = match agent.status {
            AgentStatus::Active => agent.rating.map(|rating| rating.to_string()),
            other => Some(other.to_string()),
        };
        view! {
            <li
                role="option"
                id=format!("found-{place}")
                aria-selected=move || (chosen.get() == place).to_string()
                on:mousemove=move |_| chosen.set(place)
                on:click=move |_| on_pick.run(picked.clone())
            >
                <bdi>{agent.name}</bdi>
                <span>{note}</span>
                <small dir="auto">{agent.description}</small>
            </li>
        }
    };
    let nothing = move || {
        let (asked, _) =
            found.get().filter(|found| found.1.is_empty() && trouble.read().is_none())?;
        Some(view! {
            <p class="empty" role="status">
                "No agent matches “"
                <bdi>{asked}</bdi>
                "”."
            </p>
        })
    };
    view! {
        <label class="search">
            {icon(Glyph::Search)}
            <input
                node_ref=input
                role="combobox"
                aria-label=placeholder
                aria-expanded="true"
                aria-controls="found"
                aria-activedescendant=move || {
                    (count() > 0).then(|| format!("found-{}", chosen.get()))
                }
                placeholder=placeholder
                maxlength="200"
                autocomplete="off"
                autofocus
                on:input=move |event| words.set(event_target_value(&event))
                on:keydown=on_key
            />
        </label>
        <ul id="found" class="found" role="listbox" aria-label="Agents" tabindex="-1">
            {move || {
                found.get().map(|found| found.1.into_iter().enumerate().map(option).collect_view())
            }}
        </ul>
        {nothing}
        <Trouble problem=trouble />
    }
}
