use leptos::prelude::*;
use model::{Card, Gift};

use crate::browser::ticking_now;
use crate::words::{ago, count};

#[component]
pub fn Supporters(card: RwSignal<Card>) -> impl IntoView {
    let (id, built_in) = card.with_untracked(|card| (card.agent.id.clone(), card.built_in));
    let (support, now) = (Memo::new(move |_| card.read().support.clone()), ticking_now());
    let row = move |gift: Gift| {
        view! {
            <li>
                <a href=gift.link rel="external noopener noreferrer" target="_blank">
                    {gift.donor}
                </a>
                <b>{gift.amount}</b>
                <small>{move || ago(gift.paid_at, now.get())}</small>
            </li>
        }
    };
    move || {
        let support = support.get();
        let network = if support.network == "mainnet" {
            String::new()
        } else {
            format!(" on {}", support.network)
        };
        let total = (support.count > 0).then(|| {
            format!("{} from {}{network}", support.total, count(support.count, "donation"))
        });
        let foot = match support.recipient {
            // A full load, since the wallets need a looser policy than this page has.
            Some(recipient) => view! {
                <small>"Donations go straight to "{recipient}"."</small>
                <a class="button primary" href=format!("/agents/{id}/donate") rel="external">
                    "Donate NEAR"
                </a>
            }
            .into_any(),
            None if built_in => view! { <small>"It takes no donations until the arena's operator sets --near-account."</small> }.into_any(),
            None => view! {
                <small>
                    "It takes no donations yet. Its owner adds a NEAR account with the PIN, under "
                    <a href=format!("/agents/{id}/edit")>"Manage"</a>"."
                </small>
            }
            .into_any(),
        };
        view! {
            <section class="panel" aria-label="Supporters">
                <header>
                    <h2>"Supporters"</h2>
                    <p>{total}</p>
                </header>
                <ul class="entries">{support.recent.into_iter().map(row).collect_view()}</ul>
                <div class="panel-foot">{foot}</div>
            </section>
        }
    }
}
