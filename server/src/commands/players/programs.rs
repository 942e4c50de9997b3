//! Compiles the source files that play.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use indicatif::{ProgressBar, ProgressFinish};
use model::{Language, SOURCE_LIMIT};
use sandbox::{Build, Sandbox, Settings};
use tempfile::TempDir;
use tokio::runtime::Runtime;

use crate::commands::input::read_text;

/// A temporary cache goes with its last clone.
#[derive(Clone)]
pub struct Programs {
    cache: Option<PathBuf>,
    temporary: Option<Arc<TempDir>>,
    /// Opened for the first source, so that other players run on any system.
    pub sandbox: Option<Sandbox>,
}

/// A source file is what a player must be if it is nothing else.
fn language_of(player: &str) -> anyhow::Result<Language> {
    Language::of_file(player).with_context(|| {
        let endings: Vec<_> = Language::ALL.iter().map(|language| language.extensions()[0]).collect();
        format!(
            "\"{player}\" is not a player: write random, engine:LEVEL, a source file (.{}), cmd:COMMAND, gtp:COMMAND, nboard:COMMAND, an http(s):// address or llm:MODEL@BASE_URL",
            endings.join(", .")
        )
    })
}

impl Programs {
    pub fn new(cache: Option<PathBuf>) -> Self {
        Programs { cache, temporary: None, sandbox: None }
    }

    pub fn compile(&mut self, path: &str, runtime: &Runtime) -> anyhow::Result<Build> {
        let language = language_of(path)?;
        let source =
            read_text(path, SOURCE_LIMIT).with_context(|| format!("cannot read {path}"))?;
        let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        spinner.set_message(format!("Compiling {path}"));
        spinner.enable_steady_tick(Duration::from_millis(100));
        let sandbox = self
            .open(runtime)
            .context("programs cannot be sandboxed here (cmd: runs your own without)")?;
        let built = runtime.block_on(sandbox.compile(language, &source));
        built.with_context(|| format!("cannot compile {path}"))
    }

    fn open(&mut self, runtime: &Runtime) -> anyhow::Result<Sandbox> {
        if let Some(sandbox) = &self.sandbox {
            return Ok(sandbox.clone());
        }
        let cache = match &self.cache {
            Some(cache) => cache,
            None => self.temporary.insert(TempDir::with_prefix("outflank-")?.into()).path(),
        };
        let sandbox = runtime.block_on(Sandbox::open(Settings::new(cache)))?;
        Ok(self.sandbox.insert(sandbox).clone())
    }
}
