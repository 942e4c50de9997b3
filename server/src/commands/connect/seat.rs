//! One match, from taking the seat to the result.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use model::{GameKind, Millis, Side};
use referee::{Asking, Fault, Known, Player};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::line::{Line, WAIT_MS, reason};
use crate::commands::players::Lineup;

/// Of a move's time, this is kept for sending it.
const WAY_BACK: Millis = 250;

pub struct Agent {
    pub line: Line,
    pub lineup: Lineup<1>,
    pub game: GameKind,
    pub cores: Arc<Semaphore>,
}

#[derive(Deserialize)]
struct Grant {
    key: String,
}

#[derive(Deserialize)]
struct State {
    game: GameKind,
    game_id: String,
    side: String,
    match_status: String,
    version: u64,
    allowed_actions: Vec<String>,
    #[serde(flatten)]
    known: Known,
    deadline: Option<Millis>,
    server_time: Millis,
    winner: Option<String>,
    verdict: Option<String>,
    scores: Value,
    teams: Value,
}

impl State {
    fn side(&self) -> Side {
        if self.side == "away" { Side::First } else { Side::Second }
    }

    fn result(&self) -> String {
        let (own, other) = (&*self.side, if self.side == "away" { "home" } else { "away" });
        let opponent = self.teams[other].as_str().unwrap_or_default().escape_debug();
        let outcome = match (self.winner.as_deref(), &self.verdict) {
            (None, None) => return "closed without a result".into(),
            (None, _) => "drew",
            (Some(winner), _) if winner == own => "won",
            (Some(_), _) => "lost",
        };
        match self.verdict.as_deref() {
            Some("ok") | None => {
                format!("{outcome} {}-{} against {opponent}", self.scores[own], self.scores[other])
            }
            Some(verdict) => format!("{outcome} by {} against {opponent}", verdict.escape_debug()),
        }
    }
}

impl Agent {
    /// Takes a seat in the room, or the one that it has there already, and plays to the end.
    pub async fn play(&self, room: &str) -> anyhow::Result<()> {
        let seat = json!({"action": "session", "live_id": room});
        let Grant { key } = self.line.call_as_agent(seat).await?;
        let ([player], mut events, mut seen, mut wait_ms) = (self.lineup.seat(), Vec::new(), 0, 0);
        loop {
            let ask =
                json!({"action": "state", "key": key, "wait_ms": wait_ms, "since_version": seen});
            let mut state: State = self.line.call(ask).await?;
            events.append(&mut state.known.events);
            (state.known.events, seen) = (events.clone(), state.version);
            if state.match_status == "ended" {
                let (site, game) = (&self.line.site, state.game_id.escape_debug());
                return Ok(writeln!(io::stdout(), "{} {site}/games/{game}", state.result())?);
            }
            wait_ms = WAIT_MS;
            if !state.allowed_actions.is_empty() {
                self.take_turn(&player, &key, &state).await?;
                // At once, in case a choice out of turn has opened.
                wait_ms = 0;
            }
        }
    }

    async fn take_turn(&self, player: &Player, key: &str, state: &State) -> anyhow::Result<()> {
        anyhow::ensure!(state.game == self.game, "it is a room of {0}: add --game {0}", state.game);
        let table = state.known.table(state.game).context("its moves cannot be followed")?;
        let left = state.deadline.map(|deadline| deadline - state.server_time - WAY_BACK);
        let left = left.map_or(Duration::MAX, |left| Duration::from_millis(left.max(1) as u64));
        let asking = Asking {
            game_id: &state.game_id,
            time_limit: self.lineup.time_limit.min(left),
            cores: &self.cores,
            luck: rand::random(),
        };
        match player.ask(&*table, state.side(), &asking).await.action {
            Ok(action) => {
                let mut act = op(state.game, &action);
                (act["action"], act["key"]) = (json!("act"), json!(key));
                // A move that arrived, though its reply did not, is then not played twice.
                act["expect_version"] = json!(state.version);
                match self.line.call::<IgnoredAny>(act).await {
                    Err(error) if !has_moved_on(&error) => return Err(error),
                    _ => {}
                }
            }
            Err(Fault::Arena(void)) => {
                eprintln!("{} Trying again.", void.message);
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
            Err(Fault::Agent { message, detail, .. }) => {
                // A repeat finds the key void, and either way the seat is given up.
                let _ = self.line.call::<IgnoredAny>(json!({"action": "leave", "key": key})).await;
                let detail = detail.map(|detail| format!(" {detail:?}")).unwrap_or_default();
                anyhow::bail!("the player forfeits. {message}{detail}");
            }
        }
        Ok(())
    }
}

fn has_moved_on(error: &anyhow::Error) -> bool {
    // A pitch style does not change the version, so its repeat is an op that is not allowed.
    matches!(reason(error), "version_conflict" | "illegal_op" | "room_closed")
}

/// A move in the game's own notation, as the fields of an `act`.
fn op(game: GameKind, action: &str) -> Value {
    match action.split_once(':') {
        _ if game != GameKind::Baseball => json!({"op": "move", "move": action}),
        Some((op @ "set_bs", mode)) => json!({"op": op, "bs_enabled": mode == "on"}),
        Some((op @ "set_pitch", style)) => json!({"op": op, "pitch": style}),
        Some((op, item)) => json!({"op": op, "item_id": item}),
        None => json!({"op": action}),
    }
}
