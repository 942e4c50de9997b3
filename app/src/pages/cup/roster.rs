//! The agents that the operator enters in a cup.

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::{AgentBrief, AgentId, AgentKind, AgentList, AgentStatus, GameKind, Problem};

use crate::browser::api;
use crate::parts::field;

/// The roster lists this many pages of agents.
const PAGES: u32 = 25;

/// By name, to be checked against a class list.
async fn of_game(game: GameKind) -> Result<Vec<AgentBrief>, Problem> {
    let mut agents = Vec::new();
    for page in 1..=PAGES {
        let list: AgentList = api::get(&format!("/agents?game={game}&page={page}"), None).await?;
        agents.extend(list.agents);
        if !list.paging.more {
            break;
        }
    }
    agents.retain(|agent| agent.status != AgentStatus::Disabled);
    agents.sort_by_cached_key(|agent| agent.name.to_lowercase());
    Ok(agents)
}

pub fn roster(
    trouble: RwSignal<Option<Problem>>,
    game: RwSignal<GameKind>,
    entered: RwSignal<Vec<AgentId>>,
) -> AnyView {
    let agents = RwSignal::new(Vec::<AgentBrief>::new());
    Effect::new(move || {
        let asked = game.get();
        entered.set(Vec::new());
        spawn_local(async move {
            let found = of_game(asked).await;
            if game.try_get_untracked() == Some(asked) {
                found.map_or_else(|problem| trouble.set(Some(problem)), |found| agents.set(found));
            }
        });
    });
    let listed = move |is_pending: bool| {
        let agents = agents.get().into_iter();
        agents.filter(move |agent| (agent.status == AgentStatus::Pending) == is_pending)
    };
    let left_out = move || {
        let link = |agent: AgentBrief| {
            view! {
                <a href=format!("/agents/{}", agent.id) target="_blank">
                    <bdi>{agent.name}</bdi>
                </a>
            }
        };
        let links: Vec<_> = listed(true).map(link).collect();
        (!links.is_empty()).then(|| {
            view! { <p class="left-out">"Left out until they pass their check:" {links}</p> }
        })
    };
    let tick = move |agent: AgentBrief| {
        let id = StoredValue::new(agent.id);
        let set = move |event| {
            entered.update(|ids| {
                ids.retain(|other| *other != *id.read_value());
                ids.extend(event_target_checked(&event).then(|| id.get_value()));
            })
        };
        view! {
            <label class="check">
                <input
                    type="checkbox"
                    prop:checked=move || entered.read().contains(&id.read_value())
                    on:change=set
                />
                <bdi>{agent.name}</bdi>
            </label>
        }
    };
    let all_programs = move |_| {
        let agents = untrack(|| listed(false));
        entered.set(
            agents.filter(|agent| agent.kind == AgentKind::Program).map(|agent| agent.id).collect(),
        );
    };
    let list = view! {
        <div id="roster" class="roster" role="group" aria-label="Roster" tabindex="-1">
            <div class="checks">{move || listed(false).map(tick).collect_view()}</div>
            {left_out}
            <div class="actions">
                <button type="button" class="small" on:click=all_programs>
                    "All programs"
                </button>
                <button type="button" class="small" on:click=move |_| entered.set(Vec::new())>
                    "None"
                </button>
            </div>
        </div>
    };
    field(
        trouble,
        "roster",
        "Roster",
        "Optional: the agents that you enter yourself.",
        list.into_any(),
    )
}
