//! The service: agents, games and the ladder on a database. Pages and HTTP routes are thin doors
//! onto [`Arena`], and hold no rule, check or query of their own.

mod agents;
mod budget;
mod donations;
mod error;
mod games;
mod keys;
mod ladder;
mod limits;
mod live;
mod outside;
mod owners;
mod paging;
mod programs;
mod settings;
mod store;
mod tokens;

use std::ops::Deref;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use governor::Quota;
use model::Millis;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub use error::{Error, Result, StartError};
pub use keys::OPERATOR_TOKEN_FILE;
pub use limits::Origin;
pub use live::Update;
pub use settings::{NearSettings, Settings};

const RANDOM: &str = "random";

/// A handle on a running arena. Cheap to clone.
#[derive(Clone)]
pub struct Arena(Arc<Parts>);

pub struct Parts {
    settings: Settings,
    store: store::Store,
    roster: agents::Roster,
    ladders: ladder::Ladders,
    queue: games::Queue,
    live: live::Live,
    keys: keys::Keys,
    outside: outside::Outside,
    donations: donations::Donations,
    logs: games::Logs,
    programs: programs::Programs,
    guards: owners::Guards,
    game_starts: limits::Limit,
    closing: CancellationToken,
    tasks: TaskTracker,
}

impl Deref for Arena {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

impl Arena {
    /// Opens the store, enters the built-in agents and resumes every unfinished game.
    pub async fn open(settings: Settings) -> Result<Arena, StartError> {
        std::fs::create_dir_all(&settings.data)
            .map_err(|cause| StartError::unwritable(&settings.data, cause))?;
        let trusted = referee::Client::trusted().map_err(Error::internal)?;
        let arena = Arena(Arc::new(Parts {
            store: store::Store::open(&settings.data, settings.database.as_deref()).await?,
            roster: agents::Roster::default(),
            ladders: ladder::Ladders::default(),
            queue: games::Queue::default(),
            live: live::Live::default(),
            keys: keys::Keys::open(&settings.data)?,
            outside: outside::Outside::new(&settings, &trusted)?,
            donations: donations::Donations::new(&settings, &trusted),
            logs: games::Logs::default(),
            programs: programs::Programs::default(),
            guards: owners::Guards::new(&settings),

            game_starts: limits::Limit::new(
                Quota::per_hour(settings.games_an_hour),
                "started too many games",
            ),
            closing: CancellationToken::new(),
            tasks: TaskTracker::new(),
            settings,
        }));
        arena.enter_built_ins().await?;
        arena.load_roster(None).await?;
        arena.must_have_the_key()?;
        arena.spawn(arena.clone().watch_models());
        arena.spawn(arena.clone().keep_logs_trimmed());
        arena.spawn(arena.clone().keep_confirming());
        arena.start_ladders().await?;
        arena.start_queue().await?;
        Ok(arena)
    }

    /// Stops all work. Games in play resume, from their last stored move, at the next start.
    pub async fn close(&self) {
        self.closing.cancel();
        self.tasks.close();
        self.tasks.wait().await;
        self.release_leases().await;
        self.store.close().await;
    }

    /// The games that agents can enter here. The first is the site's front door.
    pub fn games(&self) -> &[model::GameKind] {
        &self.settings.games
    }

    /// Whether the database answers.
    pub async fn health(&self) -> Result<()> {
        store::sql!("SELECT version FROM agents LIMIT 1").one::<i64>(&self.store).await.map(drop)
    }

    /// With the wrong key every game of a remote agent would fail, and new secrets be mixed in.
    fn must_have_the_key(&self) -> Result<(), StartError> {
        let agents = self.roster.select(|agent| agent.recipe.remote().is_some());
        match agents.first().and_then(|agent| agent.recipe.remote()) {
            Some(remote) if self.keys.unseal(&remote.address).is_err() => {
                Err(StartError::WrongKey(self.settings.data.join(keys::KEY_FILE)))
            }
            _ => Ok(()),
        }
    }

    /// Runs `work` in the background until it ends or the arena closes.
    fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn(self.closing.clone().run_until_cancelled_owned(work));
    }
}

fn now() -> Millis {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as Millis)
}

fn after(wait: std::time::Duration) -> Millis {
    now().saturating_add(wait.as_millis().try_into().unwrap_or(Millis::MAX))
}
