//! A cup: its signup, then its bracket or cross table, live.

mod entry;
mod plan;
mod roster;
mod ties;

use leptos::prelude::*;
use leptos_meta::Title;
use model::{Cup, CupId, CupPlan, CupStatus, Entrant, Filler, Format, GameKind, Millis, Topic};

pub use plan::CupDesk;

use super::lobby::cup_standing;
use super::{loaded, param};
use crate::browser::{arena_time, follow};
use crate::{reads, words};

#[component]
pub fn CupPage() -> impl IntoView {
    let id = param::<CupId>("id");
    let cup = Resource::new(move || id.get(), |id| async { reads::flat(reads::cup(id).await) });
    loaded(cup, |(cup, read_at)| page(cup, read_at))
}

fn page(cup: Cup, read_at: Millis) -> AnyView {
    let (id, title, plan, now) =
        (cup.brief.id.clone(), cup.brief.title(), cup.plan.clone(), arena_time(read_at));
    let (topic, cup) = (Topic::Cup(id.clone()), RwSignal::new(cup));
    follow(move || Some(topic.clone()), move |update| cup.set(update));
    let is_drawn = Memo::new(move |_| !cup.read().rounds.is_empty());
    let is_round_robin = plan.format == Format::RoundRobin;
    let download = |file: &str, saved: &str, text: &'static str| {
        view! {
            <a
                class="button small"
                href=format!("/api/v1/cups/{id}{file}")
                download=format!("cup-{id}-{saved}")
            >
                {text}
            </a>
        }
    };
    view! {
        <Title text=title.clone() />
        <div class="cup">
            <header>
                <h1 dir="auto">{title}</h1>
                <p class="quiet">
                    {words::game(plan.game)}" · "
                    {if is_round_robin { "round robin" } else { "knockout" }}
                    {(!plan.prize.is_empty())
                        .then(|| {
                            view! {
                                " · prize: "
                                <bdi>{plan.prize.clone()}</bdi>
                            }
                        })}
                </p>
                <p class="standing" class:won=move || cup.read().brief.status == CupStatus::Ended>
                    {move || cup_standing(&cup.read().brief, now.get())}
                </p>
                <div class="actions" hidden=move || !is_drawn.get()>
                    {download("/results.csv", "results.csv", "Results (CSV)")}
                    {download("/games.csv", "games.csv", "Games (CSV)")}
                    {download("", "results.json", "Results (JSON)")}
                    {download("/games", "games.json", "Games (JSON)")}
                </div>
            </header>
            <entry::Entry cup now />
            {move || match is_drawn.get() {
                false => entrants(cup).into_any(),
                true => {
                    view! {
                        {is_round_robin.then(|| view! { <ties::CrossTable cup /> })}
                        <ties::Rounds cup />
                    }
                        .into_any()
                }
            }}
            <div class="about">
                <p>{terms(&plan)}" "<a href="/docs/cups">"All the rules"</a></p>
            </div>
        </div>
    }
    .into_any()
}

fn terms(plan: &CupPlan) -> String {
    let time = |seconds: u32| words::span(seconds);
    let tie = match plan.game {
        GameKind::Baseball => {
            format!("A tie is one game of {}.", words::count(plan.innings, "inning"))
        }
        _ => "A tie is two games with sides swapped.".into(),
    };
    let filler =
        if plan.filler == Filler::House { " House bots take the seats that are left." } else { "" };
    format!(
        "{tie} Level points go to fewer forfeits, then to the higher score, then to the earlier signup. \
         Players have {} to take their seats and {} a move, and after {} a game goes to its leader.{filler}",
        time(plan.no_show_seconds),
        time(plan.move_seconds),
        time(plan.game_seconds),
    )
}

fn named(entrant: &Entrant, game: GameKind) -> impl IntoView + use<> {
    view! {
        <a href=entrant.agent.as_ref().map(|agent| format!("/agents/{agent}?game={game}"))>
            <bdi>{entrant.name.clone()}</bdi>
        </a>
    }
}

fn entrants(cup: RwSignal<Cup>) -> impl IntoView {
    let game = cup.read_untracked().plan.game;
    let row = move |entrant: Entrant| {
        let kind = if entrant.agent.is_some() { "agent" } else { "person" };
        view! { <li>{named(&entrant, game)}<small>{kind}</small></li> }
    };
    view! {
        <section class="panel">
            <header>
                <h2>"Entrants"</h2>
            </header>
            <ol class="entries">
                <For
                    each=move || cup.read().entrants.clone()
                    key=|entrant| (entrant.number, entrant.name.clone())
                    children=row
                />
            </ol>
            <p class="empty" hidden=move || !cup.read().entrants.is_empty()>
                "Nobody has entered yet."
            </p>
        </section>
    }
}
