//! Programs' sources: the lines keep their numbers, and the file and class get plain names.

use model::{Language, ProgramStyle};

use super::{pick, picking};
use crate::language::{recipe, starter};
use crate::source::Source;

const LANGUAGES: [Language; 6] = {
    use Language::*;
    [Python, C, Cpp, Java, Javascript, Rust]
};

pub fn seeds() -> Vec<Vec<u8>> {
    let seeds = |(index, language)| {
        let starter = starter(language, ProgramStyle::Function);
        let prose = r#"package a; /* "b" */ public class C { "\"'d'" `\`'e'` }"#;
        [&starter, "// outflank: stays running", prose].map(|text| picking(index, text))
    };
    LANGUAGES.into_iter().enumerate().flat_map(seeds).collect()
}

pub fn check(input: &[u8]) {
    let (language, text) = pick(&LANGUAGES, input);
    let source = Source::read(language, &text);
    assert!(!source.hides_function || source.style != ProgramStyle::Function);
    let added = if source.style == ProgramStyle::Function { recipe(language).epilogue } else { "" };
    let lines = text.replace("\r\n", "\n").split(['\n', '\r']).count();
    assert_eq!(source.text.strip_suffix(added).unwrap().split('\n').count(), lines);

    let (stem, _) = source.file.rsplit_once('.').unwrap();
    let is_plain = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "_$".contains(c));
    assert!((1..=100).contains(&stem.len()) && is_plain(stem) && is_plain(&source.class));
}
