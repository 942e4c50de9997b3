//! The service: agents, games and the ladder on a database. Pages and HTTP routes are thin doors
//! onto [`Arena`], and hold no rule, check or query of their own.

mod agents;
mod budget;
mod cups;
mod donations;
mod duel;
mod error;
mod games;
mod improving;
mod keys;
mod ladder;
mod limits;
mod live;
mod measures;
mod news;
mod nodes;
mod outside;
mod owners;
mod paging;
mod programs;
mod rooms;
mod settings;
mod store;
mod tokens;
mod watch;

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use governor::Quota;
use model::Millis;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub use duel::{DuelHeaders, DuelReply};
pub use error::{Error, Result, StartError};
pub use keys::{KEY_FILE, OPERATOR_TOKEN_FILE};
pub use limits::Origin;
pub use live::Update;
pub use news::Bulletin;
use nodes::clock::now;
pub use settings::{NearSettings, Role, Settings};
pub use store::{CopyError, Moved, back_up, move_to_postgres};

const RANDOM: &str = "random";
/// How long a probe, or the leave-taking, waits for the database.
const PROBE: Duration = Duration::from_secs(3);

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
    improving: improving::Improving,
    keys: keys::Keys,
    outside: outside::Outside,
    donations: donations::Donations,
    logs: games::Logs,
    exports: games::Exports,
    programs: programs::Programs,
    guards: owners::Guards,
    presence: agents::Presence,
    newsroom: news::Newsroom,
    cups_due: tokio::sync::Notify,
    game_starts: limits::Limit,
    /// Spectators share one allowance of lines, which no address may use up alone.
    heckles: limits::Limit,
    ledger: limits::Ledger,
    nodes: nodes::Nodes,
    measures: measures::Measures,
    /// No further game or move is begun.
    stopping: CancellationToken,
    closing: CancellationToken,
    tasks: TaskTracker,
}

impl Deref for Arena {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

/// Others on the machine may not read PINs' hashes, private sources or the seeds of live dice.
fn make_private_folder(path: &std::path::Path) -> std::io::Result<()> {
    let mut folder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    folder.recursive(true).create(path)
}

impl Arena {
    /// Opens the store, enters the built-in agents and resumes every unfinished game.
    pub async fn open(settings: Settings) -> Result<Arena, StartError> {
        make_private_folder(&settings.data)
            .map_err(|cause| StartError::unwritable(&settings.data, cause))?;
        let trusted = referee::Client::trusted().map_err(Error::internal)?;
        let node = tokens::random_id();
        let store = store::Store::open(&settings, &node).await?;
        let outbox = nodes::Outbox::new(store.is_shared());
        let ledger = limits::Ledger::new(&outbox);
        let arena = Arena(Arc::new(Parts {
            store,
            roster: agents::Roster::default(),
            ladders: ladder::Ladders::new(&outbox),
            queue: games::Queue::new(node, &outbox),
            live: live::Live::new(&outbox),
            keys: keys::Keys::open(&settings.data, settings.role)?,
            improving: improving::Improving::default(),
            outside: outside::Outside::new(&settings, &trusted)?,
            donations: donations::Donations::new(&settings, &trusted, &ledger),
            logs: games::Logs::default(),
            exports: games::Exports::default(),
            programs: programs::Programs::default(),
            guards: owners::Guards::new(&settings, &ledger),
            presence: Default::default(),
            newsroom: Default::default(),
            cups_due: Default::default(),
            game_starts: ledger.limit(
                Quota::per_hour(settings.games_an_hour),
                "Your address has started too many games.",
            ),
            heckles: ledger.limit(
                Quota::per_minute(const { std::num::NonZeroU32::new(12).unwrap() })
                    .allow_burst(const { std::num::NonZeroU32::new(5).unwrap() }),
                "Your address has sent too many lines.",
            ),
            nodes: nodes::Nodes::new(&outbox),
            measures: measures::Measures::default(),
            ledger,
            stopping: CancellationToken::new(),
            closing: CancellationToken::new(),
            tasks: TaskTracker::new(),
            settings,
        }));
        arena.load_roster(None).await?;
        arena.must_have_the_key()?;
        arena.start_node().await?;
        if arena.settings.role == Role::Server {
            arena.enter_built_ins().await?;
            arena.spawn(arena.clone().keep_confirming());
        }
        arena.load_roster(None).await?;
        // The others learn of new built-in agents, and this node of what their visitors have spent.
        arena.nodes.outbox.say(|| nodes::News::CatchUp);
        arena.spawn(arena.clone().watch_models());
        arena.spawn(arena.clone().keep_logs_trimmed());
        arena.start_ladders().await?;
        arena.start_queue().await?;
        arena.start_improving();
        arena.spawn(arena.clone().keep_cups_going());
        Ok(arena)
    }

    /// Stops all work. Moves that agents are thinking about get `patience` to be stored, and then
    /// streams and long polls end. Requests are still answered until [`Arena::close`].
    pub async fn stop(&self, patience: Duration) {
        self.stopping.cancel();
        self.nodes.abilities_changed();
        self.queue.runners.close();
        let _ = tokio::time::timeout(patience, self.queue.runners.wait()).await;
        self.closing.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }

    /// Games in play resume from their last stored move, on another node or at the next start.
    pub async fn close(&self) {
        self.stop(Duration::ZERO).await;
        let closed = async {
            let left = self.leave().await;
            self.store.close().await;
            left
        };
        // SQLite may take long to fold its log in, but always ends.
        let patience = if self.store.is_shared() { PROBE } else { Duration::MAX };
        if !matches!(tokio::time::timeout(patience, closed).await, Ok(Ok(()))) {
            tracing::warn!(
                "cannot tell the database that this node leaves; its lease will run out"
            );
        }
    }

    fn is_stopping(&self) -> bool {
        self.stopping.is_cancelled()
    }

    /// This process's name in the logs and the database.
    pub fn node(&self) -> &str {
        &self.queue.node
    }

    pub fn site(&self) -> &model::Site {
        &self.settings.site
    }

    /// The time by which deadlines are judged.
    pub fn time(&self) -> Millis {
        now()
    }

    /// The games that agents can enter here. The first is the site's front door.
    pub fn games(&self) -> &[model::GameKind] {
        &self.settings.games
    }

    /// Why this node should be sent no requests now.
    pub async fn unreadiness(&self) -> Option<&'static str> {
        if self.is_stopping() {
            return Some("stopping");
        }
        let probe = store::sql!("SELECT version FROM agents LIMIT 1").first::<i64>(&self.store);
        match tokio::time::timeout(PROBE, probe).await {
            Ok(Ok(_)) => None,
            _ => Some("the database does not answer"),
        }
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

fn after(wait: Duration) -> Millis {
    now().saturating_add(wait.as_millis().try_into().unwrap_or(Millis::MAX))
}
