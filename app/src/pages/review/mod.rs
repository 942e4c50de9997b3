//! The review of an Othello game: one of the arena's, or one that is written in the address.

mod analysis;
mod analyst;
mod ask;
mod board;
mod graph;
mod import;
mod verdict;

use leptos::prelude::*;
use leptos_meta::Title;
use model::{BySide, Code, GameId, GameKind, HostedGame, Status};

use super::{loaded, missing, param, query};
use crate::boards::look;
use crate::parts::exports;
use crate::reads;
use crate::viewer::{Controls, History, Note, Playback, Players, Start, link_to_move};
use analysis::{Analysis, Values};
use board::Study;
pub use import::ImportPage;

#[component]
pub fn ReviewPage() -> impl IntoView {
    let (id, opened) = (param::<GameId>("id"), Opened::from_address());
    let game = Resource::new(move || id.get(), |id| async { reads::flat(reads::game(id).await) });
    loaded(game, move |game| {
        let refusal = match game.record.status {
            _ if game.record.game != GameKind::Othello => "Only Othello games can be reviewed.",
            // Or the engine would advise whoever is to move.
            Status::Queued | Status::Playing => "This game can be reviewed once it is over.",
            _ => return page(format!("/games/{}/review?", game.id), game, opened, true),
        };
        missing::failed(Code::NotFound.because(refusal), Callback::new(|()| ()))
    })
}

/// Where the address says that a review opens.
#[derive(Clone, Copy)]
struct Opened {
    ply: Memo<Option<usize>>,
    /// All the moves of a line that leaves the game.
    tried: Memo<Option<String>>,
}

impl Opened {
    fn from_address() -> Opened {
        Opened { ply: query("ply"), tried: query("try") }
    }
}

/// `address` goes up to where another parameter can follow.
fn page(address: String, game: HostedGame, opened: Opened, is_stored: bool) -> AnyView {
    let Some(look) = look(GameKind::Othello) else { return missing::no_board(GameKind::Othello) };
    let BySide([first, second]) = game.seats.clone();
    let (id, title) =
        (game.id.clone(), format!("Review of {} against {}", first.name, second.name));
    let analysis = Analysis::new(&game.record);
    let start = opened.ply.get_untracked().map_or(Start::Latest, Start::At);
    let playback = Playback::new(look, game, start);
    let study = Study::new(playback);
    if let Some(Ok(tried)) = opened.tried.get_untracked().map(|tried| import::read_moves(&tried)) {
        study.show(import::written(&tried.moves), opened.ply.get_untracked().unwrap_or(usize::MAX));
    }
    let values = Values::new(playback, analysis);
    link_to_move(
        playback,
        Signal::derive(move || match study.fork.get() {
            Some(_) => format!("{address}try={}&", import::in_address(&playback.moves.read())),
            None => address.clone(),
        }),
    );
    let mark = Callback::new(move |ply: usize| match study.fork.get() {
        Some(fork) if ply >= fork => Some("tried"),
        _ => analysis.chosen(ply)?.slip.map(<&str>::from),
    });
    let is_noted = Memo::new(move |_| is_stored && study.fork.get().is_none());
    let sources = is_stored.then(|| {
        view! {
            <p>
                <a href=format!("/games/{id}")>"The game's own page"</a>
            </p>
            {exports(&format!("/games/{id}/export?"), "Download", GameKind::Othello)}
        }
    });
    view! {
        <Title text=title.clone() />
        <h1 class="unseen">{title}</h1>
        <div class="stage review">
            <Players playback />
            <board::Board study analysis values />
            <verdict::Verdict study analysis />
            <Controls playback />
            <div class="beside">
                <graph::Summary study analysis />
            </div>
            <History playback mark />
            <div class="notes">
                {move || is_noted.get().then(|| view! { <Note playback /> })}
                <board::Choices study values /> <ask::Ask playback values />
                <div class="about">
                    {sources} <p>
                        <a href="/review">"Review another record"</a>
                        " · "
                        <a href="/docs/review">"How to read a review"</a>
                    </p>
                </div>
            </div>
        </div>
    }
    .into_any()
}
