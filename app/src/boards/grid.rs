//! The board of every game. It only sets classes: stones, marks and motion are all CSS.

use std::fmt::Write;

use leptos::ev::{KeyboardEvent, MouseEvent, PointerEvent};
use leptos::prelude::*;
use rules::Side;
use rules::grid::Cell;

use super::frame::{Frame, Step};
use super::{Line, Look};

/// A finger cannot be sure of a narrower cell, so a first tap there only aims.
const FINGER_PX: i32 = 34;

fn markup(look: &Look, frame: &Frame) -> String {
    let mut cells = String::new();
    for row in 0..frame.size() {
        cells += "<div>";
        for cell in frame.row(row) {
            cells.extend(["<b class=\"", &frame.class(cell), "\"></b>"]);
        }
        cells += "</div>";
    }
    let (game, style, rim, overlay) = (look.game, frame.style(), frame.rim(), frame.overlay());
    let label = spoken(look, frame);
    format!(
        "<div class='grid' data-game='{game}' style='{style}' role='img' aria-label='{label}'>\
         {rim}<div class='felt'>{cells}</div><div class='overlay'>{overlay}</div></div>"
    )
}

/// A picture, for a screen reader.
fn spoken(look: &Look, frame: &Frame) -> String {
    let mut label = format!("{} board", look.title);
    for (holds, name) in
        [(b'X', look.sides[Side::First]), (b'0', look.sides[Side::Second]), (b'#', "Traps")]
    {
        let cells = (0..frame.size())
            .flat_map(|row| frame.row(row))
            .filter(|&cell| frame.holds(cell) == holds);
        for (place, cell) in cells.enumerate() {
            // Writing to a string cannot fail.
            let _ = if place == 0 {
                write!(label, ". {name}: {cell}")
            } else {
                write!(label, " {cell}")
            };
        }
    }
    label
}

pub fn still(look: &Look, line: &Line) -> String {
    markup(look, &(look.frame)(line))
}

fn frames(look: &'static Look, line: Signal<Line>) -> Memo<Frame> {
    Memo::new(move |shown| (look.frame)(&line.read()).following(shown))
}

pub fn picture(look: &'static Look, line: Signal<Line>) -> AnyView {
    let frame = frames(look, line);
    view! { <div inner_html=move || markup(look, &frame.read())></div> }.into_any()
}

/// A move in the making.
#[derive(Clone, Copy)]
struct Hand {
    frame: Memo<Frame>,
    open: Signal<bool>,
    on_move: Callback<String>,
    cursor: RwSignal<Cell>,
    /// The piece that is to move, in a game in which pieces do.
    held: RwSignal<Option<Cell>>,
    /// The cell that a second tap confirms.
    aimed: RwSignal<Option<Cell>>,
}

impl Hand {
    fn step_to(self, to: Cell) -> Option<Step> {
        Some(Step { from: self.held.get(), to })
            .filter(|step| self.open.get() && self.frame.read().legal.contains(step))
    }

    fn can_lift(self, cell: Cell) -> bool {
        self.open.get() && self.frame.read().legal.iter().any(|step| step.from == Some(cell))
    }

    fn choose(self, cell: Cell, is_sure: bool) {
        self.cursor.set(cell);
        let (step, held, aimed) =
            untrack(|| (self.step_to(cell), self.held.get(), self.aimed.get()));
        self.aimed.set(None);
        match step {
            Some(step) if is_sure || aimed == Some(cell) => self.on_move.run(step.written()),
            Some(_) => self.aimed.set(Some(cell)),
            None => self.held.set(
                Some(cell).filter(|&cell| held != Some(cell) && untrack(|| self.can_lift(cell))),
            ),
        }
    }

    /// The class that it adds to a cell, and the words.
    fn mark(self, cell: Cell) -> (&'static str, &'static str) {
        match self.step_to(cell) {
            Some(_) if self.aimed.get() == Some(cell) => {
                (" legal aimed", "legal move, tap again to play")
            }
            Some(_) => (" legal", "legal move"),
            None if self.held.get() == Some(cell) => (" held", "selected"),
            None if self.can_lift(cell) => (" liftable", "can move"),
            None => ("", ""),
        }
    }

