use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};

/// Makes [`GameKind`] and `with_game!` from one list. `$d` is a dollar sign for the inner macro.
macro_rules! games {
    ($d:tt $($name:tt => $module:ident::$rules:ident,)*) => {
        /// Which game is played, by the name used on the wire.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[derive(Display, EnumString, IntoStaticStr)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        pub enum GameKind {
            $(#[serde(rename = $name)] #[strum(serialize = $name)] $rules,)*
        }

        impl GameKind {
            /// Each kind is at the index `kind as usize`.
            pub const ALL: &[GameKind] = &[$(GameKind::$rules),*];
        }

        /// Evaluates an expression with a type name bound to the rules of a [`GameKind`].
        ///
        /// ```
        /// use rules::{Game, GameKind, Seed, with_game};
        ///
        /// let (kind, seed) = (GameKind::Othello, Seed::default());
        /// assert_eq!(with_game!(kind, G => G::start(&Default::default(), &seed).perft(3)), 56);
        /// ```
        #[macro_export]
        macro_rules! with_game {
            ($d kind:expr, $d game:ident => $d body:expr) => {
                match $d kind {
                    $($crate::GameKind::$rules => {
                        type $d game = $crate::$module::$rules;
                        $d body
                    })*
                }
            };
        }
    };
}

games! {$
    "othello" => othello::Othello,
    "tictactoe" => tictactoe::TicTacToe,
    "trap-gomoku" => trap_gomoku::TrapGomoku,
    "xgame" => xgame::XGame,
    "tessella" => tessella::Tessella,
    "baseball" => baseball::Baseball,
}

impl Default for GameKind {
    fn default() -> Self {
        GameKind::ALL[0]
    }
}
