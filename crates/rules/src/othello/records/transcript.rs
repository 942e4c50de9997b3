//! Bare moves, one game a line or one game over many lines.

use super::replay::{Board, Replay};
use super::tokens::{Dialect, Token, Tokens};
use crate::othello::Move;

/// The most discs that a game can add to the board.
const LONGEST_GAME: usize = 60;

pub struct Transcript<'a> {
    text: &'a str,
    /// The previous game took one line, and the next came straight after it.
    one_a_line: bool,
}

impl<'a> Transcript<'a> {
    pub fn new(text: &'a str) -> Transcript<'a> {
        Transcript { text, one_a_line: false }
    }

    pub fn next_game(&mut self, at: &mut usize) -> Option<Replay> {
        let Transcript { text, one_a_line } = *self;
        let mut game =
            Lines { replay: Replay::new(), count: 0, squares: 0, gap: false, one_a_line };
        while *at < text.len() {
            let rest = &text.as_bytes()[*at..];
            let length = rest.iter().position(|&byte| matches!(byte, b'\n' | b'\r'));
            let end = *at + length.unwrap_or(rest.len());
            let is_comment = text[*at..end].trim_start().starts_with(['#', '%', ';']);
            let start = if is_comment { end } else { *at };
            if !game.take(Tokens::new(text, start..end, Dialect::Transcript)) {
                break;
            }
            *at = (end + if text[end..].starts_with("\r\n") { 2 } else { 1 }).min(text.len());
        }
        self.one_a_line = game.count == 1 && !game.gap;
        (game.count > 0).then_some(game.replay)
    }
}

/// The lines of one game so far.
struct Lines {
    replay: Replay,
    /// The lines that have moves, or words in their place.
    count: usize,
    /// The squares written, legal or not.
    squares: usize,
    /// A line without moves has come since the last with some.
    gap: bool,
    one_a_line: bool,
}

impl Lines {
    /// Adds a line to the game, unless it starts the next one.
    fn take(&mut self, line: Tokens) -> bool {
        let has_moves = moves(&line).next().is_some();
        if has_moves && self.count > 0 && self.ends_before(&line) {
            return false;
        }
        self.count += usize::from(has_moves);
        self.gap = !has_moves;
        for (place, token) in line {
            self.squares += usize::from(is_square(&token));
            self.replay.take(place, token);
        }
        true
    }

    /// Nothing marks where a game ends, so the moves decide: a line starts a game if it fits the
    /// opening position better than the position reached. A mistyped line may fit by chance, so
    /// the more the layout says that the game goes on, the better the fit must be.
    fn ends_before(&self, line: &Tokens) -> bool {
        let number = match line.clone().next() {
            Some((_, Token::Number(number))) => Some(number),
            _ => None,
        };
        let board = self.replay.board();
        let going_on = board.map_or(0, |board| fit(board, line));
        let opening = || fit(Board::default(), line);
        let is_better = |least: usize| opening() >= least.max(going_on + 1);
        match (number, board) {
            (Some(2..), _) => is_better(3),
            (_, Some(board)) if board.is_over() => going_on == 0,
            _ if number.is_some() || self.gap => opening() >= going_on,
            (_, Some(_)) if self.count == 1 => {
                opening() >= going_on && (self.one_a_line || going_on < moves(line).count())
            }
            (_, Some(_)) => is_better(2),
            // After a fault the position is unknown. The rest of that game is passed over.
            (_, None) if self.squares + moves(line).filter(is_square).count() > LONGEST_GAME => {
                true
            }
            (_, None) if self.count == 1 => {
                is_better(1) || matches!(moves(line).next(), Some(Token::Unreadable(_)))
            }
            (_, None) => is_better(2),
        }
    }
}

/// A line's moves, and whatever stands in the place of one.
fn moves<'a>(line: &Tokens<'a>) -> impl Iterator<Item = Token<'a>> + use<'a> {
    let tokens = line.clone().map(|(_, token)| token);
    tokens.filter(|token| !matches!(token, Token::Number(_) | Token::Result(_)))
}

fn is_square(token: &Token) -> bool {
    matches!(token, Token::Move(Move::Place(_)))
}

/// How many of a line's first moves are legal from a position.
fn fit(mut board: Board, line: &Tokens) -> usize {
    let is_legal =
        |token: &Token| matches!(*token, Token::Move(it) if board.play(None, it).is_ok());
    moves(line).take_while(is_legal).count()
}
