//! A version test as it goes on, and its verdict.

use leptos::prelude::*;
use leptos_meta::Title;
use model::{Contender, Evidence, RunState, Side, Tally, TestPair, Topic, VersionTest};

use super::{percent, signed, state_tag};
use crate::boards::look;
use crate::browser::{Logins, api, follow};
use crate::pages::{loaded, missing, param, query};
use crate::parts::{Errand, Trouble, pager, tally_bar};
use crate::reads;
use crate::words::count;

#[component]
pub fn VersionTestPage() -> impl IntoView {
    let (id, number) = (param::<String>("id"), query::<u32>("page"));
    let test = Resource::new(
        move || (id.get(), number.get().unwrap_or(1)),
        |(id, page)| async move { reads::flat(reads::version_test(id, page).await) },
    );
    loaded(test, page)
}

fn page(test: VersionTest) -> AnyView {
    let Some(look) = look(test.game) else { return missing::no_board(test.game) };
    let (id, agent) = (test.id.clone(), test.tested.agent.clone());
    let title = format!("{} against {}", test.tested.name, test.opponent.name);
    let (home, address) = (format!("/agents/{agent}/improve"), format!("/tests/{id}?"));
    let (path, topic) = (format!("/version-tests/{id}/stop"), Topic::Test(id));
    let (logins, errand, test) = (expect_context::<Logins>(), Errand::new(), RwSignal::new(test));

    // An update holds the first page of the pairs, and a later page stays as it is.
    let hear = move |update: VersionTest| {
        test.try_update(|test| match test.paging.page {
            1 => *test = update,
            _ => *test = VersionTest { pairs: test.pairs.clone(), paging: test.paging, ..update },
        });
    };
    let running = Memo::new(move |_| test.read().state == RunState::Running);
    follow(move || running.get().then(|| topic.clone()), hear);
    let token = Memo::new(move |_| logins.token(&agent));
    let stop = move |_| {
        let (path, token) = (path.clone(), token.get_untracked());
        errand.run(async move { api::post(&path, token.as_deref(), &()).await.map(hear) });
    };
    let verdict = move || test.read().verdict.clone().unwrap_or("Too early to tell.".into());
    let row = move |pair: TestPair| {
        let points = match pair.half_points {
            Some(half) => ["0 – 2", "½ – 1½", "1 – 1", "1½ – ½", "2 – 0"][half as usize % 5],
            None => "–",
        };
        let games = Side::BOTH.into_iter().zip(pair.games).map(|(side, game)| {
            view! { <a href=format!("/games/{game}")>"As "{look.sides[side]}</a> }
        });
        view! {
            <li>
                <span>"Pair "{pair.number}</span>
                <b data-points=pair.half_points>{points}</b>
                {games.collect_view()}
            </li>
        }
    };
    view! {
        <Title text=title.clone() />
        <div class="report">
            <h1 class="page-title">
                <bdi>{title}</bdi>
                " "
                <small>{look.title}" · "<a href=home>"All its tests"</a></small>
            </h1>
            <section class="panel verdict" aria-label="Verdict">
                <header>
                    <h2 aria-live="polite" dir="auto">
                        {verdict}
                    </h2>
                    {move || state_tag(test.read().state)}
                </header>
                <div class="padded">
                    {move || scales(test.read().evidence)} {move || test.with(remarks)}
                    <Trouble problem=errand.trouble />
                    <div class="actions" hidden=move || !running.get() || token.read().is_none()>
                        <button on:click=stop>"Stop"</button>
                    </div>
                </div>
            </section>
            {move || test.with(figures)}
            <section class="panel" aria-label="Pairs">
                <header>
                    <h2>"Pairs"</h2>
                    <p>"The latest first, with the tested version's points in front."</p>
                </header>
                <ul class="entries pairs">
                    <For
                        each=move || test.read().pairs.clone()
                        key=|pair| (pair.number, pair.half_points)
                        children=row
                    />
                </ul>
                {move || pager(test.read().paging, &address)}
            </section>
        </div>
    }
    .into_any()
}

/// How far the evidence has come towards either verdict.
fn scales(Evidence { llr, bound, .. }: Evidence) -> AnyView {
    let at = percent((0.5 + 0.5 * llr / bound).clamp(0.0, 1.0));
    view! {
        <div
            class="scales"
            role="img"
            aria-label=format!("The evidence is {at} of the way from not better to better")
        >
            <span style=format!("--at:{at}")></span>
            <small>"Not better"</small>
            <small>"Better"</small>
        </div>
    }
    .into_any()
}

fn remarks(test: &VersionTest) -> AnyView {
    let faults = |Contender { name, faults, .. }: &Contender| {
        (*faults > 0).then(|| format!("{name} lost {} by a fault.", count(*faults, "game")))
    };
    let remarks = [test.message.clone(), faults(&test.tested), faults(&test.opponent)];
    let notice = |text| {
        view! {
            <p class="notice" dir="auto">
                {text}
            </p>
        }
    };
    remarks.into_iter().flatten().map(notice).collect_view().into_any()
}

fn figures(test: &VersionTest) -> AnyView {
    let (Evidence { elo, elo_low, elo_high, margin, .. }, pairs) =
        (test.evidence, test.evidence.pair_count());
    let Tally { wins, draws, losses } = test.tally;
    let (lead, interval) = match pairs {
        0 => ("–".into(), "After the first pair".into()),
        _ => (signed(elo), format!("95% interval {} to {}", signed(elo_low), signed(elo_high))),
    };
    view! {
        <dl class="figures">
            <div class="panel">
                <dt>"Elo difference"</dt>
                <dd>{lead}</dd>
                <dd class="note">{interval}</dd>
            </div>
            <div class="panel">
                <dt>"Wins, draws and losses"</dt>
                <dd>{format!("{wins} · {draws} · {losses}")}</dd>
                <dd class="note">{count(test.tally.games(), "game")}{tally_bar(test.tally)}</dd>
            </div>
            <div class="panel">
                <dt>"Pairs"</dt>
                <dd>{pairs}</dd>
                <dd class="note">
                    {format!("Of {} at most, to notice {margin} Elo", test.max_pairs)}
                </dd>
            </div>
        </dl>
    }
    .into_any()
}
