//! The pages that a visitor who only plays never opens. Their code is in two WASM modules, each
//! fetched when one of its pages is.

use leptos::prelude::*;
use leptos::wasm_split::{SplitLoaderError, wasm_split};
use leptos_router::{Lazy, LazyRoute};

use super::{admin, donate, form, improve, manual, mine, missing, review};
use crate::browser::api::unreachable_arena;

/// Declares a WASM module and its pages. An empty element with the module's name as its id tells,
/// in the server's HTML, which one a page needs.
macro_rules! module {
    ($module:ident, $pages:ident, $($route:ident => $page:path),* $(,)?) => {
        enum $pages { $($route),* }

        #[wasm_split($module, wasm_split_path = leptos::wasm_split, fallible)]
        fn $module(page: Option<$pages>) -> Result<AnyView, SplitLoaderError> {
            let page = match page {
                $(Some($pages::$route) => $page().into_any(),)*
                None => ().into_any(),
            };
            Ok(view! { {page} <div id=stringify!($module) hidden></div> }.into_any())
        }

        $(
            pub struct $route;

            impl LazyRoute for $route {
                fn data() -> Self {
                    $route
                }

                async fn view(_: Self) -> AnyView {
                    $module(Some($pages::$route)).await.unwrap_or_else(|_| unfetched())
                }
            }
        )*
    };
}

module! { browsing, Browsing,
    Card => super::card::CardPage,
    Versus => super::versus::VersusPage,
    AllGames => manual::AllGamesPage,
    Rules => manual::RulesPage,
    Chapter => manual::ChapterPage,
    Lobby => super::lobby::LobbyPage,
    Room => super::room::RoomPage,
    Cup => super::cup::CupPage,
}

module! { workshop, Workshop,
    NewAgent => form::NewAgentPage,
    EditAgent => form::EditAgentPage,
    Improve => improve::ImprovePage,
    Exam => improve::ExamPage,
    VersionTest => improve::VersionTestPage,
    Mine => mine::MinePage,
    Admin => admin::AdminPage,
    Donate => donate::DonatePage,
    Review => review::ReviewPage,
    Import => review::ImportPage,
}

pub fn lazy<Route: LazyRoute>(_: Route) -> Lazy<Route> {
    Lazy::new()
}

/// Fetches the code of the page that the server sent, and tells whether it is here. Hydration must
/// not wait for it halfway: effects would run, and change what is still to be matched to the HTML.
pub async fn fetch_page_code() -> bool {
    let needs = |module| document().get_element_by_id(module).is_some();
    (!needs("browsing") || browsing(None).await.is_ok())
        && (!needs("workshop") || workshop(None).await.is_ok())
}

/// The arena is out of reach, or was upgraded since this tab was opened. A reload mends both.
fn unfetched() -> AnyView {
    missing::failed(unreachable_arena(), Callback::new(|()| _ = window().location().reload()))
}
