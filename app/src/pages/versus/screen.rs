//! The game on the board, which follows the address.

use leptos::prelude::*;
use leptos::task::spawn_local;
use model::{GameId, HostedGame, Problem, Versus};

use crate::boards::Look;
use crate::pages::query;
use crate::viewer::{self, Playback, Start};
use crate::{reads, words};

/// The game that the address names, if any, and where it opens.
pub type Pick = (Option<GameId>, Start);

#[derive(Clone, Copy)]
pub struct Screen {
    pub shown: RwSignal<Option<(HostedGame, Start)>>,
    pub trouble: RwSignal<Option<Problem>>,
    /// The second game of the pair, while the first is shown after "Play".
    then: Memo<Option<String>>,
}

impl Screen {
    pub fn new(
        versus: RwSignal<Versus>,
        shown: Option<(HostedGame, Start)>,
        pick: Signal<Option<Pick>>,
    ) -> Screen {
        let (shown, trouble) = (RwSignal::new(shown), RwSignal::new(None));
        let latest = |versus: &Versus| {
            versus.games.first().map(|game| &game.id).or(versus.live.first()).cloned()
        };
        // Their first game ever comes on by itself, but a later one interrupts no replay.
        let have_met = Memo::new(move |_| versus.with(latest).is_some());
        Effect::new(move || {
            // A memo that is only tracked is never computed, and so never changes.
            _ = have_met.get();
            let Some((show, start)) = pick.get() else { return };
            let Some(id) = show.clone().or_else(|| versus.with_untracked(latest)) else { return };
            trouble.set(None);
            if matches!(&*shown.read_untracked(), Some((game, at)) if game.id == id && *at == start)
            {
                return;
            }
            let listed = versus.read_untracked().games.iter().find(|game| game.id == id).cloned();
            spawn_local(async move {
                let game = match listed {
                    Some(game) => Ok(game),
                    None => reads::flat(reads::game(id).await),
                };
                match game {
                    _ if pick.try_get_untracked() != Some(Some((show, start))) => {}
                    Ok(game) => shown.set(Some((game, start))),
                    Err(problem) => trouble.set(Some(problem)),
                }
            });
        });
        Screen { shown, trouble, then: query("then") }
    }

    /// `here` is the address of this page of the history.
    pub fn table(self, look: &'static Look, here: String) -> impl IntoView {
        move || {
            let (game, start) = self.shown.get()?;
            let then = self.then.get_untracked().map(|id| format!("then={id}&"));
            let address = format!("{here}&show={}&{}", game.id, then.unwrap_or_default());
            Some(untrack(|| viewer::table(Playback::new(look, game, start), address)))
        }
    }

    /// Fast agents end both games before the first has been watched, so this leads to the second.
    pub fn pair(self, latest: String) -> impl IntoView {
        move || {
            let (then, purpose) = (self.then.get()?, self.shown.read().as_ref()?.0.purpose);
            Some(view! {
                <p class="pair">
                    <small>{words::purpose(purpose)}" · game 1 of 2"</small>
                    <a class="button small" href=format!("{latest}&show={then}&watch")>
                        "Watch the return game"
                    </a>
                </p>
            })
        }
    }
}
