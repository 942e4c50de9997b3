use leptos::prelude::*;
use model::GameKind;

/// Links to an export in each format that the game has. `route` goes up to where `format=` follows.
pub fn exports(route: &str, label: &'static str, game: GameKind) -> AnyView {
    let formats = ["JSON", "Transcript", "PGN", "GGF"];
    let link = |name: &'static str| {
        let address = format!("/api/v1{route}format={}", name.to_ascii_lowercase());
        view! {
            <a href=address download="">
                {name}
            </a>
        }
    };
    let links = formats.into_iter().take(if game == GameKind::Othello { 4 } else { 1 }).map(link);
    view! { <p class="exports">{label}{links.collect_view()}</p> }.into_any()
}
