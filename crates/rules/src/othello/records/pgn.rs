//! Portable Game Notation: tags such as `[Black "Ann"]`, and then the moves.

use super::replay::Replay;
use super::tokens::{self, Dialect, Tokens};
use crate::Side;

/// PGN allows 255 characters in a value. The bound keeps unclosed tags from costing a pass each.
const LONGEST_TAG: usize = 1024;

pub fn is_pgn(head: &str) -> bool {
    head.match_indices('[')
        .any(|(start, _)| Tag::at(head, start).is_some_and(|tag| tag.value.is_some()))
}

/// Then it is PGN, whatever the names in its tags look like.
pub fn opens_with_tag(head: &str) -> bool {
    head.starts_with('[') && Tag::at(head, 0).is_some_and(|tag| tag.value.is_some())
}

pub fn next_game(text: &str, at: &mut usize) -> Option<Replay> {
    let (mut replay, mut first_tag, mut has_moves) = (Replay::new(), None, false);
    while *at < text.len() {
        let tag = next_tag(text, *at);
        let end = tag.as_ref().map_or(text.len(), |tag| tag.start);
        for (place, token) in Tokens::new(text, *at..end, Dialect::Pgn) {
            has_moves = true;
            replay.take(place, token);
        }
        *at = end;
        // A game with no moves ends where its first tag comes round again.
        let Some(tag) = tag.filter(|tag| !has_moves && first_tag != Some(tag.name)) else {
            break;
        };
        first_tag.get_or_insert(tag.name);
        tag.note(&mut replay);
        *at = tag.end;
    }
    (has_moves || first_tag.is_some()).then_some(replay)
}

struct Tag<'a> {
    start: usize,
    end: usize,
    name: &'a str,
    /// `None` in a damaged tag, which still is one: as moves, it would split its game in two.
    value: Option<&'a str>,
}

fn next_tag(text: &str, from: usize) -> Option<Tag<'_>> {
    text[from..].match_indices('[').find_map(|(start, _)| Tag::at(text, from + start))
}

impl<'a> Tag<'a> {
    fn at(text: &'a str, start: usize) -> Option<Tag<'a>> {
        let bound = text.floor_char_boundary(start + LONGEST_TAG);
        let inside = &text[start + 1..bound];
        let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let (name, rest) = inside.split_at(inside.bytes().take_while(is_name).count());
        // `[f5 d6]` is a list of moves.
        if !matches!(name.as_bytes(), [b'A'..=b'z', b'A'..=b'z', _, ..]) {
            return None;
        }
        let line = rest.bytes().take_while(|byte| !matches!(byte, b'\n' | b'\r'));

        // A value may hold quotes and brackets, so it ends only at a quote before a bracket.
        let mut ends = line.clone().enumerate().filter_map(|(at, byte)| {
            let quoted = (byte == b']').then(|| rest[..at].trim())?;
            Some((quoted.strip_prefix(['"', '“'])?.strip_suffix(['"', '”'])?, at + 1))
        });
        // An escaped quote ends it only if no other does: not all writers escape a backslash.
        let is_unescaped =
            |value: &str| (value.len() - value.trim_end_matches('\\').len()).is_multiple_of(2);
        let closed = ends.clone().find(|(value, _)| is_unescaped(value)).or_else(|| ends.next());
        let (value, length) = match closed {
            Some((value, length)) => (Some(value), length),
            None if start == 0 || text[..start].ends_with(['\n', '\r']) => (None, line.count()),
            None => return None,
        };
        Some(Tag { start, end: bound - rest.len() + length, name, value })
    }

    fn note(&self, replay: &mut Replay) {
        let is = |name: &str| self.name.eq_ignore_ascii_case(name);
        let Some(value) = self.value.map(str::trim) else {
            return replay.refuse(self.start, "a tag is not like [Name \"value\"]");
        };
        if is("Black") || is("White") {
            let side = if is("Black") { Side::First } else { Side::Second };
            replay.name(side, &value.replace("\\\"", "\"").replace("\\\\", "\\"));
        } else if is("Result") && !matches!(value, "" | "*" | "?") {
            match tokens::result(value) {
                Some((claim, _)) => replay.claim(claim),
                None => replay.refuse(self.start, "the Result tag is not like 33-31, 1-0 or *"),
            }
        } else if is("FEN") {
            replay.refuse(self.start, "a position set up by a FEN tag is not supported");
        }
    }
}
