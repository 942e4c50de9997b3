//! NEAR sent to an agent's owner. Amounts are exact texts: no number type on the wire holds them.

use crate::{AgentId, Millis};

word_enum! {
    pub enum DonationState {
        /// The donor means to pay.
        Announced,
        /// A transaction was named, and the chain has yet to show it.
        Confirming,
        Confirmed,
        Rejected,
    }
}

wire! {
    /// With `amount` it announces a donation; with `hash` it asks to confirm one.
    pub struct NewDonation {
        pub donor: String,
        /// In NEAR, such as "0.5".
        #[serde(default)]
        pub amount: Option<String>,
        /// The transaction's hash, or its link in an explorer.
        #[serde(default)]
        pub hash: Option<String>,
    }

    pub struct Donation {
        pub id: String,
        pub agent: AgentId,
        #[serde(rename = "status")]
        pub state: DonationState,
        pub donor: String,
        pub recipient: String,
        pub network: String,
        /// As announced until it is confirmed, and then as it was paid.
        pub amount: String,
        pub yocto: String,
        /// Pays it with NEAR's command-line program.
        pub command: String,
        /// The path on this site that redirects to the wallet, if there is one.
        pub sign_path: Option<String>,
        pub hash: Option<String>,
        /// The transaction in an explorer.
        pub link: Option<String>,
        /// Why it is not confirmed.
        pub message: Option<String>,
    }

    /// Where an agent's donations go, and what has come.
    pub struct Support {
        /// Null if the agent takes no donations.
        pub recipient: Option<String>,
        pub network: String,
        pub total: String,
        pub total_yocto: String,
        pub count: u32,
        /// The latest first.
        pub recent: Vec<Gift>,
    }

    pub struct Gift {
        pub donor: String,
        pub amount: String,
        pub yocto: String,
        pub hash: String,
        pub link: String,
        #[cfg_attr(feature = "openapi", schema(value_type = i64))]
        pub paid_at: Millis,
    }

    /// How paying in the page works on this arena.
    pub struct InPage {
        /// The address of the list of wallets, if it is not NEAR Connect's own.
        pub wallet_list: Option<String>,
    }
}
