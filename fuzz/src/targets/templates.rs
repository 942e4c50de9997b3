//! Prompts: one that is accepted renders in every game, and the same however its lines end.

use model::Numbering;
use referee::Template;
use rules::GameKind;

use super::{pick, picking};
use crate::play::{AMPLE, played};

pub fn seeds() -> Vec<Vec<u8>> {
    let usual =
        GameKind::ALL.iter().map(|&kind| picking(kind as usize, Template::default_text(kind)));
    let each =
        Template::PLACEHOLDERS.iter().map(|(name, _)| picking(0, &format!("{{{{ {name} }}}}")));
    usual.chain(each).collect()
}

pub fn check(input: &[u8]) {
    let (kind, text) = pick(GameKind::ALL, input);
    let template = text.parse::<Template>();
    if !text.contains('\r') && !text.starts_with('\u{feff}') {
        assert_eq!(format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")).parse(), template);
    }
    let (Ok(template), table) = (template, played(kind, 2)) else { return };
    let sent = template.preview(&*table, table.to_ask().unwrap(), Numbering::AiWars, AMPLE);
    // What is filled in between other braces may look like a placeholder.
    let is_left = |(name, _): &(&str, _)| sent.contains(&format!("{{{name}}}"));
    assert!(text.matches('{').count() > 1 || !Template::PLACEHOLDERS.iter().any(is_left), "{sent}");
    let start = text.trim_start_matches('\u{feff}').split(['{', '\r']).next().unwrap();
    assert!(sent.starts_with(start.trim()), "{sent}");
}
