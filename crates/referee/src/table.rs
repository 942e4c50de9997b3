//! A referee seen without its game's types, for callers that serve every game alike.

use engine::{House, Searched};
use model::{GameRecord, Status, Verdict};
use rand::Rng;
use rules::{BySide, Game, GameKind, Illegal, Seed, Side, Unreadable, with_game};
use serde_json::Value;

use crate::{Entry, Outcome, Referee};

/// Why a written move was not played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
    #[error("{action} is not legal: {why}")]
    Illegal { action: String, why: Illegal },
}

/// What a side may see of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sight {
    /// A board's rows from the top.
    Rows(Vec<String>),
    /// The view of a game that has no board.
    Situation(Value),
}

/// A house player's turn, ready to be computed on any thread. It gives the written move.
pub type Thought = Box<dyn FnOnce(&mut dyn Rng) -> String + Send>;

/// The methods of [`Referee`], with moves as text.
pub trait Table: Send + Sync {
    fn kind(&self) -> GameKind;
    /// A JSON object, as [`table`] takes it.
    fn options(&self) -> Value;
    fn to_move(&self) -> Option<Side>;
    fn to_ask(&self) -> Option<Side>;
    /// Letter case and surrounding white space do not matter.
    fn play(&mut self, side: Side, text: &str) -> Result<(), Refusal>;
    /// The usual spelling of a text that has the form of a move, legal or not.
    fn notation(&self, text: &str) -> Option<String>;
    /// Why the rules would not let `side` play a written move, if they would not.
    fn objection(&self, side: Side, text: &str) -> Option<Illegal>;
    fn forfeit(&mut self, loser: Side, verdict: Verdict, message: Option<String>);
    fn outcome(&self) -> Option<Outcome>;
    fn scores(&self) -> BySide<u32>;
    fn moves(&self) -> Vec<String>;
    /// In a game with dice, the face that each public move threw, or an empty text.
    fn throws(&self) -> &[&'static str];
    /// The number of public moves so far.
    fn ply(&self) -> usize;
    /// The length of the log, hidden actions included.
    fn seq(&self) -> usize;
    fn log_from(&self, seq: usize) -> Vec<Entry<String>>;
    /// For each public move, its place in the log.
    fn public_seqs(&self) -> Vec<usize>;
    /// None once the game is over, however it ended.
    fn legal_moves(&self, side: Side) -> Vec<String>;
    fn sight(&self, viewer: Option<Side>) -> Sight;
    /// `side` must have an action, as the side of [`Table::to_ask`] has.
    fn thought(&self, house: House, side: Side) -> Thought;

    fn record(&self, players: BySide<String>) -> GameRecord {
        let BySide([first, second]) = players;
        let outcome = self.outcome();
        GameRecord {
            game: self.kind(),
            options: self.options(),
            first,
            second,
            status: if outcome.is_some() { Status::Finished } else { Status::Playing },
            moves: self.moves(),
            scores: self.scores(),
            winner: outcome.as_ref().and_then(|outcome| outcome.winner),
            verdict: outcome.as_ref().map(|outcome| outcome.verdict),
            message: outcome.and_then(|outcome| outcome.message),
            to_move: self.to_move(),
            legal_moves: self.to_move().map(|side| self.legal_moves(side)).unwrap_or_default(),
        }
    }
}

/// The options of a new pair, as JSON for [`table`]. They are public, so the seed must not be one
/// from which a game's dice come.
pub fn draw_options(kind: GameKind, seed: &Seed) -> String {
    with_game!(kind, G => serde_json::to_string(&G::draw_options(seed)))
        .expect("options are plain data")
}

/// Starts a game of any kind. `options` is a JSON object; `{}` gives the game's defaults.
pub fn table(kind: GameKind, options: &str, seed: &Seed) -> serde_json::Result<Box<dyn Table>> {
    Ok(with_game!(kind, G => Box::new(Referee::<G>::new(&serde_json::from_str(options)?, seed))))
}

impl<G: Searched> Table for Referee<G> {
    fn kind(&self) -> GameKind {
        G::KIND
    }

    fn options(&self) -> Value {
        serde_json::json!(self.options)
    }

    fn to_move(&self) -> Option<Side> {
        self.to_move()
    }

    fn to_ask(&self) -> Option<Side> {
        self.to_ask()
    }

    fn play(&mut self, side: Side, text: &str) -> Result<(), Refusal> {
        let action: G::Action = text.trim().parse()?;
        self.play(side, action).map_err(|why| Refusal::Illegal { action: action.to_string(), why })
    }

    fn notation(&self, text: &str) -> Option<String> {
        Some(text.parse::<G::Action>().ok()?.to_string())
    }

    fn objection(&self, side: Side, text: &str) -> Option<Illegal> {
        match text.parse() {
            Ok(action) => self.game.clone().apply(side, action).err(),
            Err(unreadable) => Some(Illegal::from(unreadable)),
        }
    }

    fn forfeit(&mut self, loser: Side, verdict: Verdict, message: Option<String>) {
        self.forfeit(loser, verdict, message);
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome()
    }

    fn scores(&self) -> BySide<u32> {
        self.scores()
    }

    fn moves(&self) -> Vec<String> {
        self.moves().map(|action| action.to_string()).collect()
    }

    fn throws(&self) -> &[&'static str] {
        &self.throws
    }

    fn ply(&self) -> usize {
        self.moves().count()
    }

    fn seq(&self) -> usize {
        self.log.len()
    }

    fn log_from(&self, seq: usize) -> Vec<Entry<String>> {
        let written =
            |entry: &Entry<G::Action>| Entry { side: entry.side, action: entry.action.to_string() };
        self.log.iter().skip(seq).map(written).collect()
    }

    fn public_seqs(&self) -> Vec<usize> {
        (0..self.log.len()).filter(|&seq| !G::is_hidden(self.log[seq].action)).collect()
    }

    fn legal_moves(&self, side: Side) -> Vec<String> {
        let actions = self.to_move().map(|_| self.game.actions(side));
        actions.into_iter().flatten().map(|action| action.to_string()).collect()
    }

    fn sight(&self, viewer: Option<Side>) -> Sight {
        let view = self.game.view(viewer);
        match G::rows(&view) {
            Some(rows) => Sight::Rows(rows),
            None => Sight::Situation(serde_json::json!(view)),
        }
    }

    fn thought(&self, house: House, side: Side) -> Thought {
        let (view, actions) = (self.game.view(Some(side)), self.game.actions(side));
        Box::new(move |mut rng| house.choose::<G>(&view, actions, &mut rng).to_string())
    }
}
