//! Plays a match's games side by side, and hands them over in order.

use std::io;
use std::num::NonZero;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use engine::{House, Searched};
use futures::StreamExt;
use model::{Exchange, GameRecord, ProgramLimits, Status};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use referee::{Asking, Player, Referee, Table};
use rules::{BySide, GameKind, Seed, with_game};
use sandbox::Sandbox;
use serde::Serialize;
use tokio::runtime::Runtime;
use tokio::sync::Semaphore;

use super::entrant::Kind;
use super::{Entrant, Tally};

/// How many batches a job may finish ahead of the one that is next in order.
const AHEAD: usize = 16;

#[derive(Clone)]
pub struct Match {
    pub game: GameKind,
    /// A, then B.
    pub entrants: [Entrant; 2],
    pub games: u64,
    pub jobs: Option<usize>,
    pub seed: u64,
    /// For players that answer in text.
    pub time_limit: Duration,
    pub limits: ProgramLimits,
    /// There is one if an entrant is a source.
    pub sandbox: Option<Sandbox>,
    /// Whether batches hold their games' records.
    pub records: bool,
    /// Whether they hold what outside players were sent, and said.
    pub exchanges: bool,
}

/// Consecutive finished games.
#[derive(Default)]
pub struct Batch {
    pub tally: Tally,
    /// JSON, one line a game.
    pub records: Vec<u8>,
    /// JSON, one line a try.
    pub exchanges: Vec<u8>,
}

#[derive(Serialize)]
struct PlacedExchange<'a> {
    game: u64,
    ply: usize,
    player: &'a str,
    memory_kb: Option<u64>,
    #[serde(flatten)]
    exchange: &'a Exchange,
}

fn write_line(lines: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(&mut *lines, value).expect("it is plain data");
    lines.push(b'\n');
}

/// Which entrant has each side in a game, counted from 0.
fn seats(number: u64) -> BySide<usize> {
    BySide(if number.is_multiple_of(2) { [0, 1] } else { [1, 0] })
}

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

impl Match {
    /// Plays every game, or stops at the first error of `take`.
    pub fn play(
        &self,
        runtime: &Runtime,
        take: impl FnMut(Batch) -> io::Result<()>,
    ) -> io::Result<()> {
        match self.entrants.each_ref().map(Entrant::house) {
            [Some(a), Some(b)] => with_game!(self.game, G => self.on_threads::<G>([a, b], take)),
            _ => runtime.block_on(self.on_tasks(take)),
        }
    }

    /// A game's chances depend on the seed and its number alone, never on who else is playing.
    fn rng(&self, number: u64) -> Xoshiro256PlusPlus {
        let base: u64 = Xoshiro256PlusPlus::seed_from_u64(self.seed).random();
        Xoshiro256PlusPlus::seed_from_u64(base.wrapping_add(number))
    }

    /// Both games of a pair draw their options from this. Pairs are numbered down from the top,
    /// where no game's number reaches.
    fn pair_seed(&self, number: u64) -> Seed {
        Seed(self.rng(!(number / 2)).random())
    }

    fn record(&self, table: &dyn Table, number: u64) -> GameRecord {
        table.record(seats(number).map(|entrant| self.entrants[entrant].name.clone()))
    }

    /// Batches are dealt to the jobs in turn, so reading the jobs in turn restores their order.
    fn on_threads<G: Searched>(
        &self,
        houses: [House; 2],
        mut take: impl FnMut(Batch) -> io::Result<()>,
    ) -> io::Result<()> {
        // A random game is quicker than waking the thread that prints it.
        let size = if houses == [House::Random; 2] { 1024 } else { 1 };
        let batches = self.games.div_ceil(size);
        let jobs = batches.min(self.jobs.unwrap_or_else(cores) as u64);
        thread::scope(|scope| {
            let start_job = |job| {
                let (sender, finished) = mpsc::sync_channel(AHEAD);
                thread::Builder::new().spawn_scoped(scope, move || {
                    (job..batches).step_by(jobs as usize).try_for_each(|batch| {
                        let numbers = (batch * size..self.games).take(size as usize);
                        sender.send(self.play_out::<G>(houses, numbers)).ok()
                    })
                })?;
                Ok(finished)
            };
            let finished = (0..jobs).map(start_job).collect::<io::Result<Vec<_>>>()?;
            finished.iter().cycle().map_while(|job| job.recv().ok()).try_for_each(&mut take)
        })
    }

