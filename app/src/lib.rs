//! The pages, rendered on the server and hydrated in the browser. They read through the server
//! functions in `reads`, write through `/api/v1`, and stay live on one event stream a tab.

// `cargo install --git` does not read .cargo/config.toml, so there the views keep their deep types.
#![recursion_limit = "512"]

mod boards;
mod browser;
#[cfg(feature = "ssr")]
mod manual;
mod menu;
mod pages;
mod parts;
mod reads;
#[cfg(feature = "ssr")]
mod shell;
mod site;
mod viewer;
mod words;

use leptos::prelude::*;
use leptos_meta::{Title, provide_meta_context};
use leptos_router::components::{FlatRoutes, Route, Router};
use leptos_router::{SsrMode, path};

use pages::later::{self, lazy};

pub use pages::later::fetch_page_code;
#[cfg(feature = "ssr")]
pub use shell::shell;

#[component]
pub fn App() -> impl IntoView {
    provide_meta_context();
    browser::provide();
    let name = site::site().name;
    let titled = move |page: String| {
        let title = if page.is_empty() { name.clone() } else { format!("{page} · {name}") };
        // On the server leptos_meta writes a title into the page as it is.
        #[cfg(feature = "ssr")]
        let title = html_escape::encode_text(&title).into_owned();
        title
    };
    // Pages are sent whole, so that a missing one can have the status 404.
    view! {
        <Title formatter=titled />
        <Router>
            <browser::FollowHistory />
            <menu::Masthead />
            <main id="main">
                <FlatRoutes fallback=pages::NoSuchPage>
                    <Route path=path!("/") view=pages::HomePage ssr=SsrMode::Async />
                    <Route
                        path=path!("/agents/new")
                        view=lazy(later::NewAgent)
                        ssr=SsrMode::Async
                    />
                    <Route path=path!("/agents/:id") view=lazy(later::Card) ssr=SsrMode::Async />
                    <Route
                        path=path!("/agents/:id/edit")
                        view=lazy(later::EditAgent)
                        ssr=SsrMode::Async
                    />
                    <Route
                        path=path!("/agents/:id/donate")
                        view=lazy(later::Donate)
                        ssr=SsrMode::Async
                    />
                    <Route
                        path=path!("/agents/:id/improve")
                        view=lazy(later::Improve)
                        ssr=SsrMode::Async
                    />
                    <Route path=path!("/exams/:id") view=lazy(later::Exam) ssr=SsrMode::Async />
                    <Route
                        path=path!("/tests/:id")
                        view=lazy(later::VersionTest)
                        ssr=SsrMode::Async
                    />
                    <Route path=path!("/games") view=lazy(later::AllGames) ssr=SsrMode::Async />
                    <Route path=path!("/rules/:game") view=lazy(later::Rules) ssr=SsrMode::Async />
                    <Route path=path!("/docs/:name") view=lazy(later::Chapter) ssr=SsrMode::Async />
                    <Route path=path!("/lobby") view=lazy(later::Lobby) ssr=SsrMode::Async />
                    <Route path=path!("/rooms/:id") view=lazy(later::Room) ssr=SsrMode::Async />
                    <Route path=path!("/cups/:id") view=lazy(later::Cup) ssr=SsrMode::Async />
                    <Route path=path!("/mine") view=lazy(later::Mine) ssr=SsrMode::Async />
                    <Route path=path!("/admin") view=lazy(later::Admin) ssr=SsrMode::Async />
                    <Route path=path!("/games/:id") view=pages::GamePage ssr=SsrMode::Async />
                    <Route
                        path=path!("/games/:id/review")
                        view=lazy(later::Review)
                        ssr=SsrMode::Async
                    />
                    <Route path=path!("/review") view=lazy(later::Import) ssr=SsrMode::Async />
                    <Route
                        path=path!("/versus/:a/:b")
                        view=lazy(later::Versus)
                        ssr=SsrMode::Async
                    />
                </FlatRoutes>
            </main>
        </Router>
    }
}
