//! Stepping, scrubbing and autoplay, by pointer and by keyboard.

use leptos::ev::{self, KeyboardEvent};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::Playback;
use crate::parts::{Glyph, icon};

#[component]
pub fn Controls(playback: Playback) -> impl IntoView {
    let ply = playback.ply;
    let back = move || playback.go_to(ply.get_untracked().saturating_sub(1));
    let forward = move || playback.go_to(ply.get_untracked() + 1);
    let on_key = move |event: KeyboardEvent| {
        let within = |selector| {
            let target =
                event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
            target.is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))))
        };
        if event.default_prevented()
            || event.alt_key()
            || event.ctrl_key()
            || event.meta_key()
            || within("input, textarea, select, dialog")
        {
            return;
        }
        match event.key().as_str() {
            "ArrowLeft" => back(),
            "ArrowRight" => forward(),
            "Home" => playback.go_to(0),
            "End" => playback.go_to(usize::MAX),
            " " if !within("button, summary") => playback.toggle(),
            _ => return,
        }
        event.prevent_default();
    };
    Effect::new(move || {
        let listener = window_event_listener(ev::keydown, on_key);
        on_cleanup(move || listener.remove());
    });
    let running = Memo::new(move |_| playback.playing.get() && !playback.shows_result());
    view! {
        <div class="controls" role="group" aria-label="Replay">
            <input
                type="range"
                aria-label="Move"
                min="0"
                max=move || playback.len()
                value=ply.get_untracked()
                prop:value=move || (playback.len(), ply.get()).1
                on:input=move |event| {
                    playback.go_to(event_target_value(&event).parse().unwrap_or(0))
                }
            />
            <button
                aria-label="First move"
                title="First move (Home)"
                on:click=move |_| playback.go_to(0)
            >
                {icon(Glyph::First)}
            </button>
            <button aria-label="Previous move" title="Previous move (←)" on:click=move |_| back()>
                {icon(Glyph::Back)}
            </button>
            <button
                aria-label=move || if running.get() { "Pause" } else { "Autoplay" }
                title="Autoplay (Space)"
                on:click=move |_| playback.toggle()
            >
                {move || icon(if running.get() { Glyph::Pause } else { Glyph::Play })}
            </button>
            <button aria-label="Next move" title="Next move (→)" on:click=move |_| forward()>
                {icon(Glyph::Forward)}
            </button>
            <button
                aria-label="Last move"
                title="Last move (End)"
                on:click=move |_| playback.go_to(usize::MAX)
            >
                {icon(Glyph::Last)}
            </button>
        </div>
    }
}
