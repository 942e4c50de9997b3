//! Positions to solve, as in an OBF file: 64 squares by rows, the side to move, and `;` any notes.

use crate::othello::{Othello, Position, Square, Squares};
use crate::{BySide, Side};

const CENTRE: u64 = 0x0000_0018_1800_0000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadPosition {
    #[error("{1:?} on {0} is no square: write X for black, O for white and - for empty")]
    Mark(Square, char),
    #[error("the board has {0} squares, not 64")]
    Size(usize),
    #[error("the side to move is missing: write X or O after the board")]
    NoSide,
    #[error("the side to move is {0:?}: write X or O")]
    Side(String),
    #[error("{0} is empty, but the four centre squares are filled from the start")]
    EmptyCentre(Square),
    #[error("the disc on {0} is cut off from the centre, but every move touches a disc")]
    CutOff(Square),
}

/// Each position of a text, with the line on which it begins. A board takes one line, or a line a
/// row with the side to move after the last.
///
/// ```
/// let text = format!("% The start\n{0}OX------XO{0} X; f5:+0", "-".repeat(27));
/// let read: Vec<_> = rules::othello::records::problems(&text).collect();
/// assert_eq!(read, [(2, Ok(Default::default()))]);
/// ```
pub fn problems(text: &str) -> impl Iterator<Item = (usize, Result<Othello, BadPosition>)> {
    let lines = text.lines().flat_map(|line| line.split('\r')).map(without_notes);
    let mut lines = (1..).zip(lines).filter(|(_, line)| !line.is_empty()).peekable();
    std::iter::from_fn(move || {
        let (number, first) = lines.next()?;
        let (mut written, mut count) = (first.to_owned(), marks(first).count());
        if count == 8 {
            while let Some((_, line)) =
                lines.next_if(|(_, line)| count <= 64 && marks(line).count() < 32)
            {
                written.extend([" ", line]);
                count += marks(line).count();
            }
        }
        Some((number, read(&written)))
    })
}

fn without_notes(line: &str) -> &str {
    let line = line.split([';', '%', '#']).next().unwrap_or_default();
    line.split("//").next().unwrap_or_default().trim()
}

/// Spreadsheets and other programs put these around a board and between its rows.
fn is_gap(mark: char) -> bool {
    mark.is_whitespace() || matches!(mark, '/' | '|' | ',' | '"' | '\u{feff}')
}

fn marks(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&mark| !is_gap(mark))
}

/// `Some(None)` is an empty square.
fn disc(mark: char) -> Option<Option<Side>> {
    match mark.to_ascii_uppercase() {
        'X' | '*' | 'B' => Some(Some(Side::First)),
        'O' | '0' | 'W' => Some(Some(Side::Second)),
        '-' | '.' | '_' => Some(None),
        _ => None,
    }
}

fn read(written: &str) -> Result<Othello, BadPosition> {
    let words: Vec<_> = written.split(is_gap).filter(|word| !word.is_empty()).collect();
    let (board, side) = split(&words);
    let mut discs = BySide::<u64>::default();
    for (square, &mark) in Squares::ALL.zip(&board) {
        if let Some(side) = disc(mark).ok_or(BadPosition::Mark(square, mark))? {
            discs[side] |= square.bit();
        }
    }
    if board.len() != 64 {
        return Err(BadPosition::Size(board.len()));
    }
    let mover = match side.to_lowercase().as_str() {
        "" => return Err(BadPosition::NoSide),
        "x" | "*" | "b" | "black" => Side::First,
        "o" | "0" | "w" | "white" => Side::Second,
        _ => return Err(BadPosition::Side(side.chars().take(20).collect())),
    };
    let position = Position { mover: discs[mover], opponent: discs[!mover] };
    check(position).map(|()| Othello::from_position(position, mover))
}

/// The board's marks, and the word after them. Of a board of another size than 64, the last word
/// is taken for the side, which must not make up for a missing square.
fn split(words: &[&str]) -> (Vec<char>, String) {
    let mut board = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let is_last = index + 1 == words.len();
        let is_short = matches!(word.to_lowercase().as_str(), "x" | "o" | "black" | "white");
        if board.len() == 64 || is_last && is_short && index > 0 {
            return (board, (*word).to_owned());
        }
        board.extend(word.chars());
    }
    let side = if board.len() == 65 { board.pop() } else { None };
    (board, side.map(String::from).unwrap_or_default())
}

/// Refuses what no game can reach for a plain reason. It does not look for a game that does.
fn check(position: Position) -> Result<(), BadPosition> {
    if let Some(square) = Squares(position.empty().0 & CENTRE).next() {
        return Err(BadPosition::EmptyCentre(square));
    }
    let discs = !position.empty().0;
    let joined = (0..64).fold(CENTRE, |joined, _| Squares(joined).widened().0 & discs);
    Squares(discs & !joined).next().map_or(Ok(()), |square| Err(BadPosition::CutOff(square)))
}
