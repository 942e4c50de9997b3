//! One module a page.

mod admin;
mod card;
mod cup;
mod donate;
mod form;
mod game;
mod home;
mod improve;
pub mod later;
mod lobby;
mod manual;
mod mine;
mod missing;
mod review;
mod room;
mod versus;

use std::str::FromStr;

use leptos::prelude::*;
use leptos::tachys::reactive_graph::OwnedView;
use leptos_router::hooks::{use_params_map, use_query_map};
use model::Problem;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use game::GamePage;
pub use home::HomePage;
pub use missing::NoSuchPage;

use crate::viewer::Start;

/// Shows `page` once its data is there, or else why it is not.
fn loaded<T: Clone + Serialize + DeserializeOwned + Send + Sync + 'static>(
    data: Resource<Result<T, Problem>>,
    page: impl Fn(T) -> AnyView + Copy + Send + 'static,
) -> impl IntoView {
    let retry = Callback::new(move |()| data.refetch());
    let shown = move || async move {
        let data = data.await;
        untrack(|| data.map_or_else(|problem| missing::failed(problem, retry), page))
    };
    // The server shows no fallback, and a `Transition` would build the page three times there.
    // It takes a hydration id in the browser alone, so `page` must make no `Resource` of its own.
    if cfg!(feature = "ssr") {
        let owner = Owner::current().unwrap_or_default();
        return Suspend::new(async move { OwnedView::new_with_owner(shown().await, owner) })
            .into_any();
    }
    let loading = || {
        view! {
            <p class="loading" role="status">
                "Loading…"
            </p>
        }
    };
    view! { <Transition fallback=loading>{move || Suspend::new(shown())}</Transition> }.into_any()
}

fn param<T: for<'a> From<&'a str> + PartialEq + Send + Sync + 'static>(
    name: &'static str,
) -> Memo<T> {
    let params = use_params_map();
    Memo::new(move |_| params.read().get_str(name).unwrap_or_default().into())
}

/// A value that cannot be read counts as absent.
fn query<T: FromStr + PartialEq + Send + Sync + 'static>(name: &'static str) -> Memo<Option<T>> {
    let query = use_query_map();
    Memo::new(move |_| query.read().get_str(name)?.parse().ok())
}

/// Where the address says that a viewer opens.
fn start() -> Memo<Start> {
    let (ply, watch) = (query("ply"), query::<String>("watch"));
    Memo::new(move |_| match ply.get() {
        Some(ply) => Start::At(ply),
        None if watch.read().is_some() => Start::Watch,
        None => Start::Latest,
    })
}
