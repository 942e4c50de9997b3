use leptos::prelude::*;
use model::{AgentBrief, AgentStatus, Card, NewGame, NewPair, Side};

use crate::boards::Look;
use crate::browser::Seats;
use crate::pages::versus::start_pair;
use crate::parts::{AgentSearch, Errand, Sheet, Trouble};

/// Play the agent, or send another against it.
#[component]
pub fn Meet(card: RwSignal<Card>, look: &'static Look) -> impl IntoView {
    let (seats, errand, picking) = (expect_context::<Seats>(), Errand::new(), RwSignal::new(false));
    let (id, game) = (move || card.read_untracked().agent.id.clone(), card.read_untracked().game);
    let unavailable = move || card.read().agent.status != AgentStatus::Active;
    let logins = expect_context();
    let play = move |side: Side| {
        view! {
            <button
                class="primary"
                data-side=side.to_string()
                disabled=unavailable
                on:click=move |_| {
                    errand
                        .go(
                            seats
                                .take(NewGame {
                                    game,
                                    opponent: id(),
                                    side: Some(side),
                                }),
                        )
                }
            >
                <span class="disc"></span>
                "Play as "
                {look.sides[side]}
            </button>
        }
    };
    let on_pick = Callback::new(move |opponent: AgentBrief| {
        picking.set(false);
        errand.go(start_pair(NewPair { game, a: id(), b: opponent.id }, logins));
    });
    view! {
        <div class="meet" hidden=move || card.read().agent.status == AgentStatus::Pending>
            <div class="actions">
                {play(Side::First)} {play(Side::Second)}
                <button
                    aria-haspopup="dialog"
                    disabled=unavailable
                    on:click=move |_| picking.set(true)
                >
                    "Challenge"
                </button>
            </div>
            <Trouble problem=errand.trouble />
            <Sheet open=picking label="Challenge">
                <AgentSearch
                    placeholder="Pick an agent for it to meet"
                    opponents_of=(id(), game)
                    on_pick
                />
            </Sheet>
        </div>
    }
}
