//! The room's log beside the board, and its new lines drifting across it.

use leptos::prelude::*;
use model::{ChatLine, LineKind, NewLine, Room};

use crate::browser::{Seats, Stored, api, own_name};
use crate::parts::{Errand, Form, Trouble};

const LANES: usize = 6;

fn line(line: ChatLine) -> impl IntoView {
    let is_system = line.kind == LineKind::System;
    let name = (!is_system).then(|| {
        view! {
            <bdi data-side=line.side.map(|side| side.to_string())>{line.name}</bdi>
            " "
        }
    });
    view! { <p class:system=is_system>{name} <span dir="auto">{line.text}</span></p> }
}

#[component]
pub fn Chat(room: RwSignal<Room>, drifts: Stored<bool>) -> impl IntoView {
    let (seats, errand, name) = (expect_context::<Seats>(), Errand::new(), own_name());
    let text = RwSignal::new(String::new());
    let seat = Memo::new(move |_| seats.of(&room.read().brief.game_id));
    let send = move || {
        let path = format!("/rooms/{}/chat", room.read_untracked().brief.id);
        let token = seat.get_untracked().map(|seat| seat.seat_token);
        let new = NewLine { text: text.get_untracked(), name: Some(name.value.get_untracked()) };
        errand.run(async move {
            api::post::<ChatLine>(&path, token.as_deref(), &new).await?;
            // What has been typed since stays.
            text.try_update(|text| *text = text.strip_prefix(&new.text).unwrap_or(text).to_owned());
            Ok(())
        });
    };
    let is_closed = move || room.read().brief.closed_reason.is_some();
    view! {
        <section class="chat panel" aria-label="Chat">
            // Reversed, it stays scrolled to its newest line by itself.
            <div class="log" tabindex="0" role="log" aria-label="Messages">
                <div>
                    <For each=move || room.read().lines.clone() key=|line| line.ts children=line />
                </div>
            </div>
            <div hidden=is_closed>
                <Form on_submit=send>
                    <div class="say">
                        <input
                            class="name"
                            aria-label="Your name in the chat"
                            placeholder="Name"
                            maxlength="24"
                            hidden=move || seat.read().is_some()
                            prop:value=name.value
                            on:change=move |event| {
                                name.change(|name| *name = event_target_value(&event))
                            }
                        />
                        <input
                            aria-label="Message"
                            placeholder="Say something"
                            maxlength="100"
                            autocomplete="off"
                            required
                            prop:value=text
                            on:input=move |event| text.set(event_target_value(&event))
                        />
                        <button class="small">"Send"</button>
                    </div>
                </Form>
                <Trouble problem=errand.trouble />
                <label class="check">
                    <input
                        type="checkbox"
                        prop:checked=drifts.value
                        on:change=move |event| {
                            drifts.change(|on| *on = event_target_checked(&event))
                        }
                    />
                    "Let new messages drift across the board"
                </label>
            </div>
        </section>
    }
}

#[component]
pub fn Drift(room: RwSignal<Room>, on: RwSignal<bool>) -> impl IntoView {
    let latest = move || room.read_untracked().lines.last().map_or(0, |line| line.ts);
    let since = Memo::new(move |_| on.get().then(latest));
    let lines = move || {
        let is_new = |line: &ChatLine| {
            line.kind == LineKind::Chat && since.get().is_some_and(|since| line.ts > since)
        };
        room.read().lines.iter().filter(|line| is_new(line)).cloned().collect::<Vec<_>>()
    };
    let drifted = StoredValue::new(0);
    let drifting = move |line: ChatLine| {
        drifted.update_value(|count| *count += 1);
        view! {
            <span dir="auto" style=format!("--lane:{}", drifted.get_value() % LANES)>
                {line.text}
            </span>
        }
    };
    view! {
        <div class="drift" aria-hidden="true">
            <For each=lines key=|line| line.ts children=drifting />
        </div>
    }
}
