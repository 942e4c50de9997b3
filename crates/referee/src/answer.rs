use std::time::Duration;

use model::{Exchange, Verdict};
use rules::Side;

use crate::Table;

/// What came of asking a player for one move.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// A legal move in standard notation, or why there is none.
    pub action: Result<String, Fault>,
    /// The time charged to the player. Waiting for a core or a house model is not in it.
    pub time: Duration,
    pub memory_kb: Option<u64>,
    /// One for each try, oldest first. House players have none.
    pub exchanges: Vec<Exchange>,
    /// HTTP calls made, whatever their purpose and whether or not they succeeded.
    pub calls: u32,
    /// Tokens of all those calls, as far as the server reported them.
    pub tokens: u64,
}

/// Why a player gave no move. Whose fault it was decides the result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The agent's or its owner's: it loses the game.
    Agent {
        verdict: Verdict,
        /// For everyone. It never holds an address, a key or a raw reply.
        message: String,
        /// For the owner alone.
        detail: Option<String>,
    },
    /// The arena's own: the game counts for nobody.
    Arena(Void),
}

/// Why a game cannot go on, through no fault of its players.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Void {
    /// For everyone.
    pub message: String,
    /// For the operator alone.
    pub detail: Option<String>,
}

impl Fault {
    pub(crate) fn arena(message: impl Into<String>, detail: impl ToString) -> Fault {
        Fault::Arena(Void { message: message.into(), detail: Some(detail.to_string()) })
    }

    pub(crate) fn saying(mut self, plainer: &str) -> Fault {
        let (Fault::Agent { message, .. } | Fault::Arena(Void { message, .. })) = &mut self;
        plainer.clone_into(message);
        self
    }

    /// The sentence that everyone may see.
    pub fn message(&self) -> &str {
        let (Fault::Agent { message, .. } | Fault::Arena(Void { message, .. })) = self;
        message
    }
}

impl Answer {
    /// An answer that took no calls.
    pub fn new(action: Result<String, Fault>, time: Duration) -> Answer {
        Answer { action, time, memory_kb: None, exchanges: Vec::new(), calls: 0, tokens: 0 }
    }

    /// How often the player was asked again after a missing or illegal move.
    pub fn second_tries(&self) -> u32 {
        self.exchanges.len().saturating_sub(1) as u32
    }

    /// Plays the move, or forfeits the game for `side`. An error leaves the table as it was.
    ///
    /// The table must be in the position that was asked about: a move that it refuses is the
    /// caller's mistake, not the player's.
    pub fn apply(&self, table: &mut dyn Table, side: Side) -> Result<(), Void> {
        match &self.action {
            Ok(action) => table.play(side, action).map_err(|refusal| Void {
                message: "The position changed while the player was being asked.".into(),
                detail: Some(refusal.to_string()),
            }),
            Err(Fault::Agent { verdict, message, .. }) => {
                table.forfeit(side, *verdict, Some(message.clone()));
                Ok(())
            }
            Err(Fault::Arena(void)) => Err(void.clone()),
        }
    }
}
