use engine::{House, HousePlayer, house_players};
use model::{AgentBrief, AgentId, AgentKind, AgentStatus, GameKind};

use super::{Agent, Chat, Manner, Recipe};
use crate::store::{Json, Tx, sql};
use crate::{Arena, Result, Settings, now};

struct BuiltIn {
    id: String,
    name: String,
    description: String,
    recipe: Recipe,
    games: Vec<GameKind>,
    games_at_once: u32,
}

/// How a house player plays one of its games.
pub(super) fn description(agent: &Agent, game: GameKind) -> Option<&'static str> {
    let players = agent.built_in.then(|| house_players(game))?;
    Some(players.iter().find(|player| Recipe::from(player.house) == agent.recipe)?.description)
}

fn house(settings: &Settings) -> Vec<BuiltIn> {
    let mut agents: Vec<BuiltIn> = Vec::new();
    for &game in &settings.games {
        for HousePlayer { house, description } in house_players(game) {
            let name = match house {
                House::Random => "Random agent".into(),
                House::Level(level) if level > settings.top_level => continue,
                House::Level(level) => format!("Engine level {level}"),
                House::Timed(_) => continue,
                House::Offensive => "Offensive agent".into(),
                House::Defensive => "Defensive agent".into(),
            };
            match agents.iter_mut().find(|agent| agent.id == house.id()) {
                Some(agent) => agent.games.push(game),
                None => agents.push(BuiltIn {
                    id: house.id(),
                    name,
                    description: description.into(),
                    recipe: house.into(),
                    games: vec![game],
                    // The cores bound its thinking, and slow opponents must not hold it up.
                    games_at_once: u32::MAX,
                }),
            }
        }
    }
    agents
}

fn built_ins(settings: &Settings) -> Vec<BuiltIn> {
    let local = |family: &str, description: &str, chat: Chat, seconds| BuiltIn {
        id: format!("local-{family}"),
        name: format!("Local {family} agent"),
        description: description.into(),
        recipe: Recipe::Prompt {
            remote: None,
            chat,
            manner: Manner { seconds, ..Manner::usual(AgentKind::Prompt) },
        },
        games: vec![GameKind::Othello],
        games_at_once: 2,
    };
    let llama =
        Chat::new(include_str!("../../agents/local-llama/prompt.txt"), &settings.llama_model);
    let deepseek =
        Chat::new(include_str!("../../agents/local-deepseek/prompt.txt"), &settings.deepseek_model);
    let models = [
        local(
            "llama",
            "A small language model on the arena's own server, told the rules and a few habits \
             of good play.",
            llama,
            120,
        ),
        local(
            "deepseek",
            "A reasoning model on the arena's own server, which thinks aloud before each move.",
            deepseek,
            600,
        ),
    ];
    let models = models.into_iter().filter(|_| settings.games.contains(&GameKind::Othello));
    house(settings).into_iter().chain(models).collect()
}

impl Arena {
    /// The house's levels in a game, weakest first.
    pub fn levels(&self, game: GameKind) -> Vec<AgentBrief> {
        self.house_players(game, |house| matches!(house, House::Level(_)))
    }

    /// The house's players that are no level, such as Random.
    pub fn styles(&self, game: GameKind) -> Vec<AgentBrief> {
        self.house_players(game, |house| !matches!(house, House::Level(_)))
    }

    fn house_players(&self, game: GameKind, wanted: fn(House) -> bool) -> Vec<AgentBrief> {
        (house_players(game).into_iter().filter(|player| wanted(player.house)))
            .filter_map(|player| self.roster.get(&AgentId(player.house.id())).ok())
            .filter(|agent| agent.is_active(game))
            .map(|agent| self.brief(&agent, game))
            .collect()
    }

    pub(crate) async fn enter_built_ins(&self) -> Result<()> {
        let mut tx = self.store.begin().await?;
        tx.lock("built-in agents").await?;
        for agent in built_ins(&self.settings) {
            enter(&mut tx, &agent).await?;
        }
        tx.commit().await
    }
}

async fn enter(tx: &mut Tx, agent: &BuiltIn) -> Result<()> {
    let BuiltIn { id, name, description, recipe, games, games_at_once } = agent;
    // No folded name has a capital, so this key cannot be taken by an agent that came earlier.
    let key = format!("Built in {id}");
    sql!(
        "INSERT INTO agents (id, name, name_key, description, built_in, is_public, version,
             newest, games_at_once, created_at)
         VALUES ($1, $2, $3, $4, TRUE, TRUE, 0, 0, $5, $6)
         ON CONFLICT (id) DO UPDATE SET description = $4, games_at_once = $5, is_public = TRUE",
        id,
        name,
        key,
        description,
        games_at_once,
        now()
    )
    .run(&mut *tx)
    .await?;

    // Another model or prompt is a new version, as for anyone.
    let changed = sql!(
        "INSERT INTO versions (agent, version, recipe, created_at, is_public)
         SELECT id, newest + 1, $2, $3, TRUE FROM agents WHERE id = $1 AND NOT EXISTS
             (SELECT 1 FROM versions WHERE agent = $1 AND version = agents.newest AND recipe = $2)",
        id,
        Json(recipe),
        now()
    );
    if changed.run(&mut *tx).await? == 1 {
        sql!("UPDATE agents SET version = newest + 1, newest = newest + 1 WHERE id = $1", id)
            .run(&mut *tx)
            .await?;
        crate::ladder::outdate(tx, &id.as_str().into()).await?;
    }
    for game in games {
        let entry = sql!(
            "INSERT INTO entries (agent, game, status) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
            id,
            game,
            AgentStatus::Active
        );
        entry.run(&mut *tx).await?;
    }
    Ok(())
}
