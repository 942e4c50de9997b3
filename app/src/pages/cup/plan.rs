//! The operator's desk: planning a cup, and starting or calling off those that are planned.

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::{
    Admission, AgentId, Cup, CupBrief, CupGrant, CupPlan, CupStatus, Filler, Format, GameKind,
    Lobby, Millis, NewCup, Pool, Topic,
};

use super::roster::roster;
use crate::browser::{api, follow};
use crate::parts::choose::{choose, game_choices, innings_choices, labelled};
use crate::parts::{Errand, Form, FormTrouble, Trouble, bound_line, field};
use crate::{reads, words};

const FORMATS: [(Format, &str); 2] =
    [(Format::Knockout, "Knockout"), (Format::RoundRobin, "Round robin")];
const ADMISSIONS: [(Admission, &str); 3] = [
    (Admission::Open, "Open to all"),
    (Admission::Invitation, "By invitation"),
    (Admission::Roster, "Roster only"),
];
const POOLS: [(Pool, &str); 3] =
    [(Pool::Mixed, "Anyone"), (Pool::Agents, "Agents"), (Pool::People, "People")];
const FILLERS: [(Filler, &str); 2] = [(Filler::House, "House bots"), (Filler::Byes, "Byes")];
const REPEATS: [(Option<u32>, &str); 4] = [
    (None, "Once"),
    (Some(60), "Every hour"),
    (Some(1440), "Every day"),
    (Some(10_080), "Every week"),
];

fn spans(seconds: &[u32]) -> Vec<(u32, String)> {
    seconds.iter().map(|&seconds| (seconds, words::span(seconds))).collect()
}

#[component]
pub fn CupDesk(token: RwSignal<String>) -> impl IntoView {
    let (games, cups, errand) =
        (RwSignal::new(Vec::new()), RwSignal::new(Vec::new()), Errand::new());
    Effect::new(move || {
        spawn_local(async move {
            _ = games
                .try_set(reads::flat(reads::lobby().await).map(|read| read.1).unwrap_or_default())
        })
    });
    follow(
        || Some(Topic::Lobby),
        move |lobby: Lobby| {
            cups.set(
                lobby
                    .cups
                    .into_iter()
                    .filter(|cup| matches!(cup.status, CupStatus::Signup | CupStatus::Playing))
                    .collect(),
            );
        },
    );
    let row = move |cup: CupBrief| {
        let (path, sure) = (StoredValue::new(format!("/cups/{}", cup.id)), RwSignal::new(false));
        let order = move |starts: bool| {
            let (path, token) = (path.get_value(), token.get_untracked());
            errand.run(async move {
                match starts {
                    true => api::post::<Cup>(&format!("{path}/start"), Some(&token), &())
                        .await
                        .map(drop),
                    false => api::delete::<Cup>(&path, Some(&token)).await.map(drop),
                }
            });
        };
        view! {
            <li>
                <a href=path.get_value() target="_blank">
                    <bdi>{cup.title()}</bdi>
                </a>
                <span class="actions">
                    {(cup.status == CupStatus::Signup)
                        .then(|| {
                            view! {
                                <button class="small" on:click=move |_| order(true)>
                                    "Start now"
                                </button>
                            }
                        })}
                    <button class="small" on:click=move |_| sure.update(|sure| *sure = !*sure)>
                        {move || if sure.get() { "Keep it" } else { "Call off" }}
                    </button>
                    <button
                        class="small danger"
                        hidden=move || !sure.get()
                        on:click=move |_| order(false)
                    >
                        "Yes, call it off"
                    </button>
                </span>
            </li>
        }
    };
    view! {
        <section class="panel" hidden=move || cups.read().is_empty()>
            <header>
                <h2>"Cups"</h2>
            </header>
            <ul class="entries">
                <For
                    each=move || cups.get()
                    key=|cup: &CupBrief| (cup.id.clone(), cup.status)
                    children=row
                />
            </ul>
            <Trouble problem=errand.trouble />
        </section>
        {move || {
            let games = games.get();
            (!games.is_empty()).then(|| untrack(|| planner(token, &games)))
        }}
    }
}

