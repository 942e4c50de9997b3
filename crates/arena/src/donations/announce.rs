//! What a donor asks of the arena: to announce, to be sent to a wallet, and to have a hash confirmed.

use std::pin::pin;
use std::time::Duration;

use model::{AgentId, Donation, DonationState, NewDonation, Problem};
use near::{Account, Amount, TxHash, WalletReturn};
use url::Url;

use super::Stored;
use crate::error::{at, refuse};
use crate::store::sql;
use crate::{Arena, Origin, Result, now, tokens};

/// How long a caller is kept waiting for the first verdict on a hash.
const FIRST_VERDICT: Duration = Duration::from_secs(3);

impl Arena {
    /// Announces a donation, or asks to confirm one. Asking again changes nothing.
    pub async fn donate(
        &self,
        agent: &AgentId,
        new: &NewDonation,
        origin: Origin,
    ) -> Result<Donation> {
        let donor: Account = new.donor.parse().map_err(at("donor"))?;
        let id = match (&new.hash, &new.amount) {
            (Some(hash), _) => {
                let hash = TxHash::pasted(hash, self.settings.near.network).map_err(at("hash"))?;
                self.ask_to_confirm(agent, &donor, &hash, origin).await?
            }
            (None, Some(amount)) => {
                self.announce_donation(agent, &donor, amount.parse().map_err(at("amount"))?, origin)
                    .await?
            }
            (None, None) => {
                return Err(Problem::in_field(
                    "amount",
                    "Give the amount, or the hash of the transaction.",
                )
                .into());
            }
        };
        let donation = self.donation(&id).await?;
        if donation.state == DonationState::Rejected {
            refuse!(NotADonation, "{}", donation.message.unwrap_or_default());
        }
        Ok(donation)
    }

    async fn announce_donation(
        &self,
        id: &AgentId,
        donor: &Account,
        amount: Amount,
        origin: Origin,
    ) -> Result<String> {
        let agent = self.roster.get(id)?;
        let Some(recipient) = self.recipient(&agent) else {
            refuse!(Unavailable, "{} has no NEAR account to receive donations.", agent.name)
        };
        if recipient == *donor {
            return Err(Problem::in_field(
                "donor",
                "That is the account that receives. A donation comes from another.",
            )
            .into());
        }
        self.donations.calls.spend(origin)?;
        let donation = tokens::timed_id();
        sql!(
            "INSERT INTO donations (id, agent, network, donor, recipient, yocto, state, created_at)
             VALUES ($1, $2, $3, $4, $5, $6, 'announced', $7)",
            donation,
            id,
            self.network(),
            donor.as_str(),
            recipient.as_str(),
            amount.yocto().to_string(),
            now()
        )
        .run(&self.store)
        .await?;
        Ok(donation)
    }

    /// Stores the hash before anything else, so that it is confirmed whatever becomes of the caller.
    async fn ask_to_confirm(
        &self,
        agent: &AgentId,
        donor: &Account,
        hash: &TxHash,
        origin: Origin,
    ) -> Result<String> {
        let (name, hash) = (self.roster.get(agent)?.name.clone(), hash.to_string());
        let known = || {
            sql!(
                "SELECT * FROM donations WHERE hash = $3 AND state = 'confirmed'
                 UNION ALL
                 SELECT * FROM donations
                 WHERE agent = $1 AND donor = $2 AND hash = $3 AND state = 'confirming'",
                agent,
                donor.as_str(),
                hash
            )
            .first::<Stored>(&self.store)
        };
        match known().await? {
            Some(known) if known.agent == *agent && known.donor == donor.as_str() => {
                return Ok(known.id);
            }
            Some(_) => refuse!(NotADonation, "{}", super::confirm::COUNTED),
            None => self.donations.calls.spend(origin)?,
        }

        let id = tokens::timed_id();
        let asked = sql!(
            "INSERT INTO donations (id, agent, network, donor, recipient, yocto, state,
                 created_at, hash, next_try)
             SELECT $1, agent, network, donor, recipient, yocto, 'confirming', $5, $6, $5
             FROM donations
             WHERE agent = $2 AND donor = $3 AND network = $4 AND state = 'announced'
             ORDER BY created_at DESC LIMIT 1
             ON CONFLICT DO NOTHING",
            id,
            agent,
            donor.as_str(),
            self.network(),
            now(),
            hash
        );
        if asked.run(&self.store).await? == 0 {
            let Some(raced) = known().await? else {
                refuse!(
                    NotADonation,
                    "{donor} has announced no donation to {name}. Announce the amount first, \
                     and then pay."
                );
            };
            return Ok(raced.id);
        }
        self.donations.asked.notify_one();
        let verdict = async {
            loop {
                let judged = pin!(self.donations.judged.notified());
                match self.stored_donation(&id).await {
                    Ok(stored)
                        if stored.state == DonationState::Confirming
                            && stored.message.is_none() =>
                    {
                        judged.await
                    }
                    _ => return,
                }
            }
        };
        // Without one by then, the answer is "confirming".
        let _ = tokio::time::timeout(FIRST_VERDICT, verdict).await;
        Ok(id)
    }

    /// The wallet's page that signs an announced donation. `site` is where the donor reached us.
    pub async fn sign_url(&self, id: &str, site: &Url) -> Result<Url> {
        let stored = self.stored_donation(id).await?;
        let Some(wallet) = self.settings.near.wallet() else {
            refuse!(NotFound, "This arena has no wallet to redirect to.")
        };
        let mut callback = site.clone();
        callback.set_path(&format!("/donations/{}/return", stored.id));
        Ok(wallet.sign_url(&stored.transfer()?, &callback))
    }

    /// Takes the wallet's return, and gives the path of the page that shows the outcome. Nothing
    /// of the query, which anyone can write, decides where that is.
    pub async fn wallet_returned(&self, id: &str, query: &str, origin: Origin) -> Result<String> {
        let stored = self.stored_donation(id).await?;
        let (mut shown, donor) = (stored.id.clone(), stored.transfer()?.signer);
        let trouble = match WalletReturn::read(query) {
            Ok(WalletReturn::Paid(hashes)) => {
                match self.ask_to_confirm(&stored.agent, &donor, &hashes[0], origin).await {
                    Ok(asked) => {
                        shown = asked;
                        None
                    }
                    Err(refused) => Some(("failed", refused.into_problem().message)),
                }
            }
            Ok(WalletReturn::Refused) => Some(("refused", String::new())),
            Ok(WalletReturn::Failed(words)) => Some(("failed", words)),
            Err(unreadable) => Some(("failed", unreadable.to_string())),
        };
        let query = url::form_urlencoded::Serializer::new(String::new())
            .append_pair("donation", &shown)
            .extend_pairs(trouble)
            .finish();
        Ok(format!("/agents/{}/donate?{query}", stored.agent))
    }
}
