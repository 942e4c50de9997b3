//! A draft's plain fields as people type them. Each refusal names its field.

use std::ops::RangeInclusive;

use model::{GameKind, Problem};
use unicode_normalization::UnicodeNormalization;

const MAX_NAME: usize = 40;
const MAX_DESCRIPTION: usize = 500;
/// Far above every limit here. Normalising a whole request's worth could take seconds.
const MAX_TYPED_BYTES: usize = 16 << 10;
const PIN_LENGTH: RangeInclusive<usize> = 10..=200;

/// Characters that show as nothing or reorder their neighbours, with which one name could pass
/// for another. Joiners stay: some scripts and emoji need them.
fn is_unseen(letter: char) -> bool {
    (letter.is_control() && !letter.is_whitespace())
        || matches!(letter, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
}

/// `None` if it is far too long.
fn seen(text: &str) -> Option<String> {
    (text.len() <= MAX_TYPED_BYTES)
        .then(|| text.nfc().filter(|&letter| !is_unseen(letter)).collect())
}

/// One line of plain text, cut to `length` characters.
pub(crate) fn line(typed: &str, length: usize) -> String {
    // Cut first too, so that a long text costs no more than a short one.
    let start: String =
        typed.trim_start().chars().take((8 * length).min(MAX_TYPED_BYTES / 4)).collect();
    let line = seen(&start).unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    line.chars().take(length).collect::<String>().trim_end().to_owned()
}

pub(crate) fn name(typed: &str) -> Result<String, Problem> {
    let name = seen(typed).unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    if !name.chars().any(char::is_alphanumeric) || name.chars().count() > MAX_NAME {
        return Err(Problem::in_field(
            "name",
            format!("A name needs a letter or digit, and may have {MAX_NAME} characters."),
        ));
    }
    Ok(name)
}

pub(super) fn description(typed: &str) -> Result<String, Problem> {
    let too_long = || {
        Problem::in_field(
            "description",
            format!("A description may have {MAX_DESCRIPTION} characters."),
        )
    };
    let lines: Vec<String> = seen(typed)
        .ok_or_else(too_long)?
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .map(str::to_owned)
        .collect();
    let description = lines.join("\n");
    if description.chars().count() > MAX_DESCRIPTION {
        return Err(too_long());
    }
    Ok(description)
}

/// The same PIN from any keyboard, and however it was pasted.
pub(super) fn plain_pin(typed: &str) -> String {
    seen(typed).unwrap_or_default().trim().nfkc().collect()
}

pub(super) fn pin(typed: &str) -> Result<String, Problem> {
    let pin = plain_pin(typed);
    if !PIN_LENGTH.contains(&pin.chars().count()) {
        let (least, most) = PIN_LENGTH.into_inner();
        return Err(Problem::in_field(
            "pin",
            format!("A PIN needs at least {least} characters, and may have {most}."),
        ));
    }
    Ok(pin)
}

pub(super) fn games(listed: &[GameKind], offered: &[GameKind]) -> Result<Vec<GameKind>, Problem> {
    if let Some(game) = listed.iter().find(|game| !offered.contains(game)) {
        return Err(Problem::in_field(
            "games",
            format!("Agents cannot enter {game} on this arena."),
        ));
    }
    let games: Vec<GameKind> =
        offered.iter().copied().filter(|game| listed.contains(game)).collect();
    if games.is_empty() {
        Err(Problem::in_field("games", "Choose at least one game."))
    } else {
        Ok(games)
    }
}

pub(crate) fn number(
    field: &str,
    given: Option<u32>,
    range: RangeInclusive<u32>,
) -> Result<Option<u32>, Problem> {
    match given {
        Some(number) if !range.contains(&number) => Err(Problem::in_field(
            field,
            format!("This must be a whole number from {} to {}.", range.start(), range.end()),
        )),
        _ => Ok(given),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn pasted_names_and_pins_are_cleaned() {
        assert_eq!(name("\u{feff} Ёжик \t в\u{202e} тумане\n").unwrap(), "Ёжик в тумане");
        assert_eq!(name("黑白棋\u{3000}王").unwrap(), "黑白棋 王");
        assert!(name(" \u{200b} ").is_err() && name(&"a".repeat(41)).is_err());
        assert_eq!(pin(" ａｂｃｄｅ１２３４５\r\n").unwrap(), "abcde12345");
        assert!(pin(" 123456789 ").is_err());
        let padded = format!("abcde12345{}", " ".repeat(MAX_TYPED_BYTES));
        assert!([name, description, pin].iter().all(|field| field(&padded).is_err()));
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_stored_text_is_accepted_again_and_holds_no_control_character(typed in "(\\PC|\\s|\\p{Cc}){0,30}") {
            for clean in [name, description] {
                if let Ok(stored) = clean(&typed) {
                    prop_assert!(!stored.contains(is_unseen));
                    prop_assert!(clean(&stored).is_ok());
                }
            }
        }
    }
}
