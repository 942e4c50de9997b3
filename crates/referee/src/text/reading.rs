//! Finds the move in a free-form reply.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

/// Only so many of a reply's last words are looked at, which bounds the work on a huge one.
const WORDS_READ: usize = 20_000;
/// A written move has at most this many words, as `set_pitch:bb` has.
const WORDS_A_MOVE: usize = 3;

/// The move of each answer in `texts` that has one.
///
/// `notation` is the game's parser. On a board, a move that is a plain word, such as `pass`, is
/// taken for prose if the answer also names a cell.
pub(super) fn moves(
    texts: &[String],
    on_board: bool,
    notation: impl Fn(&str) -> Option<String>,
) -> Vec<String> {
    // Twice, since a handler that returns its JSON as a string has it encoded again.
    let answers: Vec<_> =
        texts.iter().flat_map(|text| decode(text)).flat_map(|text| decode(&text)).collect();
    let mut budget = 0..WORDS_READ;
    let last_move = |answer: &String| {
        let mut found = word_ends(answer)
            .zip(&mut budget)
            .filter_map(|(end, _)| move_ending(&answer[..end], &notation));
        let is_word = |action: &String| on_board && action.bytes().all(|b| b.is_ascii_alphabetic());
        let last = found.next()?;
        Some(if is_word(&last) {
            found.find(|action| !is_word(action)).unwrap_or(last)
        } else {
            last
        })
    };
    answers.iter().rev().filter_map(last_move).collect()
}

/// Where each run of ASCII letters and digits ends, last first.
fn word_ends(text: &str) -> impl Iterator<Item = usize> {
    let in_word = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric);
    (1..=text.len()).rev().filter(move |&end| in_word(end - 1) && !in_word(end))
}

/// The longest move with which `text` ends.
fn move_ending(text: &str, notation: impl Fn(&str) -> Option<String>) -> Option<String> {
    let in_word = |letter: char| letter.is_ascii_alphanumeric();
    let (mut rest, mut longest) = (text, None);
    for _ in 0..WORDS_A_MOVE {
        rest = rest.trim_end_matches(in_word);
        longest = notation(&text[rest.len()..]).or(longest);
        match rest.strip_suffix(": ").or_else(|| rest.strip_suffix(|joint: char| joint.is_ascii()))
        {
            Some(earlier) if earlier.ends_with(in_word) => rest = earlier,
            _ => break,
        }
    }
    longest
}

/// The answers in a text, without reasoning: one, unless the text is JSON.
fn decode(text: &str) -> Vec<String> {
    let json = |text| serde_json::from_str(unfenced(text)).map(|Answers(answers)| answers);
    let said = without_reasoning(text);
    json(text).or_else(|_| json(said)).unwrap_or_else(|_| vec![said.to_owned()])
}

/// The opening tag can be missing, as some chat templates write it for the model.
fn without_reasoning(text: &str) -> &str {
    let after = text.rsplit_once("</think>").map_or(text, |(_, after)| after);
    after.split_once("<think>").map_or(after, |(before, _)| before)
}

fn unfenced(text: &str) -> &str {
    let text = text.trim_start_matches('\u{feff}').trim();
    let inside = text.strip_prefix("```").and_then(|text| text.strip_suffix("```"));
    inside.map_or(text, |inside| inside.strip_prefix("json").unwrap_or(inside))
}

/// The answers in a JSON value. `serde_json::Value` would sort an object's fields, and lose which
/// text came last.
#[derive(Default)]
struct Answers(Vec<String>);

impl<'de> Deserialize<'de> for Answers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Answers::default())
    }
}

