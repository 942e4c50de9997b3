//! Plays a match's games side by side, and hands them over in order.

use std::io;
use std::sync::{Arc, mpsc};
use std::thread;

use engine::{House, Searched};
use futures::StreamExt;
use model::{Exchange, GameRecord, Status};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use referee::{Asking, Referee, Table};
use rules::{BySide, GameKind, Seed, with_game};
use serde::Serialize;
use tokio::runtime::Runtime;
use tokio::sync::Semaphore;

use super::Tally;
use crate::commands::cores;
use crate::commands::players::{Entrant, Lineup};

/// How many batches a job may finish ahead of the one that is next in order.
const AHEAD: usize = 16;

#[derive(Clone)]
pub struct Match {
    pub game: GameKind,
    /// A, then B.
    pub lineup: Lineup<2>,
    pub games: u64,
    pub jobs: Option<usize>,
    pub seed: u64,
    /// Whether an Othello pair starts from one of the engine's openings.
    pub openings: bool,
    /// Whether every batch is one game.
    pub one_by_one: bool,
    /// Whether batches hold their games' records.
    pub records: bool,
    /// Whether they hold what outside players were sent, and said.
    pub exchanges: bool,
}

/// Why a match ends before its last game.
pub enum Halt {
    Decided,
    Failed(io::Error),
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Halt {
        Halt::Failed(error)
    }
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

impl Match {
    /// Plays every game, or stops at the first error of `take`.
    pub fn play(
        &self,
        runtime: &Runtime,
        take: impl FnMut(Batch) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        match self.lineup.entrants.each_ref().map(Entrant::house) {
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

    fn options(&self, number: u64) -> String {
        let draw = if self.openings { referee::draw_opening } else { referee::draw_options };
        draw(self.game, &self.pair_seed(number))
    }

    fn record(&self, table: &dyn Table, number: u64) -> GameRecord {
        table.record(seats(number).map(|entrant| self.lineup.entrants[entrant].name.clone()))
    }

    /// Batches are dealt to the jobs in turn, so reading the jobs in turn restores their order.
    fn on_threads<G: Searched>(
        &self,
        houses: [House; 2],
        mut take: impl FnMut(Batch) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        // A random game is quicker than waking the thread that prints it.
        let size = if houses == [House::Random; 2] && !self.one_by_one { 1024 } else { 1 };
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
            let options = match self.openings {
                true => serde_json::from_str(&self.options(number)).expect("the game drew them"),
                // The same, without a detour through JSON that would outlast a random game.
                false => G::draw_options(&self.pair_seed(number)),
            };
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
    async fn on_tasks(&self, mut take: impl FnMut(Batch) -> Result<(), Halt>) -> Result<(), Halt> {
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
            take(batch.map_err(io::Error::from)?)?;
        }
        Ok(())
    }

    async fn ask_through(&self, number: u64, cores: &Arc<Semaphore>) -> Batch {
        let (mut rng, seats, mut batch) = (self.rng(number), seats(number), Batch::default());
        let mut table = referee::table(self.game, &self.options(number), &Seed(rng.random()))
            .expect("a game takes the options that it drew");
        let game_id = &format!("match-{}-{}", self.seed, number + 1);
        let asking =
            Asking { game_id, time_limit: self.lineup.time_limit, cores, luck: rng.random() };
        let (players, mut void) = (self.lineup.seat(), None);
        while let Some(side) = table.to_ask().filter(|_| void.is_none()) {
            let (name, player) = (&self.lineup.entrants[seats[side]].name, &players[seats[side]]);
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
