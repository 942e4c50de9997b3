//! Programs as players, in real sandboxes. Every language's toolchain must be installed.
#![cfg(target_os = "linux")]

mod languages;
mod limits;

use std::sync::Arc;
use std::time::Duration;

use engine::House;
use model::{BySide, GameKind, Language, ProgramLimits, Side, Verdict};
use referee::{Answer, Asking, Fault, Player, Table};
use sandbox::{Build, Sandbox, Settings};
use tempfile::TempDir;
use tokio::sync::Semaphore;

sandbox::helper_in_tests!();

struct Judge {
    sandbox: Sandbox,
    cores: Arc<Semaphore>,
    _cache: TempDir,
}

impl Judge {
    async fn new() -> Judge {
        Judge::with(|_| {}).await
    }

    async fn with(change: impl FnOnce(&mut Settings)) -> Judge {
        let cache = tempfile::tempdir().unwrap();
        let mut settings = Settings::new(cache.path());
        change(&mut settings);
        let sandbox = Sandbox::open(settings).await.unwrap();
        Judge { sandbox, cores: Arc::new(Semaphore::new(2)), _cache: cache }
    }

    async fn build(&self, language: Language, source: &str) -> Build {
        let built = self.sandbox.compile(language, source).await;
        built.unwrap_or_else(|error| panic!("{language}: {error}"))
    }

    fn seat(&self, build: &Build, limits: ProgramLimits) -> Player {
        Player::program(build, &self.sandbox.room(1, limits))
    }

    async fn ask(&self, player: &Player, table: &dyn Table) -> Answer {
        let asking =
            Asking { game_id: "g1", time_limit: Duration::ZERO, cores: &self.cores, luck: 1 };
        player.ask(table, table.to_ask().unwrap(), &asking).await
    }

    /// A source's answer to Othello's first request.
    async fn opening(&self, language: Language, source: &str, limits: ProgramLimits) -> Answer {
        let player = self.seat(&self.build(language, source).await, limits);
        self.ask(&player, &*start(GameKind::Othello)).await
    }

    /// Plays a game in which nobody may be at fault, and gives each side's answers.
    async fn play(&self, game: GameKind, players: BySide<Player>) -> BySide<Vec<Answer>> {
        let (mut table, mut answers) = (start(game), BySide::<Vec<Answer>>::default());
        while let Some(side) = table.to_ask() {
            let answer = self.ask(&players[side], &*table).await;
            assert!(answer.action.is_ok(), "{game}: {answer:#?}");
            answer.apply(&mut *table, side).unwrap();
            answers[side].push(answer);
        }
        answers
    }

    async fn against_random(&self, game: GameKind, player: Player, side: Side) -> Vec<Answer> {
        let mut players = BySide([House::Random; 2]).map(Player::House);
        players[side] = player;
        std::mem::take(&mut self.play(game, players).await[side])
    }
}

fn start(game: GameKind) -> Box<dyn Table> {
    referee::table(game, "{}", &Default::default()).unwrap()
}

fn log(answer: &Answer) -> &str {
    answer.exchanges[0].stderr.as_deref().unwrap_or_default()
}

#[track_caller]
fn assert_loses(answer: &Answer, expected: Verdict, words: &str) {
    match &answer.action {
        Err(Fault::Agent { verdict, message, .. })
            if *verdict == expected && message.contains(words) => {}
        _ => panic!("expected {expected} with {words:?}: {:.3000}", format!("{answer:?}")),
    }
}
