//! One event stream a tab, carrying the topics of whatever is on the page.

use std::time::Duration;

use leptos::ev;
use leptos::prelude::*;
use model::Topic;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{EventSource, MessageEvent};

const RECONNECT: Duration = Duration::from_secs(1);

#[derive(Clone)]
struct Follower {
    key: u32,
    topic: String,
    receive: Callback<String>,
}

#[derive(Clone, Copy)]
pub struct Live {
    pub offline: RwSignal<bool>,
    followers: RwSignal<Vec<Follower>>,
    next_key: StoredValue<u32>,
}

/// Open until dropped.
struct Stream {
    source: EventSource,
    listeners: Vec<Closure<dyn Fn(MessageEvent)>>,
}

impl Stream {
    fn on(&mut self, event: &str, listener: Box<dyn Fn(MessageEvent)>) {
        let listener = Closure::wrap(listener);
        // Adding a listener does not throw.
        let _ =
            self.source.add_event_listener_with_callback(event, listener.as_ref().unchecked_ref());
        self.listeners.push(listener);
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.source.close();
    }
}

pub(super) fn provide() {
    let live = Live {
        offline: RwSignal::new(false),
        followers: RwSignal::default(),
        next_key: StoredValue::new(0),
    };
    provide_context(live);
    let reconnect = Trigger::new();
    Effect::new(move || {
        _ = window_event_listener(
            ev::Custom::<web_sys::Event>::new("visibilitychange"),
            move |_| reconnect.notify(),
        )
    });
    Effect::new(move |previous: Option<Option<Stream>>| {
        drop(previous);
        reconnect.track();
        let followers = live.followers.get();
        // A browser allows six connections to a site in all, so hidden tabs give theirs up.
        if followers.is_empty() || document().hidden() {
            live.offline.set(false);
            return None;
        }
        let topics: Vec<&str> = followers.iter().map(|follower| follower.topic.as_str()).collect();
        let source =
            EventSource::new(&format!("/api/v1/events?topics={}", topics.join(","))).ok()?;
        let mut stream = Stream { source: source.clone(), listeners: Vec::new() };
        for Follower { topic, receive, .. } in followers {
            stream.on(
                &topic,
                Box::new(move |event| {
                    _ = receive.try_run(event.data().as_string().unwrap_or_default())
                }),
            );
        }
        stream.on("open", Box::new(move |_| live.offline.set(false)));
        // The browser's own retrying gives up at the first error page from a proxy.
        stream.on(
            "error",
            Box::new(move |_| {
                source.close();
                set_timeout(move || (live.offline.set(true), reconnect.notify()).1, RECONNECT);
            }),
        );
        Some(stream)
    });
}

/// Hands `receive` the topic's state now and after every change, for as long as the caller's view
/// is on the page.
pub fn follow<T: DeserializeOwned>(
    topic: impl Fn() -> Option<Topic> + Send + Sync + 'static,
    receive: impl Fn(T) + Send + Sync + 'static,
) {
    let receive =
        Callback::new(move |json: String| serde_json::from_str(&json).map(&receive).unwrap_or(()));
    follow_text(Memo::new(move |_| topic()), receive);
}

fn follow_text(topic: Memo<Option<Topic>>, receive: Callback<String>) {
    let live = expect_context::<Live>();
    Effect::new(move || {
        let Some(topic) = topic.get() else { return };
        live.next_key.update_value(|key| *key += 1);
        let key = live.next_key.get_value();
        live.followers.update(|all| all.push(Follower { key, topic: topic.to_string(), receive }));
        on_cleanup(move || live.followers.update(|all| all.retain(|follower| follower.key != key)));
    });
}
