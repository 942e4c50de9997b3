//! Generic Game Format: `(;GM[Othello]PB[Ann]…B[f5//0.01]W[d6];)`.

use super::replay::Replay;
use super::{Claim, Forfeit, tokens};
use crate::othello::{Move, Othello, Position};
use crate::{BySide, Side};

const OPEN: &str = "(;";
const CLOSE: &str = ";)";

pub fn is_ggf(head: &str) -> bool {
    head.split(OPEN).skip(1).any(|record| property(record).is_some())
}

pub fn next_game(text: &str, at: &mut usize) -> Option<Replay> {
    let next_record = |from: usize| text[from..].find(OPEN).map_or(text.len(), |open| from + open);
    let (mut replay, start) = (Replay::new(), next_record(*at));

    // Archives put a count between records, but a property there has lost its record's opening.
    if let Some(stray) = text[*at..start].find('[') {
        replay.refuse(*at + stray, "the record does not open with (;");
        *at = start;
        return Some(replay);
    }
    *at = start;
    text[start..].strip_prefix(OPEN)?;

    let end = next_record(start + OPEN.len());
    let mut rest = text[start + OPEN.len()..end].trim_start();
    let (mut result, mut has_komi) = (None, false);
    while let Some((name, value, after)) = property(rest) {
        let place = end - rest.len();
        match name {
            "B" => play(&mut replay, place, Side::First, value),
            "W" => play(&mut replay, place, Side::Second, value),
            "PB" => replay.name(Side::First, value),
            "PW" => replay.name(Side::Second, value),
            "RE" => result = Some((place, value)),
            "KM" => has_komi = value.parse() != Ok(0.0),
            "BO" => match board(value) {
                Some(board) => replay.set_up(place, board),
                None => replay.refuse(place, "BO is not 8, then 64 squares and the side to move"),
            },
            "GM" if !["othello", "reversi"].contains(&&*value.to_ascii_lowercase()) => {
                replay.refuse(place, "GM names a game other than Othello");
            }
            "TY" if value.contains(['a', 'A']) => {
                replay.refuse(place, "anti-Othello, where the fewer discs win, is not supported");
            }
            _ => {}
        }
        rest = after.trim_start();
    }
    if let Some((place, result)) = result {
        note_result(&mut replay, place, result, has_komi);
    }
    *at = match rest.strip_prefix(CLOSE) {
        Some(after) => end - after.len(),
        None => {
            let place = text[..end - rest.len()].trim_end().len();
            replay.refuse(place, "the record breaks off before its closing ;)");
            end
        }
    };
    Some(replay)
}

/// The name and value of the property that begins the text, and what follows it.
fn property(text: &str) -> Option<(&str, &str, &str)> {
    let text = text.trim_start();
    let name = text.bytes().take_while(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9')).count();
    let (value, after) = text[name..].strip_prefix('[').filter(|_| name > 0)?.split_once(']')?;
    Some((&text[..name], value.trim(), after))
}

/// An evaluation and a time may follow the move, each after a slash.
fn play(replay: &mut Replay, place: usize, side: Side, value: &str) {
    let written = value.split('/').next().unwrap_or_default().trim_end();
    match written.parse() {
        Ok(action) => replay.play(place, Some(side), action),
        Err(_) if tokens::pass(written) == Some(written.len()) => {
            replay.play(place, Some(side), Move::Pass);
        }
        Err(_) => replay.unreadable(place, written),
    }
}

fn board(value: &str) -> Option<Othello> {
    let disc = |cell| match cell {
        b'*' | b'X' | b'x' => Some(Some(Side::First)),
        b'O' | b'o' => Some(Some(Side::Second)),
        b'-' => Some(None),
        _ => None,
    };
    let mut cells = value.strip_prefix('8')?.bytes().filter(|cell| !cell.is_ascii_whitespace());
    let mut discs = BySide::<u64>::default();
    for square in 0..64 {
        if let Some(side) = disc(cells.next()?)? {
            discs[side] |= 1 << square;
        }
    }
    let mover = disc(cells.next()?)?.filter(|_| cells.next().is_none())?;
    Some(Othello::from_position(Position { mover: discs[mover], opponent: discs[!mover] }, mover))
}

/// Black's margin, with `:r` after a resignation and `:t` after a loss on time.
fn note_result(replay: &mut Replay, place: usize, value: &str, has_komi: bool) {
    let (margin, cause) = value.split_once(':').unwrap_or((value, ""));
    if matches!(margin, "" | "?") {
        return;
    }
    let Some(margin) = margin.parse::<f32>().ok().filter(|margin| margin.is_finite()) else {
        return replay.refuse(place, "RE is not black's margin, such as +2.000, or ?");
    };
    let winner = if margin > 0.0 { Side::First } else { Side::Second };
    match cause {
        "r" if margin != 0.0 => replay.forfeit = Some((winner, Forfeit::Resignation)),
        "t" if margin != 0.0 => replay.forfeit = Some((winner, Forfeit::Timeout)),
        // A margin that was agreed, or shifted by a handicap, is no count of discs.
        "" if !has_komi => replay.claim(Claim::Margin(margin.round() as i32)),
        _ => {}
    }
}
