//! The game at a glance: who led when, what each side lost, and how far the engine has come.

use leptos::ev::MouseEvent;
use leptos::prelude::*;
use model::{Care, ReviewedMove, Side};

use super::analysis::Analysis;
use super::board::Study;

/// Black's lead as a height from 0 to 1000. The scale is finer near the middle, where games turn.
fn height(side: Side, discs: f32) -> i32 {
    let lead = if side == Side::First { discs } else { -discs };
    (500.0 - 480.0 * lead / (lead.abs() + 24.0) * (64.0 + 24.0) / 64.0) as i32
}

#[component]
fn Graph(study: Study, analysis: Analysis) -> impl IntoView {
    let plies = analysis.moves.read_untracked().len().max(1);
    let x = move |ply: usize| 1000 * ply / plies;
    let at =
        move |it: &ReviewedMove| format!("{} {}", x(it.ply + 1), height(it.side, it.played.discs));
    let area = move || {
        let moves = analysis.moves.read();
        let first = moves.iter().flatten().next()?;
        let line: String = moves.iter().flatten().map(|it| format!("L{}", at(it))).collect();
        Some(format!("M{} 1000V{}{line}V1000z", x(first.ply), height(first.side, first.best.discs)))
    };
    let slips = move || {
        let dot = |it: ReviewedMove| {
            Some(view! { <path class=format!("dot {}", it.slip?) d=format!("M{}h0", at(&it)) /> })
        };
        (0..plies).filter_map(|ply| dot(analysis.chosen(ply)?)).collect_view()
    };
    let cursor = move || study.playback.ply.get().min(study.fork.get().unwrap_or(plies));
    let on_click = move |event: MouseEvent| {
        let width = event_target::<web_sys::Element>(&event).client_width().max(1) as usize;
        study.return_to((event.offset_x().max(0) as usize * plies + width / 2) / width);
    };
    view! {
        <div class="graph" on:click=on_click>
            <svg
                viewBox="0 0 1000 1000"
                preserveAspectRatio="none"
                role="img"
                aria-label="The expected lead after each move: the more black, the better for Black."
            >
                <path class="black" d=area />
                <path class="level" d="M0 500H1000" />
                <path class="cursor" d=move || format!("M{} 0V1000", x(cursor())) />
                {slips}
            </svg>
        </div>
    }
}

#[component]
fn Progress(analysis: Analysis) -> impl IntoView {
    let Analysis { running, finished, failure, .. } = analysis;
    let plies = analysis.moves.read_untracked().len();
    let state = move || match (running.get(), finished.get(), failure.get()) {
        (_, _, Some(why)) => format!("The engine failed: {why}."),
        (Some(Care::Quick), ..) => "Taking a first look…".into(),
        (Some(_), ..) => "Looking deeper…".into(),
        (None, Some(Care::Deep), _) => "Review complete.".into(),
        (None, Some(Care::Deepest), _) => "Deeper review complete.".into(),
        (None, ..) => "Stopped: some values are only a first look.".into(),
    };
    let label = move || match (running.get(), analysis.next()) {
        (Some(_), _) => Some("Stop"),
        (None, Some(Care::Deepest)) => Some("Look deeper"),
        (None, next) => next.map(|_| "Go on"),
    };
    let on_click =
        move |_| analysis.run(untrack(|| analysis.next().filter(|_| running.get().is_none())));
    view! {
        <div class="panel-foot">
            <small aria-live="polite">{state}</small>
            <progress
                aria-label="Moves judged"
                hidden=move || running.get().is_none()
                max=plies.max(1)
                value=move || analysis.done.get()
            ></progress>
            <button class="small" hidden=move || label().is_none() on:click=on_click>
                {label}
            </button>
        </div>
    }
}

#[component]
pub fn Summary(study: Study, analysis: Analysis) -> impl IntoView {
    let row = move |side: Side| {
        let totals = Memo::new(move |_| analysis.totals(side));
        view! {
            <tr data-side=side.to_string()>
                <th scope="row">
                    <span class="disc"></span>
                    {study.playback.look.sides[side]}
                </th>
                <td>{move || crate::words::discs(totals.read().lost_a_move())}</td>
                <td>{move || totals.read().inaccuracies}</td>
                <td>{move || totals.read().mistakes}</td>
                <td>{move || totals.read().blunders}</td>
            </tr>
        }
    };
    view! {
        <section class="panel overview" aria-label="Review">
            <Graph study analysis />
            <table>
                <thead>
                    <tr>
                        <td></td>
                        <th>"Mean loss"</th>
                        <th class="inaccuracy">"Inaccuracies"</th>
                        <th class="mistake">"Mistakes"</th>
                        <th class="blunder">"Blunders"</th>
                    </tr>
                </thead>
                <tbody>{Side::BOTH.map(row)}</tbody>
            </table>
            <Progress analysis />
        </section>
    }
}
