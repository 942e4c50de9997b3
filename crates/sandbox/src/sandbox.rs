use std::collections::HashMap;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;
use std::{fs, thread};

use model::{InstalledLanguage, Language, ProgramLimits};
use tokio::sync::{OnceCell, Semaphore};

use crate::language::recipe;
use crate::link::{Link, machine_memory_mb};
use crate::plan::{Plan, Role};
use crate::source::pattern;
use crate::toolchain::Toolchain;
use crate::{Unavailable, compile};

#[derive(Clone, Debug)]
pub struct Settings {
    /// Where builds are kept. It is made if it is missing, and may be emptied while nothing runs.
    pub cache: PathBuf,
    /// Folders and files that stay unreadable even inside a runtime's own folders, such as the data
    /// folder. They must exist. The cache is always among them.
    pub hidden: Vec<PathBuf>,
    /// Whether to add namespaces where the system allows them.
    pub namespaces: bool,
    /// For all games' programs together.
    pub memory_mb: u32,
    /// How many compilers may run at once.
    pub compilers: usize,
    pub compiler_limits: ProgramLimits,
}

impl Settings {
    /// Programs get half of the machine's memory, and compilers half of its cores and at most a
    /// quarter of its memory.
    pub fn new(cache: impl Into<PathBuf>) -> Settings {
        let memory_mb = u32::try_from(machine_memory_mb()).unwrap_or(u32::MAX);
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let compiler_limits = ProgramLimits { time_ms: 15_000, memory_mb: 1024, output_kb: 64 };
        Settings {
            cache: cache.into(),
            hidden: Vec::new(),
            namespaces: true,
            memory_mb: memory_mb / 2,
            compilers: (cores / 2).min((memory_mb / 4 / compiler_limits.memory_mb) as usize).max(1),
            compiler_limits,
        }
    }
}

/// The means to compile and run programs, on a system that has been found to confine them.
/// Cheap to clone; clones share their queues.
#[derive(Clone, Debug)]
pub struct Sandbox(pub(crate) Arc<Shared>);

#[derive(Debug)]
pub(crate) struct Shared {
    pub settings: Settings,
    toolchains: HashMap<Language, OnceCell<Arc<Toolchain>>>,
    /// A permit is a megabyte.
    pub memory: Arc<Semaphore>,
    pub compilers: Semaphore,
    /// A lock for each build under way, by its folder.
    pub building: Mutex<HashMap<PathBuf, Weak<tokio::sync::Mutex<()>>>>,
}

impl Sandbox {
    /// Builds one sandbox as a trial. The error says why this system cannot confine programs.
    pub async fn open(mut settings: Settings) -> Result<Sandbox, Unavailable> {
        let real = |path: &Path| {
            path.canonicalize().map_err(Unavailable::because(&path.display().to_string()))
        };
        let cannot_make = format!("cannot make {}", settings.cache.display());
        fs::create_dir_all(&settings.cache).map_err(Unavailable::because(&cannot_make))?;
        settings.cache = real(&settings.cache)?;
        let hidden = settings.hidden.iter().chain([&settings.cache]).map(|path| real(path));
        settings.hidden = hidden.collect::<Result<_, _>>()?;
        compile::sweep(&settings.cache, Duration::from_secs(3600));

        let folder = compile::workshop(&settings.cache)?;
        let trial = |settings: &Settings| settings.plan(Role::Compiler, folder.path());
        if !settings.namespaces || Link::start(&trial(&settings)).await.is_err() {
            settings.namespaces = false;
            Link::start(&trial(&settings)).await?;
        }
        Ok(Sandbox(Arc::new(Shared {
            toolchains: Language::ALL.iter().map(|&language| (language, OnceCell::new())).collect(),
            memory: Arc::new(Semaphore::new(settings.memory_mb as usize)),
            compilers: Semaphore::new(settings.compilers.max(1)),
            building: Mutex::default(),
            settings,
        })))
    }

    /// Whether namespaces stand behind Landlock and seccomp.
    pub fn has_namespaces(&self) -> bool {
        self.0.settings.namespaces
    }

    /// The languages whose tools are installed and run inside the sandbox. It takes a moment, and
    /// looks again for those that were missing, so keep the result.
    pub async fn languages(&self) -> Vec<InstalledLanguage> {
        let found = Language::ALL.iter().map(|&language| self.language(language));
        futures::future::join_all(found).await.into_iter().flatten().collect()
    }

    /// One language, or why it is not offered.
    pub async fn language(&self, language: Language) -> Result<InstalledLanguage, Unavailable> {
        Ok(InstalledLanguage { language, version: self.toolchain(language).await?.version.clone() })
    }

    pub(crate) async fn toolchain(
        &self,
        language: Language,
    ) -> Result<Arc<Toolchain>, Unavailable> {
        self.0.toolchains[&language].get_or_try_init(|| self.try_out(language)).await.cloned()
    }

    async fn try_out(&self, language: Language) -> Result<Arc<Toolchain>, Unavailable> {
        let mut toolchain = Toolchain::find(language).await?;
        let folder = compile::workshop(&self.0.settings.cache)?;
        let words = ["{tool}"].into_iter().chain(recipe(language).version.split(' '));
        let plan = Plan {
            command: words.map(|word| toolchain.fill(word)).collect(),
            readable: toolchain.for_compiling(),
            limits: ProgramLimits { time_ms: 15_000, ..ProgramLimits::default() },
            ..self.0.settings.plan(Role::Compiler, folder.path())
        };
        let turn = Link::start(&plan).await?.ask("").await?;
        let said = turn.output + &turn.log;
        match pattern(r"\d+(?:\.\d+)*").find(&said).filter(|_| turn.ending.is_clean()) {
            Some(version) => {
                toolchain.version = version.as_str().into();
                Ok(Arc::new(toolchain))
            }
            None => Err(Unavailable(format!(
                "{} does not run in the sandbox ({:?}): {}",
                language.title(),
                turn.ending,
                said.trim()
            ))),
        }
    }
}

impl Settings {
    /// A plan that runs and sees nothing yet.
    pub(crate) fn plan(&self, role: Role, folder: &Path) -> Plan {
        Plan {
            role,
            command: Vec::new(),
            folder: folder.into(),
            readable: Vec::new(),
            hidden: self.hidden.clone(),
            limits: self.compiler_limits,
            namespaces: self.namespaces,
        }
    }
}
