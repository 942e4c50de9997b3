use std::fmt::Write;

use serde_json::Value;

/// A request as the harnesses of `choose_move` take it, so that none of them needs a JSON parser.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub player: char,
    pub game: &'a str,
    pub game_id: &'a str,
    pub time_limit_ms: u64,
    /// Rows from the top, with a line break between them.
    pub board: &'a str,
    pub legal_moves: &'a [String],
    pub moves: &'a [String],
    pub situation: Option<&'a Value>,
}

impl Call<'_> {
    /// Nine fields between tabs: the first four above, three lists between commas, the situation
    /// as JSON, and the situation as a list of `path=value`.
    pub fn line(&self) -> String {
        let Call { player, game, time_limit_ms, .. } = self;
        let (game_id, board) = (plain(self.game_id), self.board.replace('\n', ","));
        let (legal, moves) = (self.legal_moves.join(","), self.moves.join(","));
        let mut line =
            format!("{player}\t{game}\t{game_id}\t{time_limit_ms}\t{board}\t{legal}\t{moves}\t");
        let mut facts = Vec::new();
        if let Some(situation) = self.situation {
            write!(line, "{situation}").expect("a string takes any text");
            flatten("", situation, &mut facts);
        }
        line + "\t" + &facts.join(",")
    }
}

fn flatten(path: &str, value: &Value, facts: &mut Vec<String>) {
    let mut descend = |key: &str, value| {
        flatten(format!("{path}.{key}").trim_start_matches('.'), value, facts);
    };
    match value {
        Value::Null => {}
        Value::Object(fields) => fields.iter().for_each(|(key, value)| descend(key, value)),
        Value::Array(items) => (0..).zip(items).for_each(|(n, item)| descend(&n.to_string(), item)),
        Value::String(text) => facts.push(format!("{path}={}", plain(text))),
        other => facts.push(format!("{path}={other}")),
    }
}

fn plain(text: &str) -> String {
    text.replace(['\t', '\n', '\r', ','], " ")
}
