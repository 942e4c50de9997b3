use leptos::prelude::*;
use leptos::task::spawn_local;
use model::{AgentBrief, AgentId, Code, GameKind, HostedGame, NewGame, Side};

use crate::boards::Look;
use crate::browser::Seats;
use crate::parts::{Errand, Trouble};
use crate::reads;

const RESUMABLE: usize = 3;

/// One tap to play the house, or to go back to a game.
#[component]
pub fn Play(
    game: GameKind,
    look: &'static Look,
    levels: Vec<AgentBrief>,
    styles: Vec<AgentBrief>,
) -> impl IntoView {
    let (seats, errand, side) =
        (expect_context::<Seats>(), Errand::new(), RwSignal::new(Side::First));
    let top = levels.len();
    let meet = move |opponent: AgentId| {
        errand.go(seats.take(NewGame { game, opponent, side: Some(side.get_untracked()) }))
    };
    let style = move |AgentBrief { id, name, .. }| {
        let name = name.trim_end_matches(" agent").to_owned();
        view! {
            <button
                class="small"
                aria-label=format!("Play {name}")
                on:click=move |_| meet(id.clone())
            >
                {name.clone()}
            </button>
        }
    };
    let level = move |(agent, level): (AgentBrief, usize)| {
        let play = move |_| meet(agent.id.clone());
        let note = match level {
            _ if top == 1 => "House bot",
            1 => "Beginner",
            _ if level == top => "Strong",
            _ if 2 * level <= top => "Casual",
            _ => "Skilled",
        };
        view! {
            <button aria-label=format!("Play level {level}") title=agent.description on:click=play>
                <b>{level}</b>
                <small>{note}</small>
            </button>
        }
    };
    let colour = move |choice: Side| {
        view! {
            <button
                data-side=choice.to_string()
                aria-pressed=move || (side.get() == choice).to_string()
                on:click=move |_| side.set(choice)
            >
                <span class="disc"></span>
                {look.sides[choice]}
            </button>
        }
    };
    view! {
        <section class="play panel" data-game=game.to_string()>
            <header>
                <h1>"Play "{look.title}</h1>
                <a class="rules-link" href=format!("/rules/{game}")>
                    "Rules"
                </a>
                <div class="choice" role="group" aria-label="Your side">
                    {colour(Side::First)}
                    {colour(Side::Second)}
                </div>
            </header>
            <div class="levels">{levels.into_iter().zip(1..).map(level).collect_view()}</div>
            <Trouble problem=errand.trouble />
            <div class="elsewhere actions">
                {styles.into_iter().map(style).collect_view()} <p>
                    <a href=format!("/lobby?game={game}")>"Or open a room"</a>
                    " for a friend or an agent."
                </p>
            </div>
            <Resume />
        </section>
    }
}

#[component]
fn Resume() -> impl IntoView {
    let (seats, games) = (expect_context::<Seats>(), RwSignal::new(Vec::<HostedGame>::new()));
    Effect::new(move || {
        let open = seats.open();
        spawn_local(async move {
            let mut live = Vec::new();
            for id in open.into_iter().take(RESUMABLE) {
                match reads::flat(reads::game(id.clone()).await) {
                    Ok(game) if game.record.status.is_live() => live.push(game),
                    Err(problem) if problem.error != Code::NotFound => {}
                    // This changes the open seats, and so starts the search again.
                    _ => return seats.mark_over(&id),
                }
            }
            games.try_set(live);
        });
    });
    let link = move |game: HostedGame| {
        let side = untrack(|| seats.of(&game.id)).map_or(Side::First, |seat| seat.side);
        let scores = game.record.scores;
        let title = crate::boards::look(game.record.game).map(|look| format!(" {}", look.title));
        view! {
            <a class="resume" href=crate::words::address(&game.id, game.room.as_ref())>
                <span>
                    <b>"Resume"</b>
                    {title}
                    " against "
                    <bdi>
                        {Some(game.seats[!side].name.clone())
                            .filter(|name| !name.is_empty())
                            .unwrap_or("whoever comes".into())}
                    </bdi>
                </span>
                <span>{format!("{}–{}", scores[side], scores[!side])}</span>
            </a>
        }
    };
    move || games.get().into_iter().map(link).collect_view()
}
