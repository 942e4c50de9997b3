//! A prompt with placeholders for the request's fields.

use std::str::FromStr;
use std::time::Duration;

use model::Numbering;
use rules::{Game, GameKind, Side, with_game};
use serde_json::Value;

use crate::text::{Request, Scene};
use crate::{Invalid, Table};

/// A prompt whose placeholders are all known.
///
/// ```
/// let template: referee::Template = r#"Pick from {turns_list}, as {"move": ...}."#.parse()?;
/// let table = referee::table(Default::default(), "{}", &Default::default())?;
/// let minute = std::time::Duration::from_secs(60);
/// assert_eq!(
///     template.preview(&*table, rules::Side::First, Default::default(), minute),
///     r#"Pick from ["d3","c4","f5","e6"], as {"move": ...}."#,
/// );
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Template {
    /// Each placeholder with the text before it.
    pieces: Vec<(String, &'static str)>,
    tail: String,
}

impl Template {
    pub const MAX_BYTES: usize = 16 * 1024;
    const MAX_PLACEHOLDERS: usize = 40;

    /// Each placeholder's name and meaning.
    pub const PLACEHOLDERS: &[(&str, &str)] = &[
        ("player", "your side, X or 0"),
        ("turns_list", "the legal moves"),
        ("diagram", "the board with its coordinates"),
        ("board", "the board, one line a row"),
        ("raw", "the board as JSON arrays"),
        ("situation", "the state of a game without a board"),
        ("moves", "the moves so far"),
        ("ply", "how many moves were made"),
        ("game", "the game's name"),
        ("rules", "the game's rules in a few sentences"),
        ("game_id", "this game's id"),
        ("time_limit_ms", "the time left for this move"),
        ("error", "on a second try, what was wrong"),
        ("request", "the whole request as JSON"),
    ];

    /// The text of the prompt that an agent has unless its owner writes another.
    pub fn default_text(game: GameKind) -> &'static str {
        if game == GameKind::Othello {
            include_str!("../../prompts/prompt.txt")
        } else {
            include_str!("../../prompts/any-game.txt")
        }
    }

    /// What a model would be sent for `side`'s move at `table`.
    pub fn preview(
        &self,
        table: &dyn Table,
        side: Side,
        numbering: Numbering,
        time_limit: Duration,
    ) -> String {
        self.render(&Request::new(table, side, numbering, "preview", time_limit))
    }

    pub(super) fn render(&self, request: &Request) -> String {
        let fields = serde_json::json!(request);
        let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        let fill = |name| match (name, &request.scene) {
            ("request", _) => request.json(),
            ("rules", _) => with_game!(request.game, G => G::RULES).into(),
            ("error", _) => request.error.clone().unwrap_or_default(),
            ("diagram", Scene::Board { raw, .. }) => diagram(raw, request.mirrored),
            // One prompt can then serve games with and without a board.
            ("situation", Scene::Board { board, .. }) => board.clone(),
            ("diagram" | "board" | "raw", Scene::Situation { situation }) => situation.to_string(),
            _ => plain(&fields[name]),
        };
        let mut text: String =
            self.pieces.iter().map(|(before, name)| before.clone() + &fill(name)).collect();
        text += &self.tail;

        // A model cannot play without the position, nor mend a mistake that it is not told of.
        let has = |names: &[&str]| self.pieces.iter().any(|(_, name)| names.contains(name));
        if !has(&["request", "turns_list", "diagram", "board", "raw", "situation", "moves"]) {
            text = format!("{text}\n\n{}", request.json());
        } else if let Some(error) = request.error.as_ref().filter(|_| !has(&["request", "error"])) {
            text = format!("{text}\n\nYour last answer was not accepted. {error}");
        }
        text
    }
}

fn diagram(rows: &[Vec<char>], mirrored: bool) -> String {
    let spaced = |cells: &mut dyn Iterator<Item = char>| {
        cells.flat_map(|cell| [' ', cell]).collect::<String>()
    };
    let width = rows.len().to_string().len();
    let mut text =
        " ".repeat(width) + &spaced(&mut ('a'..='z').take(rows.first().map_or(0, Vec::len)));
    for (index, row) in rows.iter().enumerate() {
        let number = if mirrored { rows.len() - index } else { index + 1 };
        text += &format!("\n{number:>width$}{}", spaced(&mut row.iter().copied()));
    }
    text
}

/// Splits a text that starts with `{name}` or `{{name}}` into the name and the rest.
fn placeholder(text: &str) -> Option<(&str, &str)> {
    [("{{", "}}"), ("{", "}")].into_iter().find_map(|(open, close)| {
        let inside = text.strip_prefix(open)?.trim_start_matches(' ');
        let after = inside.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
        let name = &inside[..inside.len() - after.len()];
        Some((
            name,
            after.trim_start_matches(' ').strip_prefix(close).filter(|_| !name.is_empty())?,
        ))
    })
}

