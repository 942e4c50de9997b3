//! Free-form answers: what is found is a move, and a closing one wins whatever came before.

use rules::GameKind;
use serde_json::json;

use super::{pick, picking};
use crate::play::played;
use crate::reading;

pub fn seeds() -> Vec<Vec<u8>> {
    let forms = [
        "I pass, or play **@**.",
        "<think>a1</think>\n```json\n{\"move\":\"@\",\"reasoning\":[1,-1,0.5,null,true]}\n```",
        r#"["a1",{"text":"{\"move\":\"@\"}"}]"#,
    ];
    let seeds = |&kind: &GameKind| {
        let action = played(kind, 3).moves().remove(0);
        forms.map(|form| picking(kind as usize, &form.replace('@', &action)))
    };
    GameKind::ALL.iter().flat_map(seeds).collect()
}

pub fn check(input: &[u8]) {
    let (kind, text) = pick(GameKind::ALL, input);
    let (table, on_board) = (played(kind, 0), kind != GameKind::Baseball);
    let read = |text: String| reading::moves(&[text], on_board, |text| table.notation(text));
    for action in read(text.clone()) {
        assert_eq!(read(action.clone()), [action]);
    }

    let action = table.legal_moves(table.to_ask().unwrap()).remove(0);
    assert_eq!(read(format!("{text}</think>{action}")), [action.as_str()]);
    assert_eq!(read(json!({ "before": text, "move": action, "why": text }).to_string()), [action]);
}
