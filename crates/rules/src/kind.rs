use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

/// Which game is played, by the name used on the wire.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[derive(Display, EnumString, IntoStaticStr, VariantArray)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum GameKind {
    #[default]
    Othello,
    Baseball,
}

impl GameKind {
    pub const ALL: &[GameKind] = <Self as VariantArray>::VARIANTS;
}

/// Evaluates an expression with a type name bound to the rules of a [`GameKind`].
///
/// ```
/// use rules::{Game, GameKind, Seed, with_game};
///
/// let kind = GameKind::Othello;
/// let leaves = with_game!(kind, G => G::start(&Default::default(), &Seed::default()).perft(3));
/// assert_eq!(leaves, 56);
/// ```
#[macro_export]
macro_rules! with_game {
    ($kind:expr, $game:ident => $body:expr) => {
        match $kind {
            $crate::GameKind::Othello => {
                type $game = $crate::othello::Othello;
                $body
            }
            $crate::GameKind::Baseball => {
                type $game = $crate::baseball::Baseball;
                $body
            }
        }
    };
}
