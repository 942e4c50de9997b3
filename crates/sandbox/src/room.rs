//! A game's share of the machine, and the programs that run in it.

use std::sync::Arc;

use model::{ProgramLimits, ProgramStyle};
use tokio::sync::{OnceCell, OwnedSemaphorePermit};

use crate::language::recipe;
use crate::link::Link;
use crate::plan::{Plan, Role};
use crate::{Build, Ending, Sandbox, Turn, Unavailable};

/// What a helper and the kernel hold for a sandbox, besides the program's own memory.
const UPKEEP_MB: u32 = 16;

/// The memory for one game's programs, held from the first move until the room and its runners are
/// dropped. Both sides get theirs at once, so no two games can each wait for what the other holds.
#[derive(Clone, Debug)]
pub struct Room {
    sandbox: Sandbox,
    programs: u32,
    limits: ProgramLimits,
    memory: Arc<OnceCell<OwnedSemaphorePermit>>,
}

impl Sandbox {
    /// How many programs with these limits fit in all, and how many more fit now.
    pub fn places(&self, limits: ProgramLimits) -> (usize, usize) {
        let each = limits.memory_mb.saturating_add(UPKEEP_MB) as usize;
        (self.0.settings.memory_mb as usize / each, self.0.memory.available_permits() / each)
    }

    /// A room for a game with this many programs in it. It takes nothing yet.
    pub fn room(&self, programs: u32, limits: ProgramLimits) -> Room {
        Room { sandbox: self.clone(), programs, limits, memory: Arc::default() }
    }
}

impl Room {
    /// Waits until the machine has the memory. Hold no core meanwhile: those who have memory need one
    /// to finish.
    pub async fn enter(&self) {
        let shared = &self.sandbox.0;
        let wanted = self.limits.memory_mb.saturating_add(UPKEEP_MB).saturating_mul(self.programs);
        // A game that wants more than there is plays alone.
        let take =
            || shared.memory.clone().acquire_many_owned(wanted.min(shared.settings.memory_mb));
        self.memory.get_or_try_init(take).await.expect("the semaphore is never closed");
    }

    pub fn limits(&self) -> ProgramLimits {
        self.limits
    }

    /// Seats a program. Nothing starts until it is asked.
    pub fn runner(&self, build: &Build) -> Runner {
        Runner { link: None, build: build.clone(), room: self.clone() }
    }
}

/// One program in one game. Dropping it ends the program.
#[derive(Debug)]
pub struct Runner {
    link: Option<Link>,
    build: Build,
    room: Room,
}

impl Runner {
    /// Gives the program one line, and waits until it has answered, ended or exceeded a limit.
    /// If the future is dropped the program is ended, and the next request starts it anew.
    pub async fn ask(&mut self, request: &str) -> Result<Turn, Unavailable> {
        let mut link = match self.link.take() {
            Some(link) => link,
            None => Box::pin(self.start()).await?,
        };
        let mut turn = link.ask(request).await?;
        self.link = Some(link);

        turn.log = self.build.toolchain().scrub(turn.log, self.build.folder());
        let heap_full = recipe(self.build.language()).out_of_memory;
        let crashed = matches!(turn.ending, Ending::Exited(1..) | Ending::Signalled(_));
        if crashed && heap_full.is_some_and(|words| turn.log.contains(words)) {
            turn.ending = Ending::MemoryLimit;
        }
        Ok(turn)
    }

    async fn start(&self) -> Result<Link, Unavailable> {
        let Runner { build, room, .. } = self;
        room.enter().await;
        let role =
            if build.style() == ProgramStyle::Afresh { Role::Afresh } else { Role::Resident };
        let plan = Plan {
            command: build.command(&recipe(build.language()).run, room.limits),
            readable: build.toolchain().for_running(),
            limits: room.limits,
            ..room.sandbox.0.settings.plan(role, build.folder())
        };
        Link::start(&plan).await
    }
}
