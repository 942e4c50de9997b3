//! What an author can try before saving.

use std::sync::Arc;
use std::time::Duration;

use model::{AgentId, Draft, GameKind, GameOffer, MoveNote, Offer, Preview, Side};
use referee::{Fault, Table, Template};

use super::edit::CALLS_A_DAY;
use super::login::fresh_pin;
use super::{fields, recipes};
use crate::agents::{Agent, Manner, Recipe};
use crate::budget::{Spender, hold, moves_a_side};
use crate::error::at;
use crate::games::{Fixture, Quarters};
use crate::ladder::PLACEMENT_PAIRS;
use crate::{Arena, Origin, Result, tokens};

impl Arena {
    /// The start of the draft's first game.
    fn opening(&self, draft: &Draft) -> Result<(Vec<GameKind>, Box<dyn Table>)> {
        let games =
            fields::games(draft.games.as_deref().unwrap_or(&self.games()[..1]), self.games())?;
        let table = Fixture::table(games[0], &Fixture::draw_options(games[0]), &tokens::secret())?;
        Ok((games, table))
    }

    /// What the first side is sent for its second move, and one right answer.
    pub fn example(&self, game: GameKind) -> Result<(String, String)> {
        let draft =
            Draft { games: Some(vec![game]), prompt: Some("{request}".into()), ..Draft::default() };
        let (_, mut table) = self.opening(&draft)?;
        while table.ply() < 2 || table.to_move() != Some(Side::First) {
            let Some(side) = table.to_move() else { break };
            let legal = table.legal_moves(side);
            table.play(side, &legal[legal.len() / 2]).map_err(crate::Error::internal)?;
        }
        Ok((render(&draft, &[game], &*table)?, table.legal_moves(Side::First).swap_remove(0)))
    }

    pub fn offer(&self) -> Offer {
        let game = |&game: &GameKind| GameOffer {
            game,
            prompt: recipes::default_prompt(&[game]).trim().into(),
            placement_calls: (1 + 2 * PLACEMENT_PAIRS as u32) * moves_a_side(game),
        };
        Offer {
            games: self.games().iter().map(game).collect(),
            models: self.outside.models().map(|models| models.0.clone()).unwrap_or_default(),
            hub: self.outside.hub.is_some(),
            placeholders: Template::PLACEHOLDERS
                .iter()
                .map(|&(name, meaning)| (name.into(), meaning.into()))
                .collect(),
            pin: fresh_pin(),
            calls_a_day: CALLS_A_DAY,
        }
    }

    /// The draft's prompt, filled in. Nobody is called.
    pub fn preview(&self, draft: &Draft) -> Result<Preview> {
        let (games, table) = self.opening(draft)?;
        Ok(Preview { text: render(draft, &games, &*table)? })
    }

    /// The recipe that a draft amounts to. As an edit of the caller's own agent, it may use that
    /// agent's address and key.
    pub(crate) async fn drafted(
        &self,
        draft: &Draft,
        edit_of: Option<(&AgentId, &str)>,
        games: &[GameKind],
    ) -> Result<(Option<Arc<Agent>>, Recipe)> {
        let (mut agent, mut base) = (None, None);
        if let Some((id, token)) = edit_of {
            let owned = agent.insert(self.owned(id, token).await?);
            base = Some(self.base_recipe(owned, draft.from_version).await?);
        }
        Ok((agent, self.read_recipe(draft, base.as_ref(), games).await?))
    }

    /// Asks an unsaved draft for one move.
    pub async fn try_draft(
        &self,
        draft: &Draft,
        edit_of: Option<(&AgentId, &str)>,
        origin: Origin,
    ) -> Result<MoveNote> {
        self.guards.trials.spend(origin)?;
        let (games, table) = self.opening(draft)?;
        let (agent, recipe) = self.drafted(draft, edit_of, &games).await?;
        self.ask_once(agent.as_deref(), &recipe, &*table, Side::First, origin).await
    }

    /// One move outside any game, paid for by `agent`'s owner if there is one.
    pub(super) async fn ask_once(
        &self,
        agent: Option<&Agent>,
        recipe: &Recipe,
        table: &dyn Table,
        side: Side,
        origin: Origin,
    ) -> Result<MoveNote> {
        let _running = self.guards.running_trials.take(origin)?;
        let seated = self
            .seat(recipe, &mut Quarters::new(1, self.settings.program_limits), &self.queue.people)
            .await?;

        let spender = if agent.is_some() { Spender::Owner } else { Spender::Visitor };
        let mut tx = self.store.begin().await?;
        let holds = hold(&mut tx, self.needs(agent, recipe, side, 1, spender)).await?;
        tx.commit().await?;

        let answer = self.ask(&seated, table, side, "test").await?;
        let mut tx = self.store.begin().await?;
        for hold in holds {
            hold.settle(&mut tx, answer.calls.into()).await?;
        }
        tx.commit().await?;
        Ok(MoveNote {
            side,
            ms: Some(answer.time.as_secs_f32() * 1000.0),
            memory_kb: answer.memory_kb.map(|kb| kb as u32),
            tokens: answer.tokens as u32,
            second_tries: answer.second_tries(),
            detail: match &answer.action {
                Err(Fault::Agent { detail, .. }) => detail.clone(),
                _ => None,
            },
            action: answer.action.ok(),
            exchanges: Some(answer.exchanges),
        })
    }
}

fn render(draft: &Draft, games: &[GameKind], table: &dyn Table) -> Result<String> {
    let template: Template = draft
        .prompt
        .as_deref()
        .unwrap_or(recipes::default_prompt(games))
        .parse()
        .map_err(at("prompt"))?;
    let usual = Manner::usual(model::AgentKind::Prompt);
    let time = Duration::from_secs(draft.seconds.unwrap_or(usual.seconds).into());
    Ok(template.preview(table, Side::First, draft.numbering.unwrap_or(usual.numbering), time))
}
