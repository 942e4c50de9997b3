//! The front page: play at once, watch a game, read the ladder.

mod featured;
mod ladder;
mod play;

use leptos::prelude::*;
use leptos_meta::Title;
use model::GameKind;

pub use ladder::Ladder;

use super::{loaded, missing, query};
use crate::boards::look;
use crate::parts::game_tabs;
use crate::reads::{self, Front};

#[component]
pub fn HomePage() -> impl IntoView {
    let (game, page) = (query::<GameKind>("game"), query::<u32>("page"));
    let front = Resource::new(
        move || (game.get(), page.get().unwrap_or(1)),
        |(game, page)| async move { reads::flat(reads::front(game, page).await) },
    );
    loaded(front, |Front { ladder, featured, levels, styles, games }| {
        let game = ladder.game;
        let Some(look) = look(game) else { return missing::no_board(game) };
        view! {
            <Title text="" />
            {game_tabs(&games, game, "/")}
            <div class="home">
                <play::Play game look levels styles />
                <featured::Featured game look featured />
                <Ladder ladder />
            </div>
        }
        .into_any()
    })
}
