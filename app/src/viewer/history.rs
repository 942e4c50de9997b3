//! The text history of a game, in a form that `outflank replay` reads.

use leptos::html;
use leptos::prelude::*;

use super::Playback;
use crate::browser::copy_text_of;

/// Where the sides take turns, their moves share a number.
fn numbered<V: IntoView>(ply: usize, action: V, alternates: bool) -> impl IntoView + use<V> {
    let number = (alternates && ply.is_multiple_of(2))
        .then(|| view! { <i>{format!("{}. ", ply / 2 + 1)}</i> });
    view! {
        {(ply > 0).then_some(" ")}
        <b>{number}{action}</b>
    }
}

pub fn transcript(game: &model::HostedGame) -> impl IntoView + use<> {
    let (moves, alternates) = (crate::boards::told_moves(game), game.throws.is_empty());
    moves
        .into_iter()
        .enumerate()
        .map(|(ply, action)| numbered(ply, action, alternates))
        .collect_view()
}

#[component]
pub fn History(
    playback: Playback,
    /// What a review says of a ply, for the style sheet.
    #[prop(optional)]
    mark: Option<Callback<usize, Option<&'static str>>>,
) -> impl IntoView {
    // The furthest move shown so far: a game that is being watched keeps its ending.
    let watching = playback.playing.get_untracked();
    let listed = Memo::new(move |listed: Option<&usize>| match watching {
        true => playback.ply.get().max(listed.copied().unwrap_or(0)).min(playback.len()),
        false => playback.len(),
    });
    let moves = move || playback.moves.get().into_iter().take(listed.get()).enumerate();
    let opening = playback.game.read_untracked().record.opening_plies();
    let written = move |(ply, action): (usize, String)| {
        let current = move || playback.ply.get() == ply + 1;
        numbered(
            ply,
            view! {
                <span
                    class:current=current
                    class:opening=ply.lt(&opening)
                    data-mark=move || mark?.run(ply)
                    on:click=move |_| playback.go_to(ply + 1)
                >
                    {action}
                </span>
            },
            playback.look.commentary.is_none(),
        )
    };
    let text = NodeRef::<html::P>::new();
    view! {
        <section class="history" aria-label="Moves">
            <p class="transcript" node_ref=text tabindex=playback.look.commentary.map(|_| "0")>
                <For each=moves key=Clone::clone children=written />
            </p>
            <CopyButton text />
        </section>
    }
}

#[component]
pub fn CopyButton(text: NodeRef<html::P>) -> impl IntoView {
    let copied = RwSignal::new(false);
    let copy = move |_| {
        copied.set(text.get_untracked().is_some_and(|text| copy_text_of(&text)));
        set_timeout(move || _ = copied.try_set(false), std::time::Duration::from_secs(2));
    };
    view! {
        <button class="small" on:click=copy>
            {move || if copied.get() { "Copied" } else { "Copy" }}
        </button>
    }
}
