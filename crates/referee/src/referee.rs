use engine::{House, Searched};
use model::Verdict;
use rand::Rng;
use rules::{BySide, Game, Illegal, Seed, Side};

/// One line of a game's log. Its place in the log is its `seq`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry<A> {
    pub side: Side,
    pub action: A,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// `None` is a draw.
    pub winner: Option<Side>,
    pub verdict: Verdict,
    pub message: Option<String>,
}

/// The state machine that every game goes through: it takes actions, plays the forced ones itself
/// and keeps the log.
#[derive(Clone)]
pub struct Referee<G: Game> {
    pub(crate) game: G,
    pub(crate) options: G::Options,
    pub(crate) log: Vec<Entry<G::Action>>,
    pub(crate) throws: Vec<&'static str>,
    forfeit: Option<Outcome>,
}

impl<G: Game> Referee<G> {
    pub fn new(options: &G::Options, seed: &Seed) -> Self {
        let mut referee = Referee {
            game: G::start(options, seed),
            options: options.clone(),
            log: Vec::with_capacity(64),
            throws: Vec::new(),
            forfeit: None,
        };
        for &action in G::opening(options) {
            let side = referee.to_move().expect("an opening does not end the game");
            referee.game.apply(side, action).expect("an opening is legal");
            referee.log.push(Entry { side, action });
        }
        referee.play_forced();
        referee
    }

    /// The side that play waits for; `None` once the game is over.
    #[inline]
    pub fn to_move(&self) -> Option<Side> {
        self.game.to_move().filter(|_| self.forfeit.is_none())
    }

    /// The side to ask next. The waiting side's hidden choice comes first, as it would soon lapse.
    #[inline]
    pub fn to_ask(&self) -> Option<Side> {
        self.to_move().map(|side| if self.game.actions(!side).len() > 0 { !side } else { side })
    }

    /// Plays an action, and then any that are forced. A refused one changes nothing.
    #[inline]
    pub fn play(&mut self, side: Side, action: G::Action) -> Result<(), Illegal> {
        if self.forfeit.is_some() {
            return Err(Illegal::GameOver);
        }
        self.game.apply(side, action)?;
        self.log.push(Entry { side, action });
        self.throws.extend(self.game.last_throw().filter(|_| !G::is_hidden(action)));
        self.play_forced();
        Ok(())
    }

    #[inline]
    fn play_forced(&mut self) {
        while let Some((action, side)) = self.game.forced().zip(self.game.to_move()) {
            self.game.apply(side, action).expect("a forced action is legal");
            self.log.push(Entry { side, action });
        }
    }

    /// Ends the game against `loser`, unless it is over already.
    pub fn forfeit(&mut self, loser: Side, verdict: Verdict, message: Option<String>) {
        if self.to_move().is_some() {
            self.forfeit = Some(Outcome { winner: Some(!loser), verdict, message });
        }
    }

    pub fn outcome(&self) -> Option<Outcome> {
        let played_out =
            || Outcome { winner: self.game.winner(), verdict: Verdict::Ok, message: None };
        self.forfeit.clone().or_else(|| self.game.to_move().is_none().then(played_out))
    }

    /// The public history: the log without its hidden actions.
    pub fn moves(&self) -> impl Iterator<Item = G::Action> {
        self.log.iter().map(|entry| entry.action).filter(|&action| !G::is_hidden(action))
    }

    pub fn scores(&self) -> BySide<u32> {
        self.game.scores()
    }
}

impl<G: Searched> Referee<G> {
    /// Plays to the end between two house players, on this thread.
    pub fn play_out(&mut self, houses: BySide<House>, rng: &mut impl Rng) {
        while let Some(side) = self.to_ask() {
            let action = match houses[side] {
                House::Random => engine::by_chance(self.game.actions(side), rng),
                house => {
                    house.choose::<G>(&self.game.view(Some(side)), self.game.actions(side), rng)
                }
            };
            self.play(side, action).expect("the house picks among the legal actions");
        }
    }
}
