//! Splits the moves of a transcript or a PGN game into their parts.

use super::Claim;
use crate::othello::{Move, Square};
use crate::{BySide, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Move(Move),
    /// A move's number. It is not checked, as some count moves and some pairs of them.
    Number(u32),
    Result(Claim),
    Unreadable(&'a str),
    Unclosed,
}

/// In PGN `;` starts a comment and `(` a variation. In a transcript they are punctuation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Transcript,
    Pgn,
}

/// Longer spellings come before their beginnings.
const PASSES: [&str; 4] = ["passes", "pass", "pa", "ps"];
/// Words that people write beside moves, and that change nothing.
const LABELS: [&str; 5] = ["black", "white", "game", "moves", "move"];

/// Yields each token with its place in the whole text.
#[derive(Clone)]
pub struct Tokens<'a> {
    text: &'a str,
    at: usize,
    dialect: Dialect,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, part: std::ops::Range<usize>, dialect: Dialect) -> Tokens<'a> {
        Tokens { text: &text[..part.end], at: part.start, dialect }
    }

    /// Whatever starts here, and its length. It is no token if it means nothing.
    fn rare(&self) -> (Option<Token<'a>>, usize) {
        let rest = &self.text[self.at..];
        let skip_to = |end: Option<usize>| match end {
            Some(end) => (None, end + 1),
            None => (Some(Token::Unclosed), rest.len()),
        };
        let pgn = self.dialect == Dialect::Pgn;
        match rest.chars().next().expect("the text goes on") {
            '{' => skip_to(rest.find('}')),
            '(' if pgn => skip_to(variation_end(rest)),
            ';' | '%' | '#' if pgn => (None, rest.find(['\n', '\r']).unwrap_or(rest.len())),
            // A Markdown fence may name a language.
            '`' if rest.starts_with("```") => {
                let language = rest[3..].bytes().take_while(u8::is_ascii_alphabetic).count();
                let is_move = square(&rest.as_bytes()[3..]).is_some();
                (None, if is_move { 3 } else { 3 + language })
            }
            '-' => {
                let dashes = rest.bytes().take_while(|&byte| byte == b'-').count();
                ((dashes == 2).then_some(Token::Move(Move::Pass)), dashes)
            }
            first if !is_word(first) => (None, first.len_utf8()),
            _ => {
                if let Some((claim, length)) = result(rest) {
                    return (Some(Token::Result(claim)), length);
                }
                if let Some((number, length)) = number(rest) {
                    return (Some(Token::Number(number)), length);
                }
                if let Some(length) = pass(rest) {
                    return (Some(Token::Move(Move::Pass)), length);
                }
                let word = &rest[..rest.find(|letter| !is_word(letter)).unwrap_or(rest.len())];
                if LABELS.iter().any(|label| label.eq_ignore_ascii_case(word)) {
                    return (None, word.len());
                }
                // In a run of moves such as `z9c3d3`, the first two characters are the bad one.
                let shown = match word.as_bytes() {
                    [_, b'0'..=b'9', b'A'..=b'z', ..] => &word[..2],
                    _ => word,
                };
                (Some(Token::Unreadable(shown)), word.len())
            }
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = (usize, Token<'a>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (place, rest) = (self.at, &self.text.as_bytes()[self.at..]);
            let (token, length) = match *rest {
                [] => return None,
                [b' ' | b'\n' | b'\r' | b'.' | b',', ..] => (None, 1),
                [ones @ b'0'..=b'9', b'.', ..] => (Some(Token::Number((ones - b'0').into())), 2),
                [tens @ b'0'..=b'9', ones @ b'0'..=b'9', b'.', ..] => {
                    (Some(Token::Number(((tens - b'0') * 10 + ones - b'0').into())), 3)
                }
                _ => match square(rest) {
                    Some(square) => (Some(Token::Move(Move::Place(square))), 2),
                    None => self.rare(),
                },
            };
            self.at += length;
            if let Some(token) = token {
                return Some((place, token));
            }
        }
    }
}

/// A byte that could not be decoded may have been part of a move, so it is no punctuation.
fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == char::REPLACEMENT_CHARACTER
}

/// More digits make it no square (`a10`), unless they number the next move (`1.f52.d6`).
#[inline]
fn square(text: &[u8]) -> Option<Square> {
    let [column, row, ref after @ ..] = *text else {
        return None;
    };
    let column = column.to_ascii_lowercase().wrapping_sub(b'a');
    Square::at(row.wrapping_sub(b'1'), column).filter(|_| match after {
        [b'0'..=b'9', b'.', ..] | [b'0'..=b'9', b'0'..=b'9', b'.', ..] => true,
        [next, ..] => !next.is_ascii_digit(),
        [] => true,
    })
}

/// The length of a pass that begins the text, unless it only begins a word such as `Paris`.
pub fn pass(text: &str) -> Option<usize> {
    let spelt = |text: &str| {
        let begins =
            |pass: &&str| text.get(..pass.len()).is_some_and(|it| it.eq_ignore_ascii_case(pass));
        PASSES.into_iter().find(begins).map(str::len)
    };
    spelt(text).filter(|&length| {
        let after = &text[length..];
        !after.starts_with(is_word) || square(after.as_bytes()).is_some() || spelt(after).is_some()
    })
}

fn number(text: &str) -> Option<(u32, usize)> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0).then(|| (text[..digits].parse().unwrap_or(u32::MAX), digits))
}

/// A result that begins the text, black's side first, and its length.
pub fn result(text: &str) -> Option<(Claim, usize)> {
    if let Some(draw) = ["1/2-1/2", "½-½"].into_iter().find(|draw| text.starts_with(draw)) {
        return Some((Claim::Winner(None), draw.len()));
    }
    let (black, length) = number(text)?;
    let after = text[length..].trim_start_matches(' ').strip_prefix(['-', '–', ':'])?;
    let after = after.trim_start_matches(' ');
    let (white, length) = number(after)?;
    let claim = match (black, white) {
        (1, 0) => Claim::Winner(Some(Side::First)),
        (0, 1) => Claim::Winner(Some(Side::Second)),
        _ => Claim::Scores(BySide::new(black, white)),
    };
    Some((claim, text.len() - after.len() + length))
}

/// Where the variation that begins the text closes. It may hold others, and comments.
fn variation_end(text: &str) -> Option<usize> {
    let (mut depth, mut in_comment) = (0_usize, false);
    text.bytes().position(|byte| {
        match byte {
            b'{' | b'}' => in_comment = byte == b'{',
            b'(' if !in_comment => depth += 1,
            b')' if !in_comment => depth -= 1,
            _ => {}
        }
        depth == 0
    })
}
