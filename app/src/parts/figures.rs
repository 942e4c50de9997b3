//! Ratings, tallies and page links, shown alike wherever they appear.

use leptos::prelude::*;
use model::{AgentStatus, Paging, Standing, Tally};

pub fn rating(standing: &Standing) -> AnyView {
    let Some((rating, margin)) = standing.rating.zip(standing.margin) else {
        return view! { <span class="quiet">"placing…"</span> }.into_any();
    };
    let (mark, title) = match standing.provisional {
        true => ("?", "Provisional: it rests on few opponents"),
        false => ("", "The rating, with its 95% interval"),
    };
    view! {
        <span class="rating" title=title>
            <b>{format!("{rating}{mark}")}</b>
            <small>{format!(" ±{margin}")}</small>
        </span>
    }
    .into_any()
}

/// Being active needs no tag.
pub fn status_tag(status: AgentStatus) -> impl IntoView {
    (status != AgentStatus::Active).then(|| {
        view! {
            <span class="tag state" data-status=status.to_string()>
                {status.to_string().to_uppercase()}
            </span>
        }
    })
}

pub fn tally_bar(Tally { wins, draws, losses }: Tally) -> impl IntoView {
    let games = (wins + draws + losses).max(1);
    let shares = format!(
        "--wins:{}%;--draws:{}%;--played:{}%",
        100 * wins / games,
        100 * (wins + draws) / games,
        100 * (wins + draws + losses) / games
    );
    view! { <span class="tally-bar" style=shares></span> }
}

/// The heads of the columns that [`tally_cells`] fills.
pub fn tally_heads() -> impl IntoView {
    view! {
        <th>
            <abbr title="Wins">"W"</abbr>
        </th>
        <th>
            <abbr title="Draws">"D"</abbr>
        </th>
        <th>
            <abbr title="Losses">"L"</abbr>
        </th>
        <th class="wide">
            <span class="unseen">"Share of wins"</span>
        </th>
    }
}

pub fn tally_cells(tally: Tally) -> impl IntoView {
    view! {
        <td class="wins">{tally.wins}</td>
        <td class="draws">{tally.draws}</td>
        <td class="losses">{tally.losses}</td>
        <td class="share wide">{tally_bar(tally)}</td>
    }
}

/// `address` is the page's own, up to where `page=` can follow.
pub fn pager(Paging { page, more }: Paging, address: &str) -> impl IntoView + use<> {
    let link = |page: u32, text: &'static str| {
        view! {
            <a class="button small" href=format!("{address}page={page}") data-noscroll="">
                {text}
            </a>
        }
    };
    (page > 1 || more).then(|| {
        let (previous, next) =
            ((page > 1).then(|| link(page - 1, "Previous")), more.then(|| link(page + 1, "Next")));
        view! {
            <nav class="pager" aria-label="Pages">
                {previous}
                <span>"Page "{page}</span>
                {next}
            </nav>
        }
    })
}