macro_rules! holds_no_answer {
    ($($visit:ident($($value:ty)?)),*) => {$(
        fn $visit<E>(self $(, _: $value)?) -> Result<Answers, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for Answers {
    type Value = Answers;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON")
    }

    holds_no_answer!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64)
    );

    fn visit_str<E>(self, text: &str) -> Result<Answers, E> {
        Ok(Answers(vec![without_reasoning(text).to_owned()]))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Answers, A::Error> {
        while let Some(Answers(more)) = items.next_element()? {
            self.0.extend(more);
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<Answers, A::Error> {
        let mut named = None;
        while let Some((name, value)) = fields.next_entry::<String, Answers>()? {
            match name.to_ascii_lowercase().as_str() {
                "move" => named = Some(value),
                "reasoning" | "reasoning_content" => {}
                _ => self.0.extend(value.0),
            }
        }
        Ok(named.unwrap_or_else(|| Answers(vec![self.0.join("\n\n")])))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use rules::othello::Move;

    use super::*;

    fn othello(text: &str) -> Vec<String> {
        moves(&[text.into()], true, |text| Some(text.parse::<Move>().ok()?.to_string()))
    }

    #[test]
    fn the_last_thing_in_the_form_of_a_move_is_the_move() {
        for text in [
            "d3",
            "D3\r\n",
            "\"d3\"",
            "**d3**.",
            "_d3_",
            "c4 or f5? I play d3",
            "c4-d3",
            "Мой ход: d3",
            "我选择d3。",
            "d3 (see base64, move1, h80)",
            "d3, so that you must pass",
            "<think>f5 or c4</think>d3",
            "c4?</think> f5?</think>d3<think>or e6",
            r#"{"move":"d3","why":"c4 is weak"}"#,
            r#"{"Move":"\u0064\u0033","score":-1.5,"why":"</think> c4"}"#,
            r#"{"z":"c4","a":"not c4 but\nd3","reasoning":"f5","n":null}"#,
            r#"{"result":{"move":"d3","why":"c4"}}"#,
            r#""{\"move\":\"d3\",\"why\":\"c4\"}""#,
            "\u{feff}{\"move\":\"d3\",\"why\":\"c4\"}",
            "<think>f5</think>\n```json\n{\"move\":\"d3\",\"why\":\"c4\"}\n```",
            r#"["no idea","d3"]"#,
        ] {
            assert_eq!(othello(text), ["d3"], "{text}");
        }
        assert_eq!(othello("I pass"), ["pass"]);
        assert_eq!(othello(r#"["f5 or d3",{"move":"c4"}]"#), ["c4", "d3"]);
    }

    #[test]
    fn some_replies_hold_no_move() {
        let buried = format!("d3{}", " x".repeat(WORDS_READ));
        let nested = "[".repeat(100_000);
        for text in [
            "",
            "<think>d3 is good",
            "I resign",
            "[]",
            "43",
            r#"{"move":null,"why":"d3"}"#,
            r#"{"d3":1}"#,
            &buried,
            &nested,
        ] {
            assert_eq!(othello(text), [""; 0], "{text}");
        }
    }

    #[test]
    fn a_move_may_have_several_words() {
        let known = ["e5-e2", "o15", "o1", "roll", "roll2", "set_pitch:bb", "bb", "item: sac"];
        let read = |text: &str, on_board| {
            moves(&[text.into()], on_board, |text| known.contains(&text).then(|| text.into()))
        };
        assert_eq!(read("o1? No: e5-e2!", true), ["e5-e2"]);
        assert_eq!(read("not xe5-e2 but o15", true), ["o15"]);
        assert_eq!(read("I choose `set_pitch:bb`.", false), ["set_pitch:bb"]);
        assert_eq!(read("My move: item: sac", false), ["item: sac"]);
        assert_eq!(read("roll2 comes later, so roll", false), ["roll"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_closing_move_wins_whatever_came_before(before in "\\PC*", action in "[a-h][1-8]") {
            let text = format!("{before}</think>{before} {action}");
            prop_assert_eq!(othello(&text), [action.as_str()]);
            prop_assert_eq!(othello(&serde_json::json!({ "text": text }).to_string()), [action]);
        }
    }
}
