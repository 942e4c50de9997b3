//! An owner asks their agent what it plays in a position.

use model::{AgentId, AskedPosition, GameKind, MoveNote, Problem};
use referee::Table;
use rules::Seed;

use crate::error::{at, refuse};
use crate::{Arena, Origin, Result};

impl Arena {
    /// It costs what a test of a draft costs, and nothing is stored.
    pub async fn ask_agent(
        &self,
        id: &AgentId,
        token: &str,
        asked: &AskedPosition,
        origin: Origin,
    ) -> Result<MoveNote> {
        let agent = self.owned(id, token).await?;
        if agent.entries.iter().all(|&(game, _)| game != asked.game) {
            refuse!(BadRequest, "{} does not play {}.", agent.name, asked.game);
        }
        if asked.game == GameKind::Baseball && !asked.moves.is_empty() {
            let why =
                "Baseball's moves do not tell its dice, so only its start can be asked about.";
            return Err(Problem::in_field("moves", why).into());
        }
        let table = replay(asked)?;
        let Some(side) = table.to_move() else {
            return Err(Problem::in_field("moves", "The game is over after these moves.").into());
        };
        self.guards.trials.spend(origin)?;
        self.ask_once(Some(&agent), &agent.recipe, &*table, side, origin).await
    }
}

fn replay(asked: &AskedPosition) -> Result<Box<dyn Table>> {
    let options = asked.options.as_ref().map_or("{}".into(), ToString::to_string);
    let mut table =
        referee::table(asked.game, &options, &Seed(rand::random())).map_err(at("options"))?;
    for (number, action) in (1..).zip(&asked.moves) {
        // The referee has played an opening and forced passes by itself.
        if table.moves().get(number - 1).is_some_and(|it| it.eq_ignore_ascii_case(action.trim())) {
            continue;
        }
        let played = match table.to_move() {
            Some(_) if table.ply() >= number => Err("another move is forced here".into()),
            Some(side) => table.play(side, action).map_err(|refusal| refusal.to_string()),
            None => Err("the game is over".into()),
        };
        played
            .map_err(|why: String| Problem::in_field("moves", format!("Move {number}: {why}.")))?;
    }
    Ok(table)
}
