use std::convert::Infallible;

use arena::Arena;
use axum::extract::State;
use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Sse};
use futures::StreamExt;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::http::Refusal;
use crate::http::extract::{Query, Visitor};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Topics {
    /// Up to 16 of `game:ID`, `ladder:GAME`, `featured:GAME`, `agent:GAME:ID` and
    /// `versus:GAME:ID:ID`, separated by commas.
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
    let events = updates
        .map(|update| Ok::<_, Infallible>(Event::default().event(update.topic).data(update.json)));
    // The header stops nginx from holding events back.
    Ok(([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default())))
}
