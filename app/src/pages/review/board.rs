//! The board, on which any move may be tried, and what is written over it.

use leptos::prelude::*;
use model::{ReviewedMove, ValuedMove};
use rules::othello::Square;

use super::analysis::{Analysis, Values};
use crate::boards;
use crate::viewer::Playback;

/// A line that is tried takes the game's place in the playback, so the controls follow it.
#[derive(Clone, Copy)]
pub struct Study {
    pub playback: Playback,
    played: StoredValue<Vec<String>>,
    /// The ply at which the line on the board leaves the game, if it does.
    pub fork: Memo<Option<usize>>,
}

impl Study {
    pub fn new(playback: Playback) -> Study {
        let played = StoredValue::new(playback.moves.get_untracked());
        let fork = Memo::new(move |_| {
            let played = played.read_value();
            playback.moves.read().iter().zip(0..).position(|(it, ply)| played.get(ply) != Some(it))
        });
        Study { playback, played, fork }
    }

    pub fn show(self, moves: Vec<String>, ply: usize) {
        self.playback.game.write().record.moves = moves;
        self.playback.go_to(ply);
    }

    pub fn return_to(self, ply: usize) {
        self.show(self.played.get_value(), ply);
    }

    /// Plays `action` after `ply` moves. If a known line goes on that way, it keeps its later moves.
    pub fn try_move(self, ply: usize, action: &str) {
        let Playback { look, moves, .. } = self.playback;
        let mut line = self.playback.shown_line().get_untracked();
        line.moves.truncate(ply);
        let Some(tried) = (look.extended)(&line, action) else { return };
        let known = [self.played.get_value(), moves.get_untracked()];
        let ply = tried.len();
        self.show(known.into_iter().find(|known| known.starts_with(&tried)).unwrap_or(tried), ply);
    }

    pub fn is_off_the_game(self) -> bool {
        self.fork.get().is_some_and(|fork| self.playback.ply.get() > fork)
    }

    /// The verdict on the move that led to the board.
    pub fn last(self, analysis: Analysis) -> Option<ReviewedMove> {
        analysis.chosen(self.playback.ply.get().checked_sub(1)?).filter(|_| !self.is_off_the_game())
    }
}

fn on_square(action: &str, class: String, text: String) -> Option<impl IntoView + use<>> {
    let square: Square = action.parse().ok()?;
    let style = format!("grid-area:{}/{}", square.row() + 1, square.column() + 1);
    Some(view! {
        <span class=class style=style>
            <b>{text}</b>
        </span>
    })
}

#[component]
pub fn Board(study: Study, analysis: Analysis, values: Values) -> impl IntoView {
    let playback = study.playback;
    let on_move =
        Callback::new(move |action: String| study.try_move(playback.ply.get_untracked(), &action));
    let figures = move || {
        let moves = values.moves.read();
        let figure = |valued: &ValuedMove| {
            let best = if valued.discs == moves[0].discs { " best" } else { "" };
            on_square(&valued.action, format!("value{best}"), valued.figure())
        };
        moves.iter().map(figure).collect_view()
    };
    let slip = move || {
        let ReviewedMove { played, best, slip, .. } = study.last(analysis)?;
        let badge = on_square(&played.action, format!("slip {}", slip?), slip?.sign().into());
        Some((badge, on_square(&best.action, "better".into(), String::new())))
    };
    view! {
        <div class="board">
            {boards::playable(playback.look, playback.shown_line(), true.into(), on_move)}
            <div class="annotations" aria-hidden="true">
                {figures}
                {slip}
            </div>
        </div>
    }
}

/// The values again, in order and in words.
#[component]
pub fn Choices(study: Study, values: Values) -> impl IntoView {
    let playback = study.playback;
    let choice = move |valued: ValuedMove| {
        let (figure, action) = (valued.figure(), valued.action.clone());
        view! {
            <button
                class="small"
                on:click=move |_| study.try_move(playback.ply.get_untracked(), &action)
            >
                <b>{valued.action}</b>
                " "
                {figure}
            </button>
        }
    };
    let kind = move || match values.moves.read().first() {
        None => "Thinking…",
        Some(_) if values.moves.read().iter().all(|valued| valued.exact) => "Exact",
        Some(_) if values.job.read().is_some() => "Estimates, looking deeper…",
        Some(_) => "Estimates",
    };
    let mover = move || playback.moment().to_move.map(|side| playback.look.sides[side]);
    view! {
        <section class="note panel" aria-label="Choices" hidden=move || mover().is_none()>
            <header>
                <h2>{mover}" to move"</h2>
                <p>{kind}</p>
            </header>
            <div class="actions">
                {move || values.moves.get().into_iter().map(choice).collect_view()}
            </div>
        </section>
    }
}
