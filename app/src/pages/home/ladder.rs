use leptos::prelude::*;
use model::{Leaderboard, Standing, Topic};

use crate::browser::follow;
use crate::parts::{pager, rating, tally_cells};
use crate::words;

#[component]
pub fn Ladder(ladder: Leaderboard) -> impl IntoView {
    let (game, page) = (ladder.game, ladder.paging.page);
    let ladder = RwSignal::new(ladder);
    follow(move || (page == 1).then_some(Topic::Ladder(game)), move |update| ladder.set(update));
    view! {
        <section class="ladder panel">
            <header>
                <h2>"Ladder"</h2>
                <p>"The latest pair of games against each opponent counts."</p>
            </header>
            <table class="rows">
                <thead>
                    <tr>
                        <th class="rank">"#"</th>
                        <th class="name">"Agent"</th>
                        <th>"Rating"</th>
                        <th><abbr title="Wins">"W"</abbr></th>
                        <th><abbr title="Draws">"D"</abbr></th>
                        <th><abbr title="Losses">"L"</abbr></th>
                        <th class="wide"><span class="unseen">"Share of wins"</span></th>
                        <th class="wide">"Win rate"</th>
                        <th class="wide">"Per move"</th>
                    </tr>
                </thead>
                <tbody>{move || ladder.read().standings.iter().map(row).collect_view()}</tbody>
            </table>
            {move || ladder.read().standings.is_empty().then(|| view! { <p class="empty">"No agents on this page."</p> })}
            {move || pager(ladder.read().paging, &format!("/?game={game}&"))}
        </section>
    }
}

fn row(standing: &Standing) -> impl IntoView + use<> {
    view! {
        <tr>
            <td class="rank">{standing.rank}</td>
            <th class="name" scope="row"><a href=format!("/agents/{}", standing.agent) dir="auto">{standing.name.clone()}</a></th>
            <td>{rating(standing)}</td>
            {tally_cells(standing.tally)}
            <td class="wide">{standing.tally.win_rate().map(|rate| format!("{}%", (rate * 100.0).round() as u32))}</td>
            <td class="wide quiet">{standing.mean_ms.map(words::duration)}</td>
        </tr>
    }
}