    fn label(self, look: &Look, cell: Cell) -> String {
        let mark = self.mark(cell).1;
        let holds = match self.frame.read().holds(cell) {
            b'X' => look.sides[Side::First].to_lowercase(),
            b'0' => look.sides[Side::Second].to_lowercase(),
            b'#' => "trap".into(),
            b' ' => "off the board".into(),
            _ if mark.is_empty() => "empty".into(),
            _ => String::new(),
        };
        [&cell.to_string(), &holds, mark]
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// `typed` is the row's first digit, if that was the key before.
    fn press(self, key: &str, typed: Option<u8>) -> bool {
        let (at, size) = (self.cursor.get_untracked(), self.frame.read_untracked().size());
        let (row, column) = match key.as_bytes() {
            b"arrowup" => (at.row().wrapping_sub(1), at.column()),
            b"arrowdown" => (at.row() + 1, at.column()),
            b"arrowleft" => (at.row(), at.column().wrapping_sub(1)),
            b"arrowright" => (at.row(), at.column() + 1),
            &[file @ b'a'..=b'z'] => (at.row(), file - b'a'),
            &[digit @ b'0'..=b'9'] => {
                let two_digits =
                    typed.map(|tens| 10 * tens + digit - b'0').filter(|&rank| rank <= size);
                (two_digits.unwrap_or(digit - b'0').wrapping_sub(1), at.column())
            }
            b"enter" | b" " => return (self.choose(at, true), true).1,
            _ => return false,
        };
        self.cursor
            .set(Cell::at(row, column).filter(|_| row < size && column < size).unwrap_or(at));
        true
    }
}

/// A board on which the visitor moves while it is `open`.
pub fn playable(
    look: &'static Look,
    line: Signal<Line>,
    open: Signal<bool>,
    on_move: Callback<String>,
) -> AnyView {
    let frame = frames(look, line);
    let first = frame.get_untracked();
    let Some(centre) = Cell::at((first.size() - 1) / 2, (first.size() - 1) / 2) else {
        return ().into_any();
    };
    let open = Memo::new(move |_| open.get()).into();
    let hand = Hand {
        frame,
        open,
        on_move,
        cursor: RwSignal::new(centre),
        held: RwSignal::new(None),
        aimed: RwSignal::new(None),
    };
    Effect::watch(
        move || frame.read().last,
        move |_, _, _| (hand.held.set(None), hand.aimed.set(None)).1,
        false,
    );

    let (typed, touching) = (StoredValue::new(None), StoredValue::new(false));
    let on_key = move |event: KeyboardEvent| {
        let key = event.key().to_lowercase();
        if !(event.ctrl_key() || event.meta_key() || event.alt_key())
            && hand.press(&key, typed.get_value())
        {
            typed.set_value(key.parse().ok());
            event.prevent_default();
        }
    };
    let cell = move |cell: Cell| {
        let on_click = move |event: MouseEvent| {
            let is_small = event_target::<web_sys::HtmlElement>(&event).offset_width() < FINGER_PX;
            hand.choose(cell, !(is_small && touching.get_value()));
        };
        view! {
            <b
                role="gridcell"
                id=format!("square-{cell}")
                class=move || frame.read().class(cell) + hand.mark(cell).0
                aria-label=move || hand.label(look, cell)
                aria-selected=move || (hand.cursor.get() == cell).then_some("true")
                on:click=on_click
            ></b>
        }
    };
    view! {
        <div
            class="grid"
            data-game=look.game.to_string()
            style=move || frame.read().style()
            data-side=move || frame.read().to_move.map(<&str>::from)
        >
            <div aria-hidden="true" inner_html=first.rim()></div>
            <div
                class="felt"
                role="grid"
                tabindex="0"
                aria-label=format!(
                    "{} board. Use the arrows or type a square, then press Enter.",
                    look.title,
                )
                aria-activedescendant=move || format!("square-{}", hand.cursor.get())
                on:keydown=on_key
                on:pointerdown=move |event: PointerEvent| {
                    touching.set_value(event.pointer_type() == "touch")
                }
                // A click leaves the focus alone, so that the arrows still step through the game.
                on:mousedown=|event| event.prevent_default()
            >
                {(0..first.size())
                    .map(|row| {
                        view! { <div role="row">{first.row(row).map(cell).collect_view()}</div> }
                    })
                    .collect_view()}
            </div>
            <div class="overlay" aria-hidden="true" inner_html=move || frame.read().overlay()></div>
            {move || {
                hand.aimed
                    .get()
                    .map(|cell| {
                        view! {
                            <p class="confirm" role="status">
                                {format!("Tap {cell} again to play it")}
                            </p>
                        }
                    })
            }}
        </div>
    }
    .into_any()
}