    fn play_out<G: Searched>(
        &self,
        houses: [House; 2],
        numbers: impl Iterator<Item = u64>,
    ) -> Batch {
        let mut batch = Batch::default();
        for number in numbers {
            let (mut rng, seats) = (self.rng(number), seats(number));
            let options = G::draw_options(&self.pair_seed(number));
            let mut referee = Referee::<G>::new(&options, &Seed(rng.random()));
            referee.play_out(seats.map(|entrant| houses[entrant]), &mut rng);
            batch.tally.count(referee.outcome(), seats);
            if self.records {
                write_line(&mut batch.records, &self.record(&referee, number));
            }
        }
        batch
    }

    /// Games run as tasks of their own, so that a slow reader of the output costs no player time.
    async fn on_tasks(&self, mut take: impl FnMut(Batch) -> io::Result<()>) -> io::Result<()> {
        let jobs = self.jobs.unwrap_or(1);
        let shared =
            Arc::new((self.clone(), Semaphore::new(jobs), Arc::new(Semaphore::new(cores()))));
        let start_game = |number| {
            let shared = shared.clone();
            tokio::spawn(async move {
                let (contest, jobs, cores) = &*shared;
                let _job = jobs.acquire().await;
                contest.ask_through(number, cores).await
            })
        };
        let mut games = futures::stream::iter(0..self.games).map(start_game).buffered(jobs * AHEAD);
        while let Some(batch) = games.next().await {
            take(batch?)?;
        }
        Ok(())
    }

    /// A and B, for one game.
    fn players(&self) -> [Player; 2] {
        let sources =
            self.entrants.iter().filter(|entrant| matches!(entrant.kind, Kind::Source(_)));
        let room =
            self.sandbox.as_ref().map(|sandbox| sandbox.room(sources.count() as u32, self.limits));
        self.entrants.each_ref().map(|entrant| match &entrant.kind {
            Kind::Player(player) => player.clone(),
            Kind::Source(build) => {
                Player::program(build, room.as_ref().expect("it was compiled there"))
            }
            Kind::Command(command) => Player::command(command, self.limits),
            Kind::Guest(command, protocol) => Player::guest(command, *protocol),
        })
    }

    async fn ask_through(&self, number: u64, cores: &Arc<Semaphore>) -> Batch {
        let (mut rng, seats, mut batch) = (self.rng(number), seats(number), Batch::default());
        let options = referee::draw_options(self.game, &self.pair_seed(number));
        let mut table = referee::table(self.game, &options, &Seed(rng.random()))
            .expect("a game takes the options that it drew");
        let game_id = &format!("match-{}-{}", self.seed, number + 1);
        let asking = Asking { game_id, time_limit: self.time_limit, cores, luck: rng.random() };
        let (players, mut void) = (self.players(), None);
        while let Some(side) = table.to_ask().filter(|_| void.is_none()) {
            let (name, player) = (&self.entrants[seats[side]].name, &players[seats[side]]);
            let answer = player.ask(&*table, side, &asking).await;
            for exchange in answer.exchanges.iter().filter(|_| self.exchanges) {
                let placed = PlacedExchange {
                    game: number + 1,
                    ply: table.ply(),
                    player: name,
                    memory_kb: answer.memory_kb,
                    exchange,
                };
                write_line(&mut batch.exchanges, &placed);
            }
            batch.tally.note(seats[side], number, &answer);
            void = answer.apply(&mut *table, side).err();
        }
        batch.tally.count(table.outcome(), seats);
        if self.records {
            let record = self.record(&*table, number);
            write_line(
                &mut batch.records,
                &match void {
                    None => record,
                    Some(void) => GameRecord {
                        status: Status::Void,
                        message: Some(void.message),
                        to_move: None,
                        legal_moves: Vec::new(),
                        ..record
                    },
                },
            );
        }
        batch
    }
}
