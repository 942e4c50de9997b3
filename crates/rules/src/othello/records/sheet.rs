//! Writes a game as a transcript, PGN or GGF.

use super::claim::with_empties;
use super::{Ending, Forfeit};
use crate::othello::Move;
use crate::{BySide, Side};

const START: &str = "8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *";

/// A game from the usual start, to be written down. Each form ends so that another game can follow.
pub struct Sheet<'a> {
    /// What the game is known by.
    pub event: &'a str,
    /// As `2026.12.31`.
    pub date: &'a str,
    pub players: BySide<&'a str>,
    /// With the passes.
    pub moves: &'a [Move],
    /// The discs on the board at the end.
    pub discs: BySide<u32>,
    pub ending: Ending,
}

impl Sheet<'_> {
    /// The squares played, as other programs take them.
    pub fn transcript(&self) -> String {
        self.squares().concat() + "\n\n"
    }

    pub fn pgn(&self) -> String {
        let BySide([black, white]) = with_empties(self.discs);
        let result = match self.ending {
            Ending::PlayedOut { .. } => format!("{black}-{white}"),
            Ending::Forfeit { winner: Side::First, .. } => "1-0".into(),
            Ending::Forfeit { winner: Side::Second, .. } => "0-1".into(),
            Ending::Unfinished => "*".into(),
        };
        let tags = [
            ("Event", self.event),
            ("Date", self.date),
            ("Black", self.players[Side::First]),
            ("White", self.players[Side::Second]),
            ("Result", &result),
        ];
        let tag = |(name, value): (&str, &str)| {
            let value = value.replace(char::is_control, " ").replace('\\', "\\\\");
            format!("[{name} \"{}\"]\n", value.replace('"', "\\\""))
        };
        let squares = self.squares();
        let lines =
            (1..).zip(squares.chunks(2)).map(|(n, pair)| format!("{n}. {}\n", pair.join(" ")));
        format!("{}\n{}{result}\n\n", tags.map(tag).concat(), lines.collect::<String>())
    }

    pub fn ggf(&self) -> String {
        let BySide([black, white]) = with_empties(self.discs);
        let result = match self.ending {
            Ending::PlayedOut { .. } => format!("{:+}", black as i32 - white as i32),
            Ending::Forfeit { winner, by } => {
                let sign = if winner == Side::First { '+' } else { '-' };
                format!("{sign}64:{}", if by == Forfeit::Timeout { 't' } else { 'r' })
            }
            Ending::Unfinished => "?".into(),
        };
        // Readers know no escape for what ends a value or a record.
        let [event, black, white] =
            [self.event, self.players[Side::First], self.players[Side::Second]]
                .map(|text| text.replace(|c: char| c.is_control() || "[];\\".contains(c), " "));
        let played =
            self.moves.iter().zip(['B', 'W'].into_iter().cycle()).map(|played| match played {
                (Move::Place(square), side) => format!("{side}[{square}]"),
                (Move::Pass, side) => format!("{side}[PA]"),
            });
        format!(
            "(;GM[Othello]PC[{event}]DT[{}]PB[{black}]PW[{white}]TY[8]RE[{result}]BO[{START}]{};)\n",
            self.date,
            played.collect::<String>()
        )
    }

    fn squares(&self) -> Vec<String> {
        self.moves.iter().filter(|&&action| action != Move::Pass).map(Move::to_string).collect()
    }
}
