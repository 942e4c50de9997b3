use model::{GameId, Side};

use super::commit::Step;
use super::settle::Voided;
use super::stored::Loaded;
use crate::{Arena, Result};

impl Arena {
    /// Voids a game unless it is over. Its runner finds that out with its next move.
    pub(crate) async fn call_off(&self, id: &GameId, why: &str) -> Result<()> {
        while let Loaded { game, table: Some(table) } = self.load(id).await? {
            let void = Some(Voided { why: why.into(), passing: false });
            let step = Step { seq: table.seq(), side: Side::First, answer: None, void };
            self.commit(&game, &*table, step).await?;
        }
        Ok(())
    }
}
