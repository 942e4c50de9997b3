use std::convert::Infallible;

use arena::Arena;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Sse};
use futures::{Stream, StreamExt};
use model::{GameKind, News, Problem};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::http::Refusal;
use crate::http::extract::{Query, Visitor};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Topics {
    /// Up to 16 of `game:ID`, `room:ID`, `lobby`, `cup:ID`, `ladder:GAME`, `featured:GAME`,
    /// `agent:GAME:ID`, `versus:GAME:ID:ID`, `exam:ID` and `test:ID`, separated by commas.
    topics: String,
}

/// Follow topics as server-sent events
///
/// An event is named after its topic and holds what the matching GET route returns. Each topic's
/// state is sent first, so a client resumes by connecting again.
#[utoipa::path(
    get, path = "/events", tag = "live",
    params(Topics),
    responses((status = OK, body = String, content_type = "text/event-stream"))
)]
pub async fn follow(
    State(arena): State<Arena>,
    Visitor(origin): Visitor,
    Query(query): Query<Topics>,
) -> Result<impl IntoResponse, Refusal> {
    let topics = query.topics.split_terminator(',').map(str::parse).collect::<Result<_, _>>()?;
    let updates = arena.follow(topics, origin).await?;
    let events = updates.map(|update| Event::default().event(update.topic).data(update.json));
    Ok(sent(events))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Wanted {
    /// Some of `started`, `moved`, `scored`, `ended`, `cup_started` and `cup_ended`, separated by
    /// commas; all unless given.
    events: Option<String>,
    game: Option<GameKind>,
}

/// Follow what happens in all games and cups, as server-sent events
///
/// An event is named after what happened. `Last-Event-ID` resumes the stream; if that is too far
/// back, the first event is `gap`.
#[utoipa::path(
    get, path = "/news", tag = "live",
    params(Wanted),
    responses((status = OK, body = News, content_type = "text/event-stream"))
)]
pub async fn news(
    State(arena): State<Arena>,
    Visitor(origin): Visitor,
    headers: HeaderMap,
    Query(wanted): Query<Wanted>,
) -> Result<impl IntoResponse, Refusal> {
    let kind = |name: &str| {
        name.trim().parse().map_err(|_| {
            Problem::in_field("events", format!("\"{name:.40}\" is no kind of event."))
        })
    };
    let kinds = wanted
        .events
        .unwrap_or_default()
        .split_terminator(',')
        .map(kind)
        .collect::<Result<_, _>>()?;
    let after = headers.get("last-event-id").and_then(|id| id.to_str().ok()).map(str::to_owned);
    let bulletins = arena.news(kinds, wanted.game, after.as_deref(), origin).await?;
    Ok(sent(bulletins.map(|bulletin| {
        Event::default().id(bulletin.id).event(<&str>::from(bulletin.event)).data(bulletin.json)
    })))
}

fn sent(events: impl Stream<Item = Event> + Send + 'static) -> impl IntoResponse {
    let events = Sse::new(events.map(Ok::<_, Infallible>)).keep_alive(KeepAlive::default());
    // The header stops nginx from holding events back.
    ([("x-accel-buffering", "no")], events)
}
