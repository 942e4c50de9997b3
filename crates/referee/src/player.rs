use std::sync::Arc;
use std::time::{Duration, Instant};

use engine::House;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rules::Side;
use tokio::sync::Semaphore;

use crate::text::converse;
use crate::{Answer, Fault, Guest, Hub, Program, Prompt, Table, Webhook};

/// Anyone who can be asked for a move. Cheap to clone.
#[derive(Clone, Debug)]
pub enum Player {
    House(House),
    Webhook(Arc<Webhook>),
    Prompt(Arc<Prompt>),
    Hub(Arc<Hub>),
    /// Unlike the others it is made for one game, and ends when its last clone is dropped.
    Program(Arc<Program>),
    /// For one game, like a program.
    Guest(Arc<Guest>),
}

/// The terms on which the players of one game are asked.
#[derive(Clone, Copy, Debug)]
pub struct Asking<'a> {
    pub game_id: &'a str,
    /// For one move, all tries together. House players do bounded work and are not held to it,
    /// and a program has limits of its own.
    pub time_limit: Duration,
    /// An engine level or a sandboxed program holds one permit while it computes.
    pub cores: &'a Arc<Semaphore>,
    /// Decides the house's choices and the draw among several answers: the same number gives the
    /// same game. It must tell nothing about the seed of the dice.
    pub luck: u64,
}

impl Asking<'_> {
    pub(crate) fn rng(&self, table: &dyn Table) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(self.luck ^ ((table.seq() as u64) << 32))
    }
}

impl Player {
    /// Asks for one move of `side`, which must have an action, as [`Table::to_ask`]'s side has.
    /// Dropping the future abandons the question, and the count of its calls with it.
    ///
    /// ```
    /// # #[tokio::main(flavor = "current_thread")]
    /// # async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// use std::{sync::Arc, time::Duration};
    /// use referee::{Asking, Player};
    ///
    /// let mut table = referee::table(Default::default(), "{}", &Default::default())?;
    /// let cores = &Arc::new(tokio::sync::Semaphore::new(1));
    /// let asking = Asking { game_id: "1", time_limit: Duration::from_secs(60), cores, luck: 7 };
    /// while let Some(side) = table.to_ask() {
    ///     let answer = Player::House(engine::House::Random).ask(&*table, side, &asking).await;
    ///     answer.apply(&mut *table, side)?;
    /// }
    /// assert!(table.outcome().is_some());
    /// # Ok(()) }
    /// ```
    pub async fn ask(&self, table: &dyn Table, side: Side, asking: &Asking<'_>) -> Answer {
        match self {
            Player::House(house) => ask_house(*house, table, side, asking).await,
            // Boxed, so that a house player's game does not carry their large futures around.
            Player::Webhook(webhook) => Box::pin(converse(&**webhook, table, side, asking)).await,
            Player::Prompt(prompt) => Box::pin(prompt.ask(table, side, asking)).await,
            Player::Hub(hub) => Box::pin(converse(&**hub, table, side, asking)).await,
            Player::Program(program) => Box::pin(program.ask(table, side, asking)).await,
            Player::Guest(guest) => Box::pin(guest.ask(table, side, asking)).await,
        }
    }
}

async fn ask_house(house: House, table: &dyn Table, side: Side, asking: &Asking<'_>) -> Answer {
    let (thought, mut rng) = (table.thought(house, side), asking.rng(table));
    let think = move || {
        let start = Instant::now();
        let action = thought(&mut rng);
        Answer::new(Ok(action), start.elapsed())
    };
    if house == House::Random {
        return think();
    }
    // The permit goes with the work, which runs on even if this future is dropped.
    let core = asking.cores.clone().acquire_owned().await;
    let thinking = tokio::task::spawn_blocking(move || core.map(|_core| think()));
    let failure = match thinking.await {
        Ok(Ok(answer)) => return answer,
        Ok(Err(closed)) => closed.to_string(),
        Err(panicked) => panicked.to_string(),
    };
    Answer::new(Err(Fault::arena("The built-in engine stopped.", failure)), Duration::ZERO)
}
