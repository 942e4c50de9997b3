//! Donations go from the donor's wallet straight to the owner. The arena only reads the chain.

mod announce;
mod confirm;
mod support;

use governor::Quota;
use model::{AgentId, Code, Donation, DonationState, Millis};
use near::{Account, Amount, Rpc, Transfer};
use referee::Client;
use tokio::sync::Notify;

use crate::limits::{Ledger, Limit};
use crate::store::{record, sql};
use crate::{Arena, Error, Result, Settings};

pub(crate) struct Donations {
    rpc: Rpc,
    pub calls: Limit,
    asked: Notify,
    /// Wakes those who wait for a verdict, whichever it was for.
    judged: Notify,
}

impl Donations {
    pub fn new(settings: &Settings, client: &Client, ledger: &Ledger) -> Donations {
        let node = settings.near.rpc.clone().unwrap_or_else(|| settings.near.network.default_rpc());
        Donations {
            rpc: Rpc::new(client, node),
            calls: ledger.limit(
                Quota::per_hour(const { std::num::NonZeroU32::new(300).unwrap() }),
                "Your address has sent too many donations.",
            ),
            asked: Notify::new(),
            judged: Notify::new(),
        }
    }
}

record! {
    struct Stored {
        id: String,
        agent: AgentId,
        donor: String,
        recipient: String,
        yocto: String,
        state: DonationState,
        created_at: Millis,
        hash: Option<String>,
        message: Option<String>,
        paid_at: Option<Millis>,
    }
}

fn amount(yocto: &str) -> Result<Amount> {
    yocto.parse().map(Amount::from_yocto).map_err(Error::internal)
}

impl Stored {
    fn transfer(&self) -> Result<Transfer> {
        let account = |name: &str| name.parse::<Account>().map_err(Error::internal);
        Ok(Transfer {
            signer: account(&self.donor)?,
            receiver: account(&self.recipient)?,
            amount: amount(&self.yocto)?,
        })
    }
}

impl Arena {
    fn network(&self) -> String {
        self.settings.near.network.to_string()
    }

    async fn stored_donation(&self, id: &str) -> Result<Stored> {
        let stored =
            sql!("SELECT * FROM donations WHERE id = $1 AND network = $2", id, self.network());
        stored
            .first(&self.store)
            .await?
            .ok_or_else(|| Code::NotFound.because("There is no such donation.").into())
    }

    fn link(&self, hash: &str) -> Result<String> {
        Ok(self.settings.near.network.transaction_link(&hash.parse().map_err(Error::internal)?))
    }

    pub async fn donation(&self, id: &str) -> Result<Donation> {
        let stored = self.stored_donation(id).await?;
        let transfer = stored.transfer()?;
        let redirects =
            stored.state == DonationState::Announced && self.settings.near.wallet().is_some();
        Ok(Donation {
            network: self.network(),
            amount: transfer.amount.to_string(),
            command: transfer.command(self.settings.near.network),
            sign_path: redirects.then(|| format!("/donations/{}/sign", stored.id)),
            link: stored.hash.as_deref().map(|hash| self.link(hash)).transpose()?,
            id: stored.id,
            agent: stored.agent,
            state: stored.state,
            donor: stored.donor,
            recipient: stored.recipient,
            yocto: stored.yocto,
            hash: stored.hash,
            message: stored.message,
        })
    }
}
