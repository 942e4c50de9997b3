//! Reads off a source how it is written.

use model::{Language, ProgramStyle};
use regex_lite::{Captures, Regex};

use crate::language::{Recipe, recipe};

pub(crate) struct Source {
    /// What is compiled. Its lines have the numbers that the author sees.
    pub text: String,
    pub style: ProgramStyle,
    /// It defines the function, but is a whole program too.
    pub hides_function: bool,
    pub file: String,
    /// The outermost class around the function or `main`, for a language that runs classes.
    pub class: String,
}

pub(crate) fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("our patterns are valid")
}

fn blank(found: &Captures) -> String {
    found[0].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect()
}

/// What is never closed stays, as it may be code that we misread, such as a quote in a regular
/// expression. It is stepped over all the same, or each opening in it would cost another pass.
fn without_prose(recipe: &Recipe, text: &str) -> String {
    let prose = pattern(&format!("{}|({})", recipe.prose, recipe.unclosed));
    let replace =
        |found: &Captures| found.get(1).map_or_else(|| blank(found), |open| open.as_str().into());
    prose.replace_all(text, replace).into_owned()
}

impl Source {
    pub fn read(language: Language, text: &str) -> Source {
        let recipe = recipe(language);
        let mut text =
            text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let code = without_prose(recipe, &text);
        let (function, whole) = (pattern(recipe.function), pattern(recipe.whole));
        let (function, whole) = (function.find(&code), whole.find(&code));
        let style = if function.is_some() && whole.is_none() {
            text += recipe.epilogue;
            ProgramStyle::Function
        } else if pattern(r"(?im)^\W*outflank:\s*stays[- ]running\b").is_match(&text) {
            ProgramStyle::StaysRunning
        } else {
            ProgramStyle::Afresh
        };

        let (mut file, mut class) = (recipe.file.to_owned(), String::new());
        if file.contains("{class}") {
            let entry = whole.or(function).map_or(code.len(), |found| found.start());
            let public;
            (public, class) = classes(&code, entry);
            file = file.replace("{class}", &public);
            // An editor's project adds a package, which would hide the harness from the class.
            if let Some(package) = pattern(r"^\s*package\s[\w.\s]+;").captures(&code) {
                text.replace_range(..package[0].len(), &blank(&package));
            }
        }
        let hides_function = function.is_some() && whole.is_some();
        Source { text, style, hides_function, file, class }
    }
}

/// The public outermost class, which names the file, and the outermost one around `entry`.
fn classes(code: &str, entry: usize) -> (String, String) {
    let parts =
        pattern(r"[{}]|\bpublic\b|\b(?:class|interface|enum|record)\s+([^\s{}<(/.-]{1,100})");
    let (mut depth, mut is_public, mut public, mut around) = (0, false, None, "Bot");
    for part in parts.captures_iter(code) {
        match (&part[0], part.get(1)) {
            ("{", _) => depth += 1,
            ("}", _) => depth -= 1,
            _ if depth != 0 => {}
            (_, None) => is_public = true,
            (_, Some(name)) => {
                if std::mem::take(&mut is_public) {
                    public.get_or_insert(name.as_str());
                }
                if name.start() < entry {
                    around = name.as_str();
                }
            }
        }
    }
    // It becomes an argument and a file's name, so it must be nothing but a name.
    let name = |name: &str| {
        let plain = name.chars().all(|letter| letter.is_alphanumeric() || "_$".contains(letter));
        if plain && name.len() <= 100 { name } else { "Bot" }.to_owned()
    };
    (name(public.unwrap_or(around)), name(around))
}

#[cfg(test)]
mod tests {
    use model::Language::*;
    use model::ProgramStyle::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_style_is_read_from_code_and_not_from_comments_or_strings() {
        for (language, text, style) in [
            (Python, "# no stdin\ndef choose_move(b, m):\n  return 'input()'", Function),
            (Python, "def choose_move(b, m): pass\nif __name__ == '__main__': test()", Function),
            (Python, "def choose_move(b, m): pass\nprint(choose_move(input(), 0))", Afresh),
            (Python, "'''\ndef choose_move(b, m): pass\n'''", Afresh),
            (Python, "# Outflank: stays running\nwhile input(): pass", StaysRunning),
            (C, "/* main() */ char q = '\"'; char *choose_move() { return \"main(\"; }", Function),
            (C, "int choose_move() {} int main() {}", Afresh),
            (Rust, "fn choose_move<'a>(b: &'a [u8]) {} fn main() { 'x'; }", Afresh),
            (Javascript, "const chooseMove = (b, m) => m[0]; // process.stdin", Function),
            (Javascript, "function chooseMove() {} fs.readFileSync('/dev/stdin')", Afresh),
        ] {
            assert_eq!(Source::read(language, text).style, style, "{text}");
        }
    }

    #[test]
    fn what_is_never_closed_is_read_once_and_hides_no_code() {
        for (language, piece, function) in [
            (Python, r#"\"''"#, "def choose_move(): pass"),
            (Python, r#"\'"""#, "def choose_move(): pass"),
            (C, "/* 'a' ", "int choose_move() {}"),
            (Rust, r#"\"'a'"#, "fn choose_move() {}"),
            (Java, "/* 'a' ", "String chooseMove() {}"),
            (Java, r#"\"'a'"#, "String chooseMove() {}"),
            (Javascript, "/* '' ", "function chooseMove() {}"),
            (Javascript, r"\`''", "function chooseMove() {}"),
            (Javascript, r#"\'"""#, "function chooseMove() {}"),
        ] {
            let text = format!("{}\n{function}", piece.repeat(10_000));
            assert_eq!(Source::read(language, &text).style, Function, "{piece}");
        }
    }

    #[test]
    fn a_java_file_is_named_after_its_public_class() {
        let text = "// 包\npackage a.b;\npublic final class Util { public class In {} }\n\
            class Run { static class Node {} public static void main(String[] a) {} } class Z {}";
        let source = Source::read(Java, text);
        assert_eq!((&*source.file, &*source.class), ("Util.java", "Run"));
        assert!(!source.text.contains("package") && source.text.lines().count() == 4);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_keeps_its_lines_and_gets_a_plain_file_name(
            text in r#"(package |public |class |void main\(|[{}/*"';.@\n a想-]){0,30}"#,
        ) {
            let source = Source::read(Java, &format!("\u{feff}{}", text.replace('\n', "\r\n")));
            prop_assert_eq!(source.text.matches('\n').count(), text.matches('\n').count());
            let stem = source.file.strip_suffix(".java").unwrap();
            prop_assert!(!stem.is_empty() && stem.chars().all(char::is_alphanumeric));
        }
    }
}
