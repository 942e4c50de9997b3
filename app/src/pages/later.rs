//! The pages that a visitor who only plays never opens. Their code is a WASM module of its own,
//! fetched when one of them is.

use leptos::prelude::*;
use leptos::wasm_split::{SplitLoaderError, wasm_split};
use leptos_router::{Lazy, LazyRoute};

use super::{admin, donate, form, manual, mine, missing};
use crate::browser::api::unreachable_arena;

macro_rules! later {
    ($($route:ident => $page:path),* $(,)?) => {
        enum Page { $($route),* }

        #[wasm_split(later, wasm_split_path = leptos::wasm_split, fallible)]
        fn build(page: Page) -> Result<AnyView, SplitLoaderError> {
            Ok(match page { $(Page::$route => $page().into_any()),* })
        }

        $(
            pub struct $route;

            impl LazyRoute for $route {
                fn data() -> Self {
                    $route
                }

                async fn view(_: Self) -> AnyView {
                    build(Page::$route).await.unwrap_or_else(|_| unfetched())
                }
            }
        )*
    };
}

later! {
    NewAgent => form::NewAgentPage,
    EditAgent => form::EditAgentPage,
    Mine => mine::MinePage,
    Admin => admin::AdminPage,
    Donate => donate::DonatePage,
    AllGames => manual::AllGamesPage,
    Rules => manual::RulesPage,
    Chapter => manual::ChapterPage,
}

pub fn lazy<Route: LazyRoute>(_: Route) -> Lazy<Route> {
    Lazy::new()
}

/// The arena is out of reach, or was upgraded since this tab was opened. A reload mends both.
fn unfetched() -> AnyView {
    missing::failed(unreachable_arena(), Callback::new(|()| _ = window().location().reload()))
}
