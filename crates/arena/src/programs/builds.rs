//! The folder of compiled programs, kept to a size. What is dropped is compiled again when needed.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use model::{Language, ProgramLimits};
use sandbox::{Build, CompileError, Room};
use tokio::sync::RwLock;

use crate::Arena;

pub(super) const FOLDER: &str = "builds";

#[derive(Default)]
pub(super) struct Builds {
    /// Those used since the start, and when last. A build is in use while its mark is shared.
    used: Mutex<HashMap<PathBuf, (Arc<()>, Instant)>>,
    /// Written by a trim, which must not take a build between its being found and being marked.
    finding: RwLock<()>,
}

/// A compiled program, which stays on disk while this is held.
pub(crate) struct Built {
    pub build: Build,
    sandbox: sandbox::Sandbox,
    _mark: Arc<()>,
}

impl Built {
    pub fn room(&self, programs: u32, limits: ProgramLimits) -> Room {
        self.sandbox.room(programs, limits)
    }
}

pub(crate) enum NotBuilt {
    /// The compiler's words, for the author.
    Rejected(String),
    /// The arena has no sandbox, or not this language.
    Lacking(String),
    /// A fault of the machine's, for the operator.
    Failed(String),
}

impl Arena {
    pub(crate) async fn build(&self, language: Language, source: &str) -> Result<Built, NotBuilt> {
        let judge = self.judge().await.as_ref();
        let (Ok(judge), None) = (judge, self.programs.lack_here(language)) else {
            return Err(NotBuilt::Lacking(self.programs.lack_of(language).unwrap_or_else(|| {
                format!(
                    "{} runs only on this arena's workers, so it cannot be tried here. Save the \
                     agent, and its check game will show how it does.",
                    language.title()
                )
            })));
        };
        let sandbox = judge.sandbox.clone();
        let builds = &self.programs.builds;
        let finding = builds.finding.read().await;
        let build = sandbox.compile(language, source).await.map_err(|error| match error {
            CompileError::Rejected(errors) => NotBuilt::Rejected(errors),
            CompileError::Unavailable(why) => NotBuilt::Failed(why.to_string()),
        })?;
        let (mark, is_new) = {
            let mut used = builds.used.lock().unwrap();
            let known = used.remove(build.folder()).map(|(mark, _)| mark);
            let mark = known.clone().unwrap_or_default();
            used.insert(build.folder().to_owned(), (mark.clone(), Instant::now()));
            (mark, known.is_none())
        };
        drop(finding);
        if let Some(folder) = build.folder().parent().filter(|_| is_new) {
            self.spawn(self.clone().trim_builds(folder.to_owned()));
        }
        Ok(Built { build, sandbox, _mark: mark })
    }

    /// Drops the builds that have gone unused the longest.
    async fn trim_builds(self, folder: PathBuf) {
        let Ok(mut kept) = tokio::task::spawn_blocking(move || finished_builds(&folder)).await
        else {
            return;
        };
        let (limit, mut total) =
            (self.settings.build_bytes, kept.iter().map(|build| build.1).sum::<u64>());
        if total <= limit {
            return;
        }
        let builds = &self.programs.builds;
        let _alone = builds.finding.write().await;
        let mut used = builds.used.lock().unwrap();
        kept.retain(|(path, _)| {
            used.get(path).is_none_or(|(mark, _)| Arc::strong_count(mark) == 1)
        });
        kept.sort_by_key(|(path, _)| used.get(path).map(|used| used.1));
        for (path, bytes) in kept {
            // Well below the limit, or every new build would stop the compilers for a trim.
            if total > limit / 4 * 3 && fs::remove_dir_all(&path).is_ok() {
                used.remove(&path);
                total -= bytes;
            }
        }
    }
}

/// Each with its size. A build's name is a hash; other folders are compilers at work.
fn finished_builds(folder: &Path) -> Vec<(PathBuf, u64)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let builds = entries
        .filter(|entry| entry.file_name().as_encoded_bytes().iter().all(u8::is_ascii_hexdigit));
    let size = |build: &Path| {
        walkdir::WalkDir::new(build)
            .into_iter()
            .flatten()
            .filter_map(|file| file.metadata().ok())
            .map(|file| file.len())
            .sum()
    };
    builds.map(|entry| (entry.path(), size(&entry.path()))).collect()
}
