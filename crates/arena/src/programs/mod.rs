//! Agents that are source code: compiled once, and run here in the sandbox.

mod builds;
mod parked;

use std::collections::HashSet;
use std::sync::{Arc, Mutex, RwLock};

use model::{AgentId, InstalledLanguage, Judging, Language, ProgramStyle};
use sandbox::Sandbox;
use tokio::sync::{OnceCell, OwnedSemaphorePermit, Semaphore};

pub(crate) use builds::{Built, NotBuilt};

use crate::Arena;
use crate::store::sql;
use crate::{Result, agents::Recipe};

#[derive(Default)]
pub(crate) struct Programs {
    /// Opened at first need: trying every toolchain takes a moment.
    judge: OnceCell<Result<Judge, String>>,
    /// The languages that other nodes run.
    elsewhere: RwLock<Vec<InstalledLanguage>>,
    builds: builds::Builds,
    compiling: Mutex<HashSet<AgentId>>,
    pub parked: parked::Parked,
}

struct Judge {
    sandbox: Sandbox,
    languages: Vec<InstalledLanguage>,
    /// A program holds its memory while a remote opponent thinks, which can be for hours. Such
    /// games get only half of it.
    slow_games: Arc<Semaphore>,
}

impl Programs {
    /// Why no node can run a language, as far as that is known yet.
    pub fn lack_of(&self, language: Language) -> Option<String> {
        let elsewhere = self.elsewhere.read().unwrap();
        self.lack_here(language).filter(|_| elsewhere.iter().all(|has| has.language != language))
    }

    fn lack_here(&self, language: Language) -> Option<String> {
        match self.judge.get()? {
            Ok(judge) if judge.languages.iter().any(|installed| installed.language == language) => {
                None
            }
            Ok(_) => Some(format!("This arena does not have {}.", language.title())),
            Err(why) => Some(why.clone()),
        }
    }
}

/// Of several versions of a language, the first stays.
fn one_each(mut languages: Vec<InstalledLanguage>) -> Vec<InstalledLanguage> {
    languages.sort_by_key(|has| has.language as usize);
    languages.dedup_by_key(|has| has.language);
    languages
}

impl Arena {
    async fn judge(&self) -> &Result<Judge, String> {
        let open = async || {
            if self.settings.languages.is_empty() {
                return Err("This arena runs no programs.".into());
            }
            let data = self.settings.data.clone();
            let settings = sandbox::Settings {
                hidden: vec![data.clone()],
                ..sandbox::Settings::new(data.join(builds::FOLDER))
            };
            match Sandbox::open(settings).await {
                Ok(sandbox) => {
                    let slow_games = Arc::new(Semaphore::new(
                        (sandbox.places(self.settings.program_limits).0 / 2).max(1),
                    ));
                    let mut languages = sandbox.languages().await;
                    languages.retain(|has| self.settings.languages.contains(&has.language));
                    Ok(Judge { languages, sandbox, slow_games })
                }
                Err(why) => {
                    tracing::warn!(%why, "programs are refused");
                    let data = data.canonicalize().unwrap_or(data);
                    let why = why.to_string().replace(&*data.to_string_lossy(), "the data folder");
                    Err(format!("This arena cannot run programs safely, so it runs none: {why}."))
                }
            }
        };
        self.programs.judge.get_or_init(open).await
    }

    /// Empty until this node has tried its toolchains.
    pub fn languages_here(&self) -> Vec<InstalledLanguage> {
        let judge = self.programs.judge.get().and_then(|judge| judge.as_ref().ok());
        judge.map(|judge| judge.languages.clone()).unwrap_or_default()
    }

    /// The languages that this arena runs on any of its nodes, or why it runs none.
    pub async fn judging(&self) -> Judging {
        let judge = self.judge().await.as_ref();
        let mut languages = self.languages_here();
        languages.extend_from_slice(&self.programs.elsewhere.read().unwrap());
        let languages = one_each(languages);
        Judging {
            unavailable: judge.err().filter(|_| languages.is_empty()).cloned(),
            languages,
            limits: self.settings.program_limits,
        }
    }

    /// Games are dealt to nodes by the languages that they are known to have.
    pub(crate) fn try_toolchains_soon(&self) {
        if !self.programs.judge.initialized() {
            let arena = self.clone();
            self.spawn(async move {
                arena.judge().await;
                arena.nodes.abilities_changed();
            });
        }
    }

    pub(crate) fn note_languages_elsewhere<'a>(
        &self,
        languages: impl Iterator<Item = &'a InstalledLanguage>,
    ) {
        *self.programs.elsewhere.write().unwrap() = one_each(languages.cloned().collect());
    }

    /// Waits for the right to play a program against a remote agent.
    pub(crate) async fn slow_game(&self) -> Option<OwnedSemaphorePermit> {
        self.judge().await.as_ref().ok()?.slow_games.clone().acquire_owned().await.ok()
    }

    pub(crate) fn programs_lack_room(&self) -> bool {
        let judge = self.programs.judge.get().and_then(|judge| judge.as_ref().ok());
        judge.is_some_and(|judge| judge.sandbox.places(self.settings.program_limits).1 == 0)
    }

    pub fn program_limits(&self) -> model::ProgramLimits {
        self.settings.program_limits
    }

    /// A source that already plays every game.
    pub fn starter(&self, language: Language, style: ProgramStyle) -> String {
        sandbox::starter(language, style)
    }

    /// Whether a version has compiled. If the compiler has yet to see it, this sets it going, and
    /// the agent's checks are looked at again when it is done.
    pub(crate) async fn has_compiled(
        &self,
        agent: &AgentId,
        version: u32,
        recipe: &Recipe,
    ) -> Result<bool> {
        let Recipe::Program { language, source } = recipe.clone() else { return Ok(true) };
        let compiled =
            sql!("SELECT compiled FROM versions WHERE agent = $1 AND version = $2", agent, version);
        if let Some(compiled) = compiled.one::<Option<bool>>(&self.store).await? {
            return Ok(compiled);
        }
        if self.programs.lack_here(language).is_some() {
            // A node that has the language gets to it in its own round.
            return Ok(false);
        }
        // One at a time for an agent, so that saving again and again cannot pile up work.
        if self.programs.compiling.lock().unwrap().insert(agent.clone()) {
            let (arena, agent) = (self.clone(), agent.clone());
            self.spawn(async move {
                let noted = arena.compile_version(&agent, version, language, &source).await;
                arena.programs.compiling.lock().unwrap().remove(&agent);
                if let Err(error) =
                    async { noted.map(|()| arena.agent_changed(&agent))?.await }.await
                {
                    tracing::warn!(%agent, %error, "cannot compile; the next round tries again");
                }
            });
        }
        Ok(false)
    }

    async fn compile_version(
        &self,
        agent: &AgentId,
        version: u32,
        language: Language,
        source: &str,
    ) -> Result<()> {
        let errors = match self.build(language, source).await {
            Ok(_) => None,
            Err(NotBuilt::Rejected(errors)) => Some(errors),
            Err(NotBuilt::Lacking(why) | NotBuilt::Failed(why)) => {
                return Err(crate::Error::internal(why));
            }
        };
        let noted = sql!(
            "UPDATE versions SET compiled = $3, compiler_errors = $4
             WHERE agent = $1 AND version = $2 AND source IS NOT NULL",
            agent,
            version,
            errors.is_none(),
            errors
        );
        noted.run(&self.store).await.map(drop)
    }
}
