//! The French federation's binary `.wtb` files: a header, and then games of a fixed size.

use super::replay::Replay;
use super::{BadFile, Claim};
use crate::Side;
use crate::othello::{Move, Square};

const HEADER: usize = 16;
const GAME: usize = 68;

/// A WTHOR file opens with its century, which as text would be a control character.
pub fn is_wthor(bytes: &[u8]) -> bool {
    matches!(bytes, [19..=21, ..] | [0, 0, 0, 0, ..])
}

/// Gives the place of the first game.
pub fn check_header(bytes: &[u8]) -> Result<usize, BadFile> {
    let header: &[u8; HEADER] = bytes.first_chunk().ok_or(BadFile::NoHeader)?;
    let (lists_names, size, has_puzzles) = (header[8..10] != [0, 0], header[12], header[13] == 1);
    if has_puzzles || lists_names && announced(bytes) == 0 {
        Err(BadFile::NotGames)
    } else if size != 0 && size != 8 {
        Err(BadFile::BoardSize(size))
    } else {
        Ok(HEADER)
    }
}

fn announced(bytes: &[u8]) -> usize {
    u32::from_le_bytes([bytes[4], bytes[5], bytes[6], bytes[7]]) as usize
}

/// Games beyond the header's count are read too: programs that append may leave it stale.
pub fn next_game(bytes: &[u8], at: &mut usize) -> Option<Replay> {
    let (place, rest, mut replay) = (*at, bytes.get(*at..)?, Replay::new());
    *at += GAME;
    let Some(game) = rest.first_chunk::<GAME>() else {
        replay.refuse(place, "the file is cut short here");
        return (!rest.is_empty() || (place - HEADER) / GAME < announced(bytes)).then_some(replay);
    };
    let [_, _, black_low, black_high, white_low, white_high, score, _, moves @ ..] = *game;
    // The names are in another file, so a player is known only by number.
    for (side, number) in
        [(Side::First, [black_low, black_high]), (Side::Second, [white_low, white_high])]
    {
        replay.players[side] = Some(format!("#{}", u16::from_le_bytes(number)));
    }
    replay.claim(Claim::Black(score.into()));
    for code in moves.into_iter().filter(|&code| code != 0) {
        match Square::at((code / 10).wrapping_sub(1), (code % 10).wrapping_sub(1)) {
            Some(square) => replay.play(place, None, Move::Place(square)),
            None => replay.unreadable(place, &code.to_string()),
        }
    }
    Some(replay)
}
