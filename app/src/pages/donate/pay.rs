//! The three ways to pay. Each ends in a hash, which the arena then confirms for itself.

use leptos::html;
use leptos::prelude::*;
use model::{Code, Donation, InPage, NewDonation, Problem};
use wasm_bindgen::prelude::*;

use super::send;
use crate::pages::query;
use crate::parts::{Errand, Form, FormTrouble, bound_line, field};
use crate::viewer::CopyButton;

#[wasm_bindgen]
extern "C" {
    /// Set by the shell on this page alone. It loads `wallet.js` and calls its `pay`.
    #[wasm_bindgen(catch)]
    async fn outflankPay(payment: &str) -> Result<JsValue, JsValue>;
}

async fn pay_in_page(donation: &Donation, wallet_list: Option<String>) -> Result<String, Problem> {
    let Donation { network, donor, recipient, yocto, .. } = donation;
    let mut payment = serde_json::json!({ "network": network, "donor": donor, "recipient": recipient, "yocto": yocto });
    if let Some(list) = wallet_list {
        payment["manifest"] = list.into();
    }
    let hash = outflankPay(&payment.to_string()).await.map_err(|error| {
        Code::Conflict.because(error.unchecked_into::<js_sys::Error>().message())
    })?;
    Ok(hash.as_string().unwrap_or_default())
}

fn confirm(
    donation: &Donation,
    hash: String,
) -> impl Future<Output = Result<String, Problem>> + use<> {
    send(
        donation.agent.clone(),
        NewDonation { donor: donation.donor.clone(), amount: None, hash: Some(hash) },
    )
}

#[component]
pub fn Ways(donation: Donation, in_page: Option<InPage>) -> impl IntoView {
    let (errand, hash) = (Errand::new(), RwSignal::new(String::new()));
    let returned = match (
        query::<String>("refused").get_untracked(),
        query::<String>("failed").get_untracked(),
    ) {
        (Some(_), _) => Some("You refused in the wallet. Nothing was paid.".to_owned()),
        (_, Some(words)) => {
            Some(format!("The wallet came back without a payment that counts: “{words:.200}”"))
        }
        _ => None,
    };
    let redirect_first =
        donation.sign_path.is_some() && (donation.network != "mainnet" || in_page.is_none());
    let class = |first| if first { "button primary" } else { "button" };
    let missing = in_page.is_none().then(|| {
        view! {
            <small>
                "This arena was built without NEAR Connect, so it cannot take payment in the page."
            </small>
        }
    });
    let connect = in_page.map(|InPage { wallet_list }| {
        let donation = donation.clone();
        let pay = move |_| {
            let (donation, wallet_list) = (donation.clone(), wallet_list.clone());
            errand.go(async move {
                let paid = pay_in_page(&donation, wallet_list).await?;
                // Should the arena be out of reach now, the donor can send it again from the form.
                hash.try_set(paid.clone());
                confirm(&donation, paid).await
            });
        };
        view! {
            <button
                class=class(!redirect_first)
                aria-busy=move || errand.busy.get().to_string()
                on:click=pay
            >
                "Pay with NEAR Connect"
            </button>
        }
    });
    let redirect = donation.sign_path.clone().map(|path| {
        view! {
            <a class=class(redirect_first) href=path rel="external">
                "Pay in the web wallet"
            </a>
        }
    });
    view! {
        {returned
            .map(|words| {
                view! {
                    <p class="trouble" role="alert">
                        {words}
                    </p>
                }
            })}
        <div class="actions">
            {connect}{redirect}<a class="button" href=format!("/agents/{}/donate", donation.agent)>
                "Change"
            </a>
        </div>
        {missing}
        <FormTrouble trouble=errand.trouble />
        <hr />
        <h2>"Or pay from any wallet"</h2>
        <ByHand donation errand=Errand::new() hash />
    }
}

#[component]
pub fn ByHand(donation: Donation, errand: Errand, hash: RwSignal<String>) -> impl IntoView {
    let (command, text) = (donation.command.clone(), NodeRef::<html::P>::new());
    view! {
        <p class="quiet">
            "Send the amount to the account above, or run this command. Then enter the \
             transaction here."
        </p>
        <div class="command">
            <p node_ref=text>{command}</p>
            <CopyButton text />
        </div>
        <Form on_submit=move || {
            errand.go(confirm(&donation, hash.get_untracked()))
        }>
            {field(
                errand.trouble,
                "hash",
                "Transaction hash or explorer link",
                "",
                bound_line("hash", "text", "", hash),
            )} <FormTrouble trouble=errand.trouble /> <div class="actions">
                <button aria-busy=move || errand.busy.get().to_string()>"Confirm"</button>
            </div>
        </Form>
    }
}
