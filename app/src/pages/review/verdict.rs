//! What the move on the board gave away.

use leptos::prelude::*;
use model::{ReviewedMove, Slip};

use super::analysis::Analysis;
use super::board::Study;

/// The headline and what there is to add to it.
fn words(study: Study, analysis: Analysis) -> (String, String) {
    let playback = study.playback;
    let Some(last) = playback.ply.get().checked_sub(1) else {
        return ("The start".into(), "Step through the game, or try a move on the board.".into());
    };
    let mover = playback.moments.read()[last].to_move.map_or("", |side| playback.look.sides[side]);
    let action = playback.moves.read()[last].clone();
    if action == "pass" {
        return (format!("{mover} passes"), format!("{mover} has no legal move."));
    }
    let named = format!("{}. {action}", last / 2 + 1);
    if study.is_off_the_game() {
        return (format!("Trying {named}"), "The game did not go this way.".into());
    }
    let Some(ReviewedMove { played, best, lost, slip, .. }) = study.last(analysis) else {
        let why =
            if last < analysis.opening { "Part of the set opening." } else { "Not judged yet." };
        return (named, why.into());
    };
    let is_exact = played.exact && best.exact;
    let verdict = match slip {
        Some(Slip::Blunder) => "a blunder",
        Some(Slip::Mistake) => "a mistake",
        Some(Slip::Inaccuracy) => "an inaccuracy",
        None if lost > 0.0 => "a good move",
        None => "best",
    };
    let (worth, better) = (played.figure(), format!("{} was worth {}", best.action, best.figure()));
    let detail = match (lost > 0.0, is_exact) {
        (false, true) => format!("Exact: {mover} ends at {worth}."),
        (false, false) => format!("Estimate: {mover} stands at {worth}."),
        (true, true) => {
            format!("Exact: {mover} lost {} discs and ends at {worth}; {better}.", lost as u32)
        }
        (true, false) => {
            format!(
                "Estimate: {mover} lost {} discs and stands at {worth}; {better}.",
                crate::words::discs(lost)
            )
        }
    };
    (format!("{named} is {verdict}"), detail)
}

#[component]
pub fn Verdict(study: Study, analysis: Analysis) -> impl IntoView {
    let words = Memo::new(move |_| words(study, analysis));
    let slip = move || study.last(analysis)?.slip.map(<&str>::from);
    let better = Memo::new(move |_| {
        study.last(analysis).filter(|last| last.lost > 0.0).map(|last| (last.ply, last.best.action))
    });
    let label = move || match (better.get(), study.fork.get()) {
        (_, Some(_)) => Some("Back to the game".into()),
        (better, None) => better.map(|(_, action)| format!("Show {action}")),
    };
    // One button does both, so that the keyboard's focus stays on it.
    let on_click = move |_| match untrack(|| (better.get(), study.fork.get())) {
        (_, Some(fork)) => study.return_to(study.playback.ply.get_untracked().min(fork + 1)),
        (Some((ply, action)), None) => study.try_move(ply, &action),
        (None, None) => {}
    };
    view! {
        <div class="turn" data-mark=slip>
            <p class="status" role="status">
                <strong>{move || words.read().0.clone()}</strong>
                <span>{move || words.read().1.clone()}</span>
            </p>
            <button class="small" hidden=move || label().is_none() on:click=on_click>
                {label}
            </button>
        </div>
    }
}
