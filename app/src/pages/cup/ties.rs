//! The bracket and the cross table. Each tie links to its games.

use leptos::prelude::*;
use model::{Cup, Decider, Format, GameKind, Leg, MatchStatus, Placing, Tie, points};

use super::named;

fn link(leg: &Leg, text: String) -> impl IntoView + use<> {
    let is_live = leg.status == MatchStatus::Live;
    view! {
        <a class:live=is_live href=format!("/rooms/{}", leg.room)>
            {text}
        </a>
    }
}

fn tie(cup: &Cup, tie: &Tie) -> impl IntoView + use<> {
    let has_result = tie.done && tie.decider != Some(Decider::Bye) || tie.half_points != [0; 2];
    let player = |at: usize| {
        let entrant = tie.entrants[at].and_then(|number| cup.entrant(number));
        let name = match entrant {
            Some(entrant) => named(entrant, cup.plan.game).into_any(),
            None => {
                view! { <small>{if tie.done { "Bye" } else { "To be decided" }}</small> }.into_any()
            }
        };
        // A single game is better told by its runs.
        let figure = match cup.plan.game {
            GameKind::Baseball => tie.scores[at].to_string(),
            _ => points(tie.half_points[at]),
        };
        let has_won = tie.winner.is_some() && tie.winner == tie.entrants[at];
        view! { <p class:winner=has_won>{name}<b>{has_result.then_some(figure)}</b></p> }
    };
    let why = match tie.decider {
        Some(Decider::NoShow) => "no-show".into(),
        Some(Decider::Forfeits) => "fewer forfeits".into(),
        Some(Decider::Score) => format!("score {}–{}", tie.scores[0], tie.scores[1]),
        Some(Decider::Signup) => "earlier signup".into(),
        _ => String::new(),
    };
    let games = tie.legs.iter().zip(1..).map(|(leg, number)| link(leg, format!("Game {number}")));
    view! {
        <li class="tie">
            {player(0)} {player(1)}
            <small class="games">{games.collect_view()}<span>{why}</span></small>
        </li>
    }
}

fn round_title(name: &str, format: Format) -> String {
    match (name, format) {
        ("F", _) => "Final".into(),
        ("SF", _) => "Semi-finals".into(),
        ("QF", _) => "Quarter-finals".into(),
        (_, Format::Knockout) => name.replace('R', "Round of "),
        (_, Format::RoundRobin) => name.replace('R', "Round "),
    }
}

#[component]
pub fn Rounds(cup: RwSignal<Cup>) -> impl IntoView {
    let format = cup.read_untracked().plan.format;
    // Ties are drawn anew one by one, so that an update takes no link from under the pointer.
    let round = move |(at, round): (usize, &model::Round)| {
        let live = move |place: usize| {
            let shown = Memo::new(move |_| cup.read().rounds[at].ties[place].clone());
            move || tie(&cup.read_untracked(), &shown.read())
        };
        view! {
            <section>
                <h2>{round_title(&round.name, format)}</h2>
                <ol>{(0..round.ties.len()).map(live).collect_view()}</ol>
            </section>
        }
    };
    let rounds = cup.read_untracked().rounds.clone();
    view! {
        <div
            class="bracket"
            data-format=format.to_string()
            tabindex="0"
            role="group"
            aria-label="Rounds"
        >
            {rounds.iter().enumerate().map(round).collect_view()}
        </div>
    }
}

fn cell(cup: &Cup, own: u32, other: u32) -> AnyView {
    let mut ties = cup.rounds.iter().flat_map(|round| &round.ties);
    let Some(tie) = ties
        .find(|tie| [[Some(own), Some(other)], [Some(other), Some(own)]].contains(&tie.entrants))
    else {
        return view! { <td class="own"></td> }.into_any();
    };
    let earned = points(tie.half_points[usize::from(tie.entrants[1] == Some(own))]);
    let class = tie.winner.map(|winner| if winner == own { "wins" } else { "losses" });
    view! { <td class=class>{tie.legs.last().map(|leg| link(leg, earned))}</td> }.into_any()
}

#[component]
pub fn CrossTable(cup: RwSignal<Cup>) -> impl IntoView {
    let rows = move || {
        let cup = cup.read();
        let row = |placing: &Placing| {
            view! {
                <tr>
                    <td>{placing.place}</td>
                    <th scope="row">
                        {cup.entrant(placing.entrant).map(|entrant| named(entrant, cup.plan.game))}
                    </th>
                    <td>
                        <b>{points(placing.half_points)}</b>
                    </td>
                    <td>{format!("{}–{}", placing.score_for, placing.score_against)}</td>
                    {cup
                        .table
                        .iter()
                        .map(|other| cell(&cup, placing.entrant, other.entrant))
                        .collect_view()}
                </tr>
            }
        };
        cup.table.iter().map(row).collect_view()
    };
    let places = 1..=cup.read_untracked().table.len();
    view! {
        <div class="cross panel" tabindex="0" role="group" aria-label="Cross table">
            <table>
                <thead>
                    <tr>
                        <th scope="col">"#"</th>
                        <th scope="col">"Entrant"</th>
                        <th scope="col">"Points"</th>
                        <th scope="col">"Score"</th>
                        {places.map(|place| view! { <th scope="col">{place}</th> }).collect_view()}
                    </tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
    }
}