fn planner(token: RwSignal<String>, games: &[GameKind]) -> AnyView {
    let (errand, usual, created) =
        (Errand::new(), CupPlan::default(), RwSignal::new(None::<CupGrant>));
    let [name, prize, start] = [(); 3].map(|()| RwSignal::new(String::new()));
    let (game, format, filler) =
        (RwSignal::new(games[0]), RwSignal::new(usual.format), RwSignal::new(usual.filler));
    let (admission, pool, repeat) =
        (RwSignal::new(usual.admission), RwSignal::new(usual.pool), RwSignal::new(None));
    let [seats, signup, no_show, clock, limit, innings] = [
        usual.seats,
        usual.signup_minutes * 60,
        usual.no_show_seconds,
        usual.move_seconds,
        usual.game_seconds,
        usual.innings,
    ]
    .map(RwSignal::new);
    let entered = RwSignal::new(Vec::<AgentId>::new());
    // Where nobody can sign up, a spare seat would put a house bot among the roster.
    let is_closed = move || admission.get() == Admission::Roster;
    Effect::new(move || {
        let least = if is_closed() { 4 } else { seats.get_untracked() };
        seats.set((entered.read().len() as u32).clamp(least, 32));
    });
    Effect::new(move || {
        if is_closed() {
            filler.set(Filler::Byes);
        }
    });
    let create = move || {
        let plan = untrack(|| CupPlan {
            name: name.get(),
            game: game.get(),
            format: format.get(),
            seats: seats.get(),
            admission: admission.get(),
            pool: pool.get(),
            filler: filler.get(),
            roster: entered.get(),
            prize: prize.get(),
            signup_minutes: signup.get() / 60,
            repeat_minutes: repeat.get(),
            no_show_seconds: no_show.get(),
            move_seconds: clock.get(),
            game_seconds: limit.get(),
            innings: innings.get(),
        });
        // The browser reads a time without a zone as local time.
        let start_at = Some(start.get_untracked())
            .filter(|typed| !typed.is_empty())
            .map(|typed| js_sys::Date::parse(&typed) as Millis);
        let token = token.get_untracked();
        created.set(None);
        errand.run(async move {
            api::post("/cups", Some(&token), &NewCup { plan, start_at })
                .await
                .map(|grant| _ = created.try_set(Some(grant)))
        });
    };
    let told = move |CupGrant { id, invite }| {
        let address = format!(
            "/cups/{id}{}",
            invite.map(|invite| format!("?invite={invite}")).unwrap_or_default()
        );
        let link = location().origin().unwrap_or_default() + &address;
        view! {
            <p class="notice good" role="status">
                <span>
                    "The cup is planned. Its link: "<a href=address target="_blank">
                        {link}
                    </a>
                </span>
            </p>
        }
    };
    let (trouble, games) = (errand.trouble, game_choices(games));
    view! {
        <section class="panel padded">
            <h2>"Plan a cup"</h2>
            <Form on_submit=create>
                {field(trouble, "name", "Name", "", bound_line("name", "text", "", name))}
                <div class="settings">
                    {choose(trouble, ("game", "Game"), games, game)}
                    {choose(trouble, ("format", "Format"), labelled(&FORMATS), format)}
                    {choose(
                        trouble,
                        ("seats", "Seats"),
                        (4..=32).map(|seats| (seats, seats.to_string())).collect(),
                        seats,
                    )} {choose(trouble, ("filler", "For empty seats"), labelled(&FILLERS), filler)}
                    {choose(trouble, ("admission", "Signup"), labelled(&ADMISSIONS), admission)}
                    {choose(trouble, ("pool", "For"), labelled(&POOLS), pool)}
                    {choose(
                        trouble,
                        ("signup_minutes", "Signup lasts"),
                        spans(&[300, 1800, 3600, 86_400, 604_800]),
                        signup,
                    )} {choose(trouble, ("repeat_minutes", "Held"), labelled(&REPEATS), repeat)}
                </div>
                {field(
                    trouble,
                    "start_at",
                    "Start",
                    "In your time zone. Left blank, signup opens now.",
                    bound_line("start_at", "datetime-local", "", start),
                )} {roster(trouble, game, entered)} <details class="more">
                    <summary>"Prize and clocks"</summary>
                    {field(
                        trouble,
                        "prize",
                        "Prize",
                        "Optional.",
                        bound_line("prize", "text", "", prize),
                    )}
                    <div class="settings">
                        {choose(
                            trouble,
                            ("no_show_seconds", "Time to show up"),
                            spans(&[60, 300, 900, 3600]),
                            no_show,
                        )}
                        {choose(
                            trouble,
                            ("move_seconds", "Time a move"),
                            spans(&[10, 30, 60, 180, 600]),
                            clock,
                        )}
                        {choose(
                            trouble,
                            ("game_seconds", "Time a game"),
                            spans(&[600, 1200, 3600, 14_400, 86_400]),
                            limit,
                        )}
                        {choose(
                            trouble,
                            ("innings", "Baseball innings"),
                            innings_choices(),
                            innings,
                        )}
                    </div>
                </details> <FormTrouble trouble /> {move || created.get().map(told)}
                <div class="actions">
                    <button class="primary">"Create the cup"</button>
                </div>
            </Form>
        </section>
    }
    .into_any()
}
