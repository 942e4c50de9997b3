use engine::Searched;
use model::{AgentBrief, AgentStatus, GameKind};
use rules::othello::Othello;

use super::Recipe;
use super::search::fold;
use crate::store::{Json, sql};
use crate::{Arena, Result, Settings, now};

struct BuiltIn {
    id: String,
    name: String,
    description: String,
    recipe: Recipe,
    games_at_once: u32,
}

fn built_ins(settings: &Settings) -> Vec<BuiltIn> {
    let random = BuiltIn {
        id: "random".into(),
        name: "Random agent".into(),
        description: "Plays any legal move, each as likely as the next.".into(),
        recipe: Recipe::Random,
        games_at_once: 1000,
    };
    let levels =
        Othello::LEVELS.iter().zip(1..=settings.top_level).map(|(description, level)| BuiltIn {
            id: format!("engine-{level}"),
            name: format!("Engine level {level}"),
            description: (*description).into(),
            recipe: Recipe::Engine { level },
            // The cores bound its thinking. This only keeps slow opponents from holding it up.
            games_at_once: 1000,
        });
    std::iter::once(random).chain(levels).collect()
}

impl Arena {
    /// The house's levels in a game, weakest first.
    pub fn levels(&self, game: GameKind) -> Vec<AgentBrief> {
        let mut levels = self
            .roster
            .select(|agent| matches!(agent.recipe, Recipe::Engine { .. }) && agent.is_active(game));
        levels.sort_by(|a, b| a.id.cmp(&b.id));
        levels.iter().map(|agent| self.brief(agent, game)).collect()
    }

    pub(crate) async fn enter_built_ins(&self) -> Result<()> {
        let mut tx = self.store.begin().await?;
        for BuiltIn { id, name, description, recipe, games_at_once } in built_ins(&self.settings) {
            sql!(
                "INSERT INTO agents (id, name, name_key, description, built_in, version, games_at_once, created_at)
                 VALUES ($1, $2, $3, $4, TRUE, 1, $5, $6)
                 ON CONFLICT (id) DO UPDATE SET description = $4, games_at_once = $5",
                id, name, fold(&name), description, games_at_once, now()
            )
            .run(&mut tx)
            .await?;
            sql!(
                "INSERT INTO versions (agent, version, recipe, created_at) VALUES ($1, 1, $2, $3)
                 ON CONFLICT DO NOTHING",
                id,
                Json(recipe),
                now()
            )
            .run(&mut tx)
            .await?;
            sql!(
                "INSERT INTO entries (agent, game, status) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
                id, GameKind::Othello, AgentStatus::Active
            )
            .run(&mut tx)
            .await?;
        }
        tx.commit().await
    }
}