impl FromStr for Template {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Template, Invalid> {
        // Editors add byte order marks, and browsers send a form's line ends as CRLF.
        let text = text.trim_start_matches('\u{feff}').trim().replace("\r\n", "\n");
        if text.is_empty() || text.len() > Self::MAX_BYTES {
            return Err(Invalid(format!(
                "A prompt needs some text, and at most {} KiB.",
                Self::MAX_BYTES / 1024
            )));
        }
        let (mut pieces, mut tail, mut rest) = (Vec::new(), String::new(), text.as_str());
        while let Some(brace) = rest.find('{') {
            tail += &rest[..brace];
            let found = placeholder(&rest[brace..]).map(|(name, after)| {
                (
                    name,
                    Self::PLACEHOLDERS.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)),
                    after,
                )
            });
            rest = match found {
                Some((_, Some((name, _)), after)) => {
                    pieces.push((std::mem::take(&mut tail), *name));
                    after
                }
                // Straight after a letter it is more likely TeX, as in \boxed{move}.
                Some((name, None, _)) if !tail.ends_with(|c: char| c.is_ascii_alphabetic()) => {
                    let known: Vec<_> =
                        Self::PLACEHOLDERS.iter().map(|(name, _)| format!("{{{name}}}")).collect();
                    return Err(Invalid(format!(
                        "{{{name}}} is not a placeholder. These are: {}.",
                        known.join(", ")
                    )));
                }
                _ => {
                    tail.push('{');
                    &rest[brace + 1..]
                }
            };
        }
        if pieces.len() > Self::MAX_PLACEHOLDERS {
            return Err(Invalid(format!(
                "A prompt may have {} placeholders.",
                Self::MAX_PLACEHOLDERS
            )));
        }
        Ok(Template { pieces, tail: tail + rest })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn preview(game: GameKind, text: &str, numbering: Numbering) -> Result<String, Invalid> {
        let table = crate::table(game, "{}", &Default::default()).unwrap();
        let side = table.to_ask().unwrap();
        Ok(text.parse::<Template>()?.preview(&*table, side, numbering, Duration::from_secs(5)))
    }

    fn othello(text: &str) -> Result<String, Invalid> {
        preview(GameKind::Othello, text, Numbering::Standard)
    }

    #[test]
    fn other_braces_are_left_alone() {
        let text = "\u{feff}{\"a\":{moves}} {} {{ Player }}\r\n{d3} \\boxed{move} {ply}{time_limit_ms} {\n";
        assert_eq!(othello(text).unwrap(), "{\"a\":[]} {} X\n{d3} \\boxed{move} 05000 {");
    }

    #[test]
    fn a_bad_prompt_is_explained() {
        let error = othello("Play on {bord}.").unwrap_err().to_string();
        assert!(error.starts_with("{bord} is not a placeholder") && error.contains("{board}"));
        for text in [" \n", &"a".repeat(Template::MAX_BYTES + 1), &"{raw}".repeat(41)] {
            assert!(othello(text).is_err());
        }
    }

    #[test]
    fn a_prompt_without_the_position_gets_the_request() {
        let sent = othello("Play well as {player}.").unwrap();
        assert!(sent.starts_with("Play well as X.\n\n{\"player\":\"X\",\"turns_list\":[\"d3\""));
    }

    #[test]
    fn the_diagram_follows_the_numbering() {
        for (numbering, row) in [(Numbering::Standard, 4), (Numbering::AiWars, 5)] {
            let drawn = preview(GameKind::Othello, "{diagram}", numbering).unwrap();
            let lines: Vec<_> = drawn.lines().collect();
            assert_eq!(
                [lines[0], lines[4]],
                ["  a b c d e f g h", &format!("{row} . . . 0 X . . .")]
            );
        }
    }

    #[test]
    fn other_boards_are_drawn_from_row_1_in_either_numbering() {
        for numbering in [Numbering::Standard, Numbering::AiWars] {
            let drawn = preview(GameKind::XGame, "{diagram}", numbering).unwrap();
            assert!(
                drawn.starts_with("   a b c d e f g h i j\n 1 . .") && drawn.contains("\n10 . .")
            );
            let drawn = preview(GameKind::Tessella, "{diagram}", numbering).unwrap();
            assert!(drawn.starts_with("  a b c d e f g h i\n1         0"), "{drawn}");
        }
    }

    #[test]
    fn every_game_fills_every_placeholder_and_has_a_prompt() {
        for &game in GameKind::ALL {
            let sent = preview(game, Template::default_text(game), Numbering::Standard).unwrap();
            assert!(game == GameKind::Othello || sent.contains(with_game!(game, G => G::RULES)));
            for (name, _) in Template::PLACEHOLDERS {
                let filled = preview(game, &format!("<{{{name}}}>"), Numbering::Standard).unwrap();
                assert!(!filled.starts_with("<null>") && !filled.contains(&format!("{{{name}}}")));
            }
        }
    }
}
