//! Donating: announce, pay in one of three ways, and see it confirmed. Each step has its address.

mod pay;

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos_meta::Title;
use model::{AgentId, Card, Donation, DonationState, InPage, NewDonation, Problem};

use super::{loaded, param, query};
use crate::browser::{Stored, api};
use crate::parts::{Errand, Form, FormTrouble, bound_line, field};
use crate::reads;

const AMOUNTS: [&str; 4] = ["0.1", "0.5", "1", "5"];
const POLL: Duration = Duration::from_secs(1);

#[component]
pub fn DonatePage() -> impl IntoView {
    let (id, donation) = (param::<AgentId>("id"), query::<String>("donation"));
    let read = Resource::new(
        move || (id.get(), donation.get()),
        |(id, donation)| async { reads::flat(reads::donating(id, donation).await) },
    );
    loaded(read, |(card, in_page, donation): (Card, Option<InPage>, Option<Donation>)| {
        let (id, name) = (card.agent.id.clone(), card.agent.name.clone());
        let step = match (donation, card.support.recipient) {
            (Some(donation), _) => view! { <Announced donation in_page /> }.into_any(),
            (None, Some(recipient)) => {
                view! { <Announce id=id.clone() recipient network=card.support.network /> }
                    .into_any()
            }
            (None, None) => {
                view! { <p>"This agent has no NEAR account to receive donations."</p> }.into_any()
            }
        };
        view! {
            <Title text=format!("Donate to {name}") />
            <div class="narrow">
                <h1 class="page-title">
                    "Donate to "<a href=format!("/agents/{id}") rel="external">
                        <bdi>{name}</bdi>
                    </a>
                </h1>
                <section class="panel padded">{step}</section>
            </div>
        }
        .into_any()
    })
}

/// Sends an announcement or a hash, and gives the address of the step that follows.
async fn send(agent: AgentId, new: NewDonation) -> Result<String, Problem> {
    let donation: Donation = api::post(&format!("/agents/{agent}/donations"), None, &new).await?;
    Ok(format!("/agents/{agent}/donate?donation={}", donation.id))
}

#[component]
fn Announce(id: AgentId, recipient: String, network: String) -> impl IntoView {
    let (errand, remembered) = (Errand::new(), Stored::<String>::new("outflank.donor"));
    let (donor, amount) = (RwSignal::new(String::new()), RwSignal::new("1".to_owned()));
    Effect::new(move || donor.set(remembered.value.get()));
    let announce = move || {
        let new = NewDonation {
            donor: donor.get_untracked(),
            amount: Some(amount.get_untracked()),
            hash: None,
        };
        remembered.change(|remembered| *remembered = new.donor.trim().into());
        errand.go(send(id.clone(), new));
    };
    let preset = move |preset: &'static str| {
        view! {
            <button
                type="button"
                aria-pressed=move || (*amount.read() == preset).to_string()
                on:click=move |_| amount.set(preset.into())
            >
                {preset}
            </button>
        }
    };
    let amounts = view! {
        <div class="amounts">
            {AMOUNTS.map(preset)}
            {bound_line("amount", "text", "", amount).attr("inputmode", "decimal")}
        </div>
    };
    view! {
        <Form on_submit=announce>
            <p>
                "It goes straight from your wallet to "<b>{recipient}</b>" on "{network}
                ". The arena never holds funds or keys."
            </p>
            {field(
                errand.trouble,
                "donor",
                "Your NEAR account",
                "This browser remembers it.",
                bound_line("donor", "text", "alice.near", donor),
            )}
            {field(errand.trouble, "amount", "Amount in NEAR", "", amounts.into_any())}
            <FormTrouble trouble=errand.trouble />
            <div class="actions">
                <button class="primary" aria-busy=move || errand.busy.get().to_string()>
                    "Continue"
                </button>
            </div>
        </Form>
    }
}

#[component]
fn Announced(donation: Donation, in_page: Option<InPage>) -> impl IntoView {
    let (donation, polls) = (RwSignal::new(donation), Trigger::new());
    let state = Memo::new(move |_| donation.read().state);
    Effect::new(move || {
        polls.track();
        let path = format!("/donations/{}", donation.read_untracked().id);
        let poll = async move {
            if let Ok(latest) = api::get(&path, None).await {
                donation.try_set(latest);
            }
            polls.notify();
        };
        if let Some(Ok(pending)) = (state.get() == DonationState::Confirming)
            .then(|| set_timeout_with_handle(move || spawn_local(poll), POLL))
        {
            on_cleanup(move || pending.clear());
        }
    });
    let summary = move || {
        let Donation { donor, recipient, amount, network, hash, link, .. } = donation.get();
        view! {
            <dl class="summary">
                <dt>"Amount"</dt>
                <dd>
                    <b>{amount}</b>
                </dd>
                <dt>"To"</dt>
                <dd>{recipient}</dd>
                <dt>"From"</dt>
                <dd>{donor}</dd>
                <dt>"Network"</dt>
                <dd>{network}</dd>
                {link
                    .map(|link| {
                        view! {
                            <dt>"Transaction"</dt>
                            <dd>
                                <a href=link rel="external noopener noreferrer" target="_blank">
                                    {hash}
                                </a>
                            </dd>
                        }
                    })}
            </dl>
        }
    };
    let message = move || donation.read().message.clone();
    let step = move || match state.get() {
        DonationState::Confirming => view! {
            <div class="notice" role="status">
                <div>
                    <h2>"Confirming…"</h2>
                    <p>{message}" You may close this page: the arena keeps asking."</p>
                </div>
            </div>
        }
        .into_any(),
        DonationState::Confirmed => view! {
            <div class="notice good" role="status">
                <div>
                    <h2>"Thank you!"</h2>
                    <p>"The chain has confirmed your donation."</p>
                </div>
            </div>
            <div class="actions">
                <a
                    class="button"
                    href=format!("/agents/{}", donation.read_untracked().agent)
                    rel="external"
                >
                    "Back to the agent"
                </a>
            </div>
        }
        .into_any(),
        DonationState::Rejected => view! {
            <p class="trouble" role="alert">
                "This does not count as a donation. "
                {message}
            </p>
            <pay::ByHand
                donation=donation.get_untracked()
                errand=Errand::new()
                hash=RwSignal::default()
            />
            <p>
                <a href=format!(
                    "/agents/{}/donate",
                    donation.read_untracked().agent,
                )>"Start again"</a>
            </p>
        }
        .into_any(),
        DonationState::Announced => {
            view! { <pay::Ways donation=donation.get_untracked() in_page=in_page.clone() /> }
                .into_any()
        }
    };
    view! {
        {summary}
        {step}
    }
}
