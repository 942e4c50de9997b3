//! What an agent was sent for one move, and what came back.

use leptos::prelude::*;
use model::{Exchange, MoveNote};

use crate::words::{count, duration};

/// The figures of a move in one line.
pub fn costs(note: &MoveNote) -> String {
    let figures = [
        note.ms.map(duration),
        note.memory_kb.map(|kb| format!("{kb} KB")),
        (note.tokens > 0).then(|| count(note.tokens, "token")),
        (note.second_tries > 0)
            .then(|| format!("asked again {}", count(note.second_tries, "time"))),
    ];
    figures.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn folded(label: &'static str, text: String, open: bool) -> impl IntoView {
    view! {
        <details class="text" open=open>
            <summary>{label}</summary>
            <pre tabindex="0">{text}</pre>
        </details>
    }
}

pub fn tries(exchanges: Vec<Exchange>, detail: Option<String>, request_open: bool) -> AnyView {
    let several = exchanges.len() > 1;
    let one = |(exchange, number): (Exchange, u32)| {
        view! {
            <div class="try">
                {several
                    .then(|| {
                        view! {
                            <h3>
                                {format!("Try {number}")}
                                <small>{format!(" {}", duration(exchange.ms as f32))}</small>
                            </h3>
                        }
                    })} {folded("Request", exchange.request, request_open && number == 1)}
                {exchange.reasoning.map(|text| folded("Reasoning", text, true))}
                {exchange.reply.map(|text| folded("Reply", text, true))}
                {exchange.stderr.map(|text| folded("Log", text, true))}
                {exchange.read.map(|action| view! { <p>"Move read: "<b>{action}</b></p> })}
                {exchange.error.map(|error| view! { <p class="trouble">{error}</p> })}
            </div>
        }
    };
    view! {
        {exchanges.into_iter().zip(1..).map(one).collect_view()}
        {detail.map(|text| folded("Details", text, true))}
    }
    .into_any()
}
