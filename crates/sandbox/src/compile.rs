//! Turns a source into a folder that can be run, once.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::Duration;
use std::{fs, io};

use model::{Language, ProgramLimits, ProgramStyle, SOURCE_LIMIT};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::language::{ByStyle, recipe};
use crate::link::Link;
use crate::plan::{DISK_LIMIT_MB, Plan, Role};
use crate::source::{Source, pattern};
use crate::toolchain::Toolchain;
use crate::{Ending, Sandbox, Turn, Unavailable};

const WORKSHOP: &str = "unfinished-";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CompileError {
    /// The author's fault, in words for the author.
    #[error("{0}")]
    Rejected(String),
    /// The machine's: the same source may compile later.
    #[error(transparent)]
    Unavailable(#[from] Unavailable),
}

/// A compiled program. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Build(Arc<Built>);

#[derive(Debug)]
struct Built {
    language: Language,
    style: ProgramStyle,
    hides_function: bool,
    file: String,
    class: String,
    toolchain: Arc<Toolchain>,
    folder: PathBuf,
}

impl Build {
    pub fn language(&self) -> Language {
        self.0.language
    }

    pub fn style(&self) -> ProgramStyle {
        self.0.style
    }

    /// Whether it defines the function, which the arena does not call, since it is a whole program.
    pub fn hides_function(&self) -> bool {
        self.0.hides_function
    }

    /// Its place in the cache.
    pub fn folder(&self) -> &Path {
        &self.0.folder
    }

    pub(crate) fn toolchain(&self) -> &Toolchain {
        &self.0.toolchain
    }

    pub(crate) fn command(&self, command: &ByStyle, limits: ProgramLimits) -> Vec<String> {
        let Built { style, file, class, toolchain, .. } = &*self.0;
        // The rest is left for the runtime itself.
        let heap = limits.memory_mb.saturating_sub(64).max(24).to_string();
        let fill = |word| {
            toolchain
                .fill(word)
                .replace("{heap}", &heap)
                .replace("{file}", file)
                .replace("{class}", class)
        };
        command.words(*style).map(fill).collect()
    }
}

impl Sandbox {
    /// Compiles a source, or finds it in the cache. It may first have to wait for other compilers.
    pub async fn compile(&self, language: Language, text: &str) -> Result<Build, CompileError> {
        if text.len() > SOURCE_LIMIT {
            let limit = SOURCE_LIMIT / 1024;
            return Err(CompileError::Rejected(format!("The source is larger than {limit} KB.")));
        }
        if text.trim_start_matches('\u{feff}').trim().is_empty() {
            return Err(CompileError::Rejected("The source is empty.".into()));
        }
        let toolchain = self.toolchain(language).await?;
        let text = text.to_owned();
        let Source { text, style, hides_function, file, class } =
            blocking(move || Ok(Source::read(language, &text))).await?;
        let folder = self.0.settings.cache.join(key(language, style, &text, &toolchain));
        let build = Build(Arc::new(Built {
            language,
            style,
            hides_function,
            file,
            class,
            toolchain,
            folder,
        }));

        let lock = self.lock_for(build.folder());
        let _only_builder = lock.lock().await;
        if !build.folder().exists() {
            let _compiler = self.0.compilers.acquire().await;
            self.run_compiler(&build, text).await?;
        }
        Ok(build)
    }

    fn lock_for(&self, folder: &Path) -> Arc<tokio::sync::Mutex<()>> {
        let mut building = self.0.building.lock().expect("nothing panics while it is held");
        building.retain(|_, lock| lock.strong_count() > 0);
        let lock = building.get(folder).and_then(Weak::upgrade).unwrap_or_default();
        building.insert(folder.into(), Arc::downgrade(&lock));
        lock
    }

    async fn run_compiler(&self, build: &Build, text: String) -> Result<(), CompileError> {
        let (settings, recipe) = (&self.0.settings, recipe(build.language()));
        let workshop = workshop(&settings.cache)?;
        let (folder, file) = (workshop.path().to_owned(), build.0.file.clone());
        blocking(move || {
            let mut files = recipe.harness.iter().copied().chain([(&*file, &*text)]);
            files.try_for_each(|(name, text)| fs::write(folder.join(name), text))
        })
        .await?;

        let plan = Plan {
            command: build.command(&recipe.compile, settings.compiler_limits),
            readable: build.toolchain().for_compiling(),
            ..settings.plan(Role::Compiler, workshop.path())
        };
        let turn = Link::start(&plan).await?.ask("").await?;
        if !turn.ending.is_clean() {
            return Err(rejection(turn, &plan, build));
        }
        let folder = build.folder().to_owned();
        Ok(blocking(move || keep(&workshop, &folder)).await?)
    }
}

/// Names a build after all that goes into it.
fn key(language: Language, style: ProgramStyle, text: &str, toolchain: &Toolchain) -> String {
    let recipe = recipe(language);
    let (tool, mut hash) = (toolchain.fill("{tool}"), Sha256::new());
    let harness = recipe.harness.iter().map(|(_, text)| *text);
    let command = recipe.compile.words(style).collect::<Vec<_>>().join(" ");
    for part in [text, &tool, &toolchain.version, &command].into_iter().chain(harness) {
        hash.update(part.len().to_le_bytes());
        hash.update(part);
    }
    hex::encode(&hash.finalize()[..20])
}

fn rejection(turn: Turn, plan: &Plan, build: &Build) -> CompileError {
    let said = build.toolchain().scrub(turn.log + &turn.output, &plan.folder);
    // The author did not write the file that includes theirs, and our temporary files mean nothing.
    let ours =
        pattern(r"(?m)^(?:In file included| +) from outflank\.cpp:\d+[:,]\n|\./cc\w{6}\.o: ");
    let said = ours.replace_all(&said, "");
    let ProgramLimits { time_ms, memory_mb, .. } = plan.limits;
    let summary = match turn.ending {
        _ if said.contains("No space left on device") && is_full(&plan.folder) => {
            return Unavailable("the disk is full".into()).into();
        }
        Ending::Stalled => return Unavailable("the machine is too busy to compile".into()).into(),
        Ending::TimeLimit => format!("Compiling took more than {} s.", f64::from(time_ms) / 1e3),
        Ending::MemoryLimit => format!("Compiling took more than {memory_mb} MB of memory."),
        // A compiler that meets the limit in one file removes that file.
        ending if ending == Ending::DiskLimit || said.contains("File size limit exceeded") => {
            return CompileError::Rejected(format!(
                "Compiling wrote more than {DISK_LIMIT_MB} MB."
            ));
        }
        Ending::OutputLimit => "The compiler printed too much.".into(),
        Ending::Signalled(_) => "The compiler crashed on this source.".into(),
        _ if said.contains("undefined reference to `main'") || said.contains("error[E0601]") => {
            "The source defines neither choose_move nor main.".into()
        }
        _ => String::new(),
    };
    CompileError::Rejected(format!("{summary}\n{said}").trim().into())
}

/// A source can make a compiler say anything, so its word is checked.
fn is_full(folder: &Path) -> bool {
    fs::write(folder.join("trial"), vec![1; 1 << 20]).is_err()
}

/// A folder to compile in, which goes when it is dropped.
pub(crate) fn workshop(cache: &Path) -> Result<TempDir, Unavailable> {
    TempDir::with_prefix_in(WORKSHOP, cache).map_err(Unavailable::because("cannot write a build"))
}

/// Removes the workshops of a process that was killed. Younger ones may be another's at work.
pub(crate) fn sweep(cache: &Path, age: Duration) {
    for entry in fs::read_dir(cache).into_iter().flatten().flatten() {
        let changed = entry.metadata().and_then(|found| found.modified());
        let old = changed.is_ok_and(|time| time.elapsed().is_ok_and(|since| since > age));
        if old && entry.file_name().to_string_lossy().starts_with(WORKSHOP) {
            // One that stays is tried again at the next start.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

/// Puts a finished build in its place, whole or not at all, even if the power fails.
fn keep(workshop: &TempDir, folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(workshop)? {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            let file = fs::File::open(entry.path())?;
            // Compilers may not change modes, which Landlock could not confine to their folder.
            #[cfg(unix)]
            file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
            file.sync_all()?;
        }
    }
    // Another process may have finished the same build first.
    fs::rename(workshop, folder).or_else(|error| if folder.exists() { Ok(()) } else { Err(error) })
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> Result<T, Unavailable> {
    let done = tokio::task::spawn_blocking(work).await.map_err(io::Error::from).flatten();
    done.map_err(Unavailable::because("cannot write a build"))
}
