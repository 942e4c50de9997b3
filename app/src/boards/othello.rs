//! The Othello board. It only sets classes: discs, marks and the wave of flips are all CSS.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use rules::othello::{Othello, Square, Squares};
use rules::{Game, Side};

use super::{BoardProps, replay};

#[derive(Clone, Copy, Default, PartialEq)]
struct Frame {
    ply: usize,
    game: Othello,
    last: Option<Square>,
    /// Set only after a single step forward: a jump is not animated.
    flipped: Squares,
    legal: Squares,
}

impl Frame {
    fn new(moves: &[String], open: bool, shown: Option<&Frame>) -> Frame {
        let game: Othello = replay(moves).last().unwrap_or_default();
        let flipped = match shown {
            Some(shown)
                if shown.game.position() == game.position()
                    || shown.game.position() == game.position().pass() =>
            {
                shown.flipped
            }
            Some(shown) if (1..=2).contains(&moves.len().wrapping_sub(shown.ply)) => {
                let changed = |side| shown.game.discs(side).0 & game.discs(!side).0;
                Squares(changed(Side::First) | changed(Side::Second))
            }
            _ => Squares::default(),
        };
        let last = moves.iter().rev().find_map(|action| action.parse().ok());
        Frame {
            ply: moves.len(),
            game,
            last,
            flipped,
            legal: if open { game.legal() } else { Squares::default() },
        }
    }

    fn class(&self, square: Square) -> &'static str {
        let (last, flipped) = (self.last == Some(square), self.flipped.contains(square));
        match self.game.disc_at(square) {
            None if self.legal.contains(square) => "legal",
            None => "",
            Some(Side::First) if last => "black last",
            Some(Side::First) if flipped => "black flipped",
            Some(Side::First) => "black",
            Some(Side::Second) if last => "white last",
            Some(Side::Second) if flipped => "white flipped",
            Some(Side::Second) => "white",
        }
    }

    fn label(&self, square: Square) -> String {
        let holds = match self.game.disc_at(square) {
            Some(Side::First) => "black",
            Some(Side::Second) => "white",
            None if self.legal.contains(square) => "legal move",
            None => "empty",
        };
        format!("{square}, {holds}")
    }

    fn summary(&self) -> String {
        let discs = self.game.scores();
        format!(
            "Othello board: {} black and {} white discs",
            discs[Side::First],
            discs[Side::Second]
        )
    }
}

fn rank(row: u8) -> Squares {
    Squares(0xff << (8 * row))
}

pub fn board(BoardProps { moves, open, on_move }: BoardProps) -> AnyView {
    let frame = Memo::new(move |shown| Frame::new(&moves.read(), open.get(), shown));
    // The wave of flips spreads from here.
    let origin = move || {
        frame.read().last.map(|last| format!("--last-x:{};--last-y:{}", last.column(), last.row()))
    };
    view! {
        <div class="othello" style=origin data-mover=move || frame.read().game.to_move().map(<&str>::from)>
            <div class="files" aria-hidden="true"><i>a</i><i>b</i><i>c</i><i>d</i><i>e</i><i>f</i><i>g</i><i>h</i></div>
            <div class="ranks" aria-hidden="true"><i>1</i><i>2</i><i>3</i><i>4</i><i>5</i><i>6</i><i>7</i><i>8</i></div>
            {match on_move {
                Some(on_move) => playable(frame, on_move).into_any(),
                None => picture(frame).into_any(),
            }}
        </div>
    }
    .into_any()
}

fn picture(frame: Memo<Frame>) -> impl IntoView {
    let row = move |row| view! { <div>{rank(row).map(|square| view! { <b class=move || frame.read().class(square)></b> }).collect_view()}</div> };
    view! { <div class="felt" role="img" aria-label=move || frame.read().summary()>{(0..8).map(row).collect_view()}</div> }
}

fn playable(frame: Memo<Frame>, on_move: Callback<String>) -> impl IntoView {
    let cursor = RwSignal::new(Square::at(2, 3).expect("d3 is on the board"));
    let play = move |square: Square| {
        cursor.set(square);
        if frame.read_untracked().legal.contains(square) {
            on_move.run(square.to_string());
        }
    };
    let on_key = move |event: KeyboardEvent| {
        if event.ctrl_key() || event.meta_key() || event.alt_key() {
            return;
        }
        let at = cursor.get_untracked();
        let (row, column) = (at.row(), at.column());
        let next = match event.key().to_lowercase().as_bytes() {
            b"arrowup" => Square::at(row.wrapping_sub(1), column),
            b"arrowdown" => Square::at(row + 1, column),
            b"arrowleft" => Square::at(row, column.wrapping_sub(1)),
            b"arrowright" => Square::at(row, column + 1),
            &[file @ b'a'..=b'h'] => Square::at(row, file - b'a'),
            &[rank @ b'1'..=b'8'] => Square::at(rank - b'1', column),
            b"enter" | b" " => {
                play(at);
                None
            }
            _ => return,
        };
        event.prevent_default();
        cursor.set(next.unwrap_or(at));
    };
    let cell = move |square: Square| {
        view! {
            <b
                role="gridcell"
                id=format!("square-{square}")
                class=move || frame.read().class(square)
                aria-label=move || frame.read().label(square)
                aria-selected=move || (cursor.get() == square).then_some("true")
                on:click=move |_| play(square)
            ></b>
        }
    };
    view! {
        <div
            class="felt"
            role="grid"
            tabindex="0"
            aria-label="Othello board. Use the arrows or type a square, then press Enter."
            aria-activedescendant=move || format!("square-{}", cursor.get())
            on:keydown=on_key
            // A click leaves the focus alone, so that the arrows still step through the game.
            on:mousedown=|event| event.prevent_default()
        >
            {(0..8).map(|row| view! { <div role="row">{rank(row).map(cell).collect_view()}</div> }).collect_view()}
        </div>
    }
}
