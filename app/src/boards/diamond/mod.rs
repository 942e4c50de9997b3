//! Dice baseball. The seed stays on the server, so each move comes with the face that it threw,
//! as in `roll→1B`. The visitor's own move lacks it until the server has answered.

mod dugout;
mod park;

use leptos::prelude::*;
use rules::baseball::{Action, Situation};

use super::{Drawing, Line, Moment};

/// Stands between a move and its throw.
pub const THREW: char = '→';

pub const DIAMOND: Drawing = Drawing {
    still: |_, line| park::markup(&Field::of(line)),
    picture: |_, line| picture(Memo::new(move |_| Field::of(&line.read()))),
    playable: |_, line, open, on_move| {
        let field = Memo::new(move |_| Field::of(&line.read()));
        view! {
            {picture(field)}
            {dugout::dugout(field, open, on_move)}
        }
        .into_any()
    },
};

#[derive(Clone, PartialEq)]
struct Field {
    situation: Situation,
    /// A die is in the air.
    rolling: bool,
}

impl Field {
    fn of(line: &Line) -> Field {
        fields(line).last().expect("a game has a start")
    }

    fn after(&self, told: &str) -> Option<Field> {
        let (action, throw) = told.split_once(THREW).unwrap_or((told, ""));
        let action: Action = action.parse().ok()?;
        if self.rolling || !self.situation.actions().any(|legal| legal == action) {
            return None;
        }
        Some(match self.situation.after(action, throw) {
            Some(situation) => Field { situation, rolling: false },
            None => Field { situation: self.situation.clone(), rolling: true },
        })
    }
}

fn fields(line: &Line) -> impl Iterator<Item = Field> {
    let number = |name, usual| line.options[name].as_i64().unwrap_or(usual);
    let options = rules::baseball::Options::new(number("innings", 9), number("start_inning", 1));
    let start = Field { situation: Situation::new(options.unwrap_or_default()), rolling: false };
    let mut moves = line.moves.iter();
    std::iter::successors(Some(start), move |field| field.after(moves.next()?))
}

fn picture(field: Memo<Field>) -> AnyView {
    view! { <div inner_html=move || park::markup(&field.read())></div> }.into_any()
}

pub fn moments(line: &Line) -> Vec<Moment> {
    let moment = |Field { situation, rolling }| Moment {
        scores: situation.scores,
        to_move: (situation.winner.is_none() && !rolling).then_some(situation.batting),
        forced: false,
    };
    fields(line).map(moment).collect()
}

pub fn extended(line: &Line, action: &str) -> Option<Vec<String>> {
    Field::of(line).after(action)?;
    Some([&line.moves[..], &[action.to_owned()]].concat())
}

/// The latest play in words.
pub fn commentary(line: &Line) -> String {
    match Field::of(line) {
        Field { rolling: true, .. } => String::new(),
        field => {
            field.situation.last_play.map_or("Away bats first.".into(), |play| play.to_string())
        }
    }
}
