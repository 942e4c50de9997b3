//! The page for what is not there, or cannot be read now.

use leptos::prelude::*;
use leptos_meta::Title;
use model::{Code, GameKind, Problem};

#[component]
pub fn NoSuchPage() -> impl IntoView {
    not_found("There is no page at this address.".into())
}

pub fn no_board(game: GameKind) -> AnyView {
    not_found(format!("The site has no board for {game}."))
}

fn not_found(message: String) -> AnyView {
    failed(Code::NotFound.because(message), Callback::new(|()| ()))
}

pub fn failed(problem: Problem, retry: Callback<()>) -> AnyView {
    #[cfg(feature = "ssr")]
    if let (Some(response), Ok(status)) =
        (use_context::<leptos_axum::ResponseOptions>(), problem.error.http_status().try_into())
    {
        response.set_status(status);
    }
    let missing = problem.error == Code::NotFound;
    let heading = if missing { "Not found" } else { "That did not load" };
    view! {
        <Title text=heading />
        <section class="missing">
            <span class="logo"></span>
            <h1>{heading}</h1>
            <p>{problem.message}</p>
            <div class="actions">
                {(!missing)
                    .then(|| {
                        view! {
                            <button class="primary" on:click=move |_| retry.run(())>
                                "Try again"
                            </button>
                        }
                    })} <a class="button" href="/">
                    "Back to the ladder"
                </a>
            </div>
        </section>
    }
    .into_any()
}
