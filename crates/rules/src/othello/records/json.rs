//! Outflank's own game records, one after another, as `match --json` and the API give them.

use serde::Deserialize;

use super::replay::Replay;
use super::{Claim, Forfeit};
use crate::Side;

#[derive(Deserialize)]
struct Written {
    game: String,
    first: String,
    second: String,
    moves: Vec<String>,
    winner: Option<Side>,
    verdict: Option<String>,
    /// On the arena `first` and `second` are ids, and the names are here.
    seats: Option<[Seat; 2]>,
    start: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
struct Seat {
    name: String,
}

pub fn is_json(head: &str) -> bool {
    head.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
}

pub fn next_game(text: &str, at: &mut usize) -> Option<Replay> {
    let (mut replay, place) = (Replay::new(), text.len() - text[*at..].trim_start().len());
    let mut records = serde_json::Deserializer::from_str(&text[place..]).into_iter::<Written>();
    let written = match records.next()? {
        Ok(written) => written,
        Err(error) => {
            *at = place + damaged_length(&text[place..], error.line());
            replay.refuse(place, "it is no game record with game, first, second and moves");
            return Some(replay);
        }
    };
    *at = place + records.byte_offset();

    if written.game != "othello" {
        replay.refuse(place, "it is a game other than Othello");
    }
    if written.start.is_some() {
        replay.refuse(place, "a position set up by start is not supported");
    }
    let names = written.seats.map(|seats| seats.map(|seat| seat.name));
    for (side, name) in Side::BOTH.into_iter().zip(names.unwrap_or([written.first, written.second]))
    {
        replay.name(side, &name);
    }
    for action in &written.moves {
        match action.parse() {
            Ok(action) => replay.play(place, None, action),
            Err(_) => replay.unreadable(place, action),
        }
    }
    match (written.verdict.as_deref(), written.winner) {
        (None, _) => {}
        (Some("resigned"), Some(winner)) => replay.forfeit = Some((winner, Forfeit::Resignation)),
        (Some("time_limit"), Some(winner)) => replay.forfeit = Some((winner, Forfeit::Timeout)),
        (Some(_), winner) => replay.claim(Claim::Winner(winner)),
    }
    Some(replay)
}

/// Where the next record starts, after one whose reading failed on `line`. A record that breaks off
/// can take the next for a value, and then fails only at the one after. Going back further than
/// that would read nested ones over and over.
fn damaged_length(text: &str, line: usize) -> usize {
    let read: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let passed = text[..read].rmatch_indices("\n{").take(2).last().map(|(start, _)| start);
    passed.or_else(|| text.find("\n{")).unwrap_or(text.len())
}
