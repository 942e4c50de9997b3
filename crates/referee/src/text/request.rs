use std::time::Duration;

use model::Numbering;
use rules::{GameKind, Side};
use serde::Serialize;
use serde_json::Value;

use crate::{Sight, Table};

/// The one object with which every agent is asked. Moves are in the agent's numbering.
#[derive(Serialize)]
pub(crate) struct Request<'a> {
    player: char,
    pub turns_list: Vec<String>,
    #[serde(flatten)]
    pub scene: Scene,
    pub game: GameKind,
    game_id: &'a str,
    ply: usize,
    moves: Vec<String>,
    /// What is left of the move's time.
    pub time_limit_ms: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip)]
    pub mirrored: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Scene {
    Board { raw: Vec<Vec<char>>, board: String },
    Situation { situation: Value },
}

impl<'a> Request<'a> {
    pub fn new(
        table: &dyn Table,
        side: Side,
        numbering: Numbering,
        game_id: &'a str,
        time_limit: Duration,
    ) -> Self {
        let mirrored = numbering == Numbering::AiWars && has_two_numberings(table.kind());
        let (mut turns_list, mut moves) = (table.legal_moves(side), table.moves());
        if mirrored {
            turns_list.iter_mut().chain(&mut moves).for_each(|action| *action = mirror(action));
            // The order is free, and this one makes the first request the one that AI wars shows.
            let shift = turns_list.len().min(1);
            turns_list.rotate_right(shift);
        }
        let scene = match table.sight(Some(side)) {
            Sight::Rows(rows) => Scene::Board {
                raw: rows.iter().map(|row| row.chars().collect()).collect(),
                board: rows.join("\n"),
            },
            Sight::Situation(situation) => Scene::Situation { situation },
        };
        Request {
            player: side.mark(),
            turns_list,
            scene,
            game: table.kind(),
            game_id,
            ply: moves.len(),
            moves,
            time_limit_ms: time_limit.as_millis() as u64,
            error: None,
            mirrored,
        }
    }

    /// The same, as the harness of a `choose_move` function takes it.
    pub fn call(&self) -> sandbox::Call<'_> {
        let (board, situation) = match &self.scene {
            Scene::Board { board, .. } => (&**board, None),
            Scene::Situation { situation } => ("", Some(situation)),
        };
        sandbox::Call {
            player: self.player,
            game: self.game.into(),
            game_id: self.game_id,
            time_limit_ms: self.time_limit_ms,
            board,
            legal_moves: &self.turns_list,
            moves: &self.moves,
            situation,
        }
    }

    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("a request is plain data")
    }
}

/// What an agent that fetches its own turns reads: the request that a webhook is sent.
pub fn request(table: &dyn Table, side: Side, game_id: &str, time_limit: Duration) -> Value {
    serde_json::json!(Request::new(table, side, Numbering::default(), game_id, time_limit))
}

pub(super) fn has_two_numberings(game: GameKind) -> bool {
    game == GameKind::Othello
}

/// Turns an Othello move of either numbering into the other.
pub(super) fn mirror(action: &str) -> String {
    let flip = |letter| match letter {
        '1'..='8' => char::from(b'1' + b'8' - letter as u8),
        _ => letter,
    };
    action.chars().map(flip).collect()
}
