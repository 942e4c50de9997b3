//! Reads records of games and checks every move: transcripts, PGN, GGF, JSON and WTHOR. Also
//! writes games, and reads positions to solve.
//!
//! ```
//! use rules::othello::records::Records;
//!
//! let games: Vec<_> = Records::from_text("1. F5 D6\n2. C3\n\nf5a1")?.collect();
//! assert_eq!(games[0].as_ref().unwrap().moves.len(), 3);
//! assert_eq!(
//!     games[1].as_ref().unwrap_err().to_string(),
//!     "game 2, line 4: move 2: a1 is not legal for white: it outflanks no disc"
//! );
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod claim;
mod ggf;
mod json;
mod pgn;
mod problems;
mod record;
mod replay;
mod sheet;
mod tokens;
mod transcript;
mod wthor;

pub use claim::{Claim, Forfeit};
pub use problems::{BadPosition, problems};
pub use record::{BadFile, BadRecord, Ending, Fault, Record, colour};
pub use sheet::Sheet;
pub use wthor::is_wthor;

use transcript::Transcript;

/// How far into a text its format must show.
const SNIFFED: usize = 4096;

/// The games of one file, in order. A bad one does not stop the rest from being read.
pub struct Records<'a> {
    bytes: &'a [u8],
    format: Format<'a>,
    /// The bytes read so far.
    at: usize,
    games: usize,
    /// A place in the text and its line, so that many faults cost only one pass to locate.
    landmark: (usize, usize),
}

enum Format<'a> {
    Transcript(Transcript<'a>),
    Pgn(&'a str),
    Ggf(&'a str),
    Json(&'a str),
    Wthor,
}

impl<'a> Records<'a> {
    /// Tells PGN, GGF, JSON and transcripts apart by how the text begins.
    pub fn from_text(text: &'a str) -> Result<Records<'a>, BadFile> {
        let head = &text[..text.floor_char_boundary(SNIFFED)];
        let format = if head.contains('\0') {
            return Err(BadFile::Binary);
        } else if json::is_json(head) {
            Format::Json(text)
        } else if ggf::is_ggf(head) && !pgn::opens_with_tag(head) {
            Format::Ggf(text)
        } else if pgn::is_pgn(head) {
            Format::Pgn(text)
        } else {
            Format::Transcript(Transcript::new(text))
        };
        Ok(Records::new(text.as_bytes(), format, 0))
    }

    /// Reads a `.wtb` file, which [`is_wthor`] recognises.
    pub fn from_wthor(bytes: &'a [u8]) -> Result<Records<'a>, BadFile> {
        Ok(Records::new(bytes, Format::Wthor, wthor::check_header(bytes)?))
    }

    fn new(bytes: &'a [u8], format: Format<'a>, at: usize) -> Records<'a> {
        Records { bytes, format, at, games: 0, landmark: (0, 1) }
    }

    /// The bytes read so far, and in all.
    pub fn progress(&self) -> (usize, usize) {
        (self.at.min(self.bytes.len()), self.bytes.len())
    }

    fn line_of(&mut self, place: usize) -> Option<usize> {
        if let Format::Wthor = self.format {
            return None;
        }
        let (text, (from, line)) = (self.bytes, self.landmark);
        let ends_line = |&at: &usize| {
            text[at] == b'\n' || text[at] == b'\r' && text.get(at + 1) != Some(&b'\n')
        };
        self.landmark = (place, line + (from..place).filter(ends_line).count());
        Some(self.landmark.1)
    }
}

impl Iterator for Records<'_> {
    type Item = Result<Record, BadRecord>;

    fn next(&mut self) -> Option<Self::Item> {
        let replay = match &mut self.format {
            Format::Transcript(transcript) => transcript.next_game(&mut self.at),
            Format::Pgn(text) => pgn::next_game(text, &mut self.at),
            Format::Ggf(text) => ggf::next_game(text, &mut self.at),
            Format::Json(text) => json::next_game(text, &mut self.at),
            Format::Wthor => wthor::next_game(self.bytes, &mut self.at),
        }?;
        self.games += 1;
        let game = self.games;
        Some(replay.finish(game).map_err(|(place, fault)| BadRecord {
            game,
            line: self.line_of(place),
            fault,
        }))
    }
}
