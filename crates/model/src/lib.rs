//! The plain types that cross the wire, between the arena, its pages and outside programs.

/// Declares an enum whose variants are snake_case words in JSON, the database and messages alike.
macro_rules! word_enum {
    ($(#[$meta:meta])* pub enum $name:ident $variants:tt) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[derive(strum::Display, strum::EnumString, strum::IntoStaticStr)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        pub enum $name $variants
    };
}

/// Declares types that travel as JSON and appear in the OpenAPI document.
macro_rules! wire {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        $item
    )*};
}

mod agent;
mod cup;
mod discs_lost;
mod donation;
mod evidence;
mod exam;
mod exchange;
mod hosted;
mod id;
mod ladder;
mod news;
mod owner;
mod problem;
mod program;
mod record;
mod review;
mod room;
mod site;
mod topic;
mod version_test;

pub use agent::*;
pub use cup::*;
pub use discs_lost::*;
pub use donation::*;
pub use evidence::*;
pub use exam::*;
pub use exchange::*;
pub use hosted::*;
pub use id::*;
pub use ladder::*;
pub use news::*;
pub use owner::*;
pub use problem::*;
pub use program::*;
pub use record::*;
pub use review::*;
pub use room::*;
pub use rules::{BySide, GameKind, Side};
pub use site::Site;
pub use topic::*;
pub use version_test::*;

/// Milliseconds since the Unix epoch.
pub type Millis = i64;
