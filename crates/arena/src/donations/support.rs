use model::{AgentId, Gift, InPage, Support};
use near::Account;
use referee::HubAgent;

use super::{Stored, amount};
use crate::agents::{Agent, Recipe};
use crate::store::{record, sql};
use crate::{Arena, Result};

const RECENT: i64 = 5;

record! {
    struct Total { yocto: String, donations: u32 }
}

impl Arena {
    pub(super) fn recipient(&self, agent: &Agent) -> Option<Account> {
        match (&agent.near_account, &agent.recipe) {
            _ if agent.built_in => self.settings.near.account.clone(),
            (Some(account), _) => account.parse().ok(),
            (None, Recipe::NearHub { agent, .. }) => {
                agent.parse::<HubAgent>().ok()?.namespace().parse().ok()
            }
            (None, _) => None,
        }
    }

    /// Only this arena's network counts: test coins never show as real ones.
    pub async fn support(&self, id: &AgentId) -> Result<Support> {
        let agent = self.roster.get(id)?;
        let total = sql!(
            "SELECT yocto, donations FROM donation_totals WHERE agent = $1 AND network = $2",
            id,
            self.network()
        );
        let total =
            total.first(&self.store).await?.unwrap_or(Total { yocto: "0".into(), donations: 0 });
        let mut recent = Vec::new();
        if total.donations > 0 {
            let latest =
                sql!(
                "SELECT * FROM donations WHERE agent = $1 AND network = $2 AND state = 'confirmed'
                 ORDER BY paid_at DESC LIMIT $3",
                id, self.network(), RECENT
            );
            for Stored { donor, yocto, hash, paid_at, .. } in latest.all(&self.store).await? {
                let (hash, paid_at) = (hash.unwrap_or_default(), paid_at.unwrap_or_default());
                recent.push(Gift {
                    donor,
                    amount: amount(&yocto)?.to_string(),
                    yocto,
                    link: self.link(&hash)?,
                    hash,
                    paid_at,
                });
            }
        }
        Ok(Support {
            recipient: self.recipient(&agent).map(|account| account.to_string()),
            network: self.network(),
            total: amount(&total.yocto)?.to_string(),
            total_yocto: total.yocto,
            count: total.donations,
            recent,
        })
    }

    /// `None` if this build lacks NEAR Connect.
    pub fn in_page(&self) -> Option<InPage> {
        let near = &self.settings.near;
        near.has_connect
            .then(|| InPage { wallet_list: near.wallet_list.as_ref().map(ToString::to_string) })
    }
}
