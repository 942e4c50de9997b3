//! The pages that a visitor who only plays never opens. Their code is a WASM module of its own,
//! fetched when one of them is.

use leptos::prelude::*;
use leptos::wasm_split::{SplitLoaderError, wasm_split};
use leptos_router::{Lazy, LazyRoute};

use super::{admin, donate, form, improve, manual, mine, missing, review};
use crate::browser::api::unreachable_arena;

/// The id of an empty element, by which the server's HTML tells that it is one of these pages.
const MARK: &str = "later";

macro_rules! later {
    ($($route:ident => $page:path),* $(,)?) => {
        enum Page { $($route),* }

        #[wasm_split(later, wasm_split_path = leptos::wasm_split, fallible)]
        fn build(page: Option<Page>) -> Result<AnyView, SplitLoaderError> {
            let page = match page {
                $(Some(Page::$route) => $page().into_any(),)*
                None => ().into_any(),
            };
            Ok(view! { {page} <div id=MARK hidden></div> }.into_any())
        }

        $(
            pub struct $route;

            impl LazyRoute for $route {
                fn data() -> Self {
                    $route
                }

                async fn view(_: Self) -> AnyView {
                    build(Some(Page::$route)).await.unwrap_or_else(|_| unfetched())
                }
            }
        )*
    };
}

later! {
    NewAgent => form::NewAgentPage,
    EditAgent => form::EditAgentPage,
    Improve => improve::ImprovePage,
    Exam => improve::ExamPage,
    VersionTest => improve::VersionTestPage,
    Mine => mine::MinePage,
    Admin => admin::AdminPage,
    Donate => donate::DonatePage,
    AllGames => manual::AllGamesPage,
    Rules => manual::RulesPage,
    Chapter => manual::ChapterPage,
    Lobby => super::lobby::LobbyPage,
    Room => super::room::RoomPage,
    Cup => super::cup::CupPage,
    Review => review::ReviewPage,
    Import => review::ImportPage,
}

pub fn lazy<Route: LazyRoute>(_: Route) -> Lazy<Route> {
    Lazy::new()
}

/// Fetches the code of the page that the server sent, and tells whether it is here. Hydration must
/// not wait for it halfway: effects would run, and change what is still to be matched to the HTML.
pub async fn fetch_page_code() -> bool {
    document().get_element_by_id(MARK).is_none() || build(None).await.is_ok()
}

/// The arena is out of reach, or was upgraded since this tab was opened. A reload mends both.
fn unfetched() -> AnyView {
    missing::failed(unreachable_arena(), Callback::new(|()| _ = window().location().reload()))
}
