use leptos::prelude::*;

#[derive(Clone, Copy)]
pub enum Glyph {
    First,
    Back,
    Play,
    Pause,
    Forward,
    Last,
    Search,
    Close,
}

pub fn icon(glyph: Glyph) -> impl IntoView {
    let strokes = match glyph {
        Glyph::First => "M7 6v12M17 6l-6 6 6 6",
        Glyph::Back => "M15 6l-6 6 6 6",
        Glyph::Play => "M8 5.5v13l10-6.5z",
        Glyph::Pause => "M9 6v12M15 6v12",
        Glyph::Forward => "M9 6l6 6-6 6",
        Glyph::Last => "M17 6v12M7 6l6 6-6 6",
        Glyph::Search => "M10.5 4a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM20 20l-4.8-4.8",
        Glyph::Close => "M6 6l12 12M18 6L6 18",
    };
    view! {
        <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
            <path d=strokes />
        </svg>
    }
}
