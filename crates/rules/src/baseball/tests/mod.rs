//! The rules case by case. Each test sets the field up and loads the dice.

mod batting;
mod innings;
mod items;

use super::dice::Dice;
use super::*;
use crate::{BySide, Game, Illegal, Seed};

/// A game in the top of the first, with `bases` written as in `1-3`.
fn field(outs: u8, bases: &str) -> Baseball {
    let mut game = Baseball::start(&Options::default(), &Seed::default());
    game.situation.outs = outs;
    game.situation.bases = on(bases);
    game
}

fn on(bases: &str) -> Bases {
    Bases(['1', '2', '3'].map(|base| bases.contains(base)))
}

impl Baseball {
    fn act(&mut self, action: &str) -> Play {
        self.apply(self.situation.batting, action.parse().unwrap()).unwrap();
        self.situation.last_play.clone().unwrap()
    }

    /// Plays `action` under the first seed whose throw is the wanted one.
    fn load(&mut self, action: &str, wanted: impl Fn(&Play) -> bool) -> Play {
        let attempts = (0..=u8::MAX).map(|byte| {
            let mut game = self.clone();
            game.dice = Dice::new(&Seed([byte; 32]));
            (game.act(action), game)
        });
        let (play, game) = { attempts }.find(|(play, _)| wanted(play)).expect("a face of the die");
        *self = game;
        play
    }

    /// Rolls a face, by way of the either-or if it is on the second die.
    fn roll(&mut self, face: Face) -> Play {
        if Face::SECOND.contains(&face) {
            self.roll(Face::EitherOr);
            return self.load("roll2", |play| play.face == Some(face));
        }
        self.load("roll", |play| play.face == Some(face))
    }

    fn pitch(&mut self, action: &str, pitch: Pitch) -> Play {
        self.load(action, |play| play.bs_face == Some(pitch))
    }

    fn item(&mut self, item: &str, pips: u8) -> Play {
        self.load(&format!("item:{item}"), |play| play.die_value == Some(pips))
    }

    fn retire_side(&mut self) -> Play {
        self.situation.outs = 2;
        self.roll(Face::Out)
    }

    fn offered(&self, side: Side) -> String {
        self.actions(side).map(|action| action.to_string()).collect::<Vec<_>>().join(" ")
    }

    fn refusal(&mut self, side: Side, action: &str) -> Illegal {
        self.apply(side, action.parse().unwrap()).unwrap_err()
    }

    /// Outs, runners and away's runs.
    fn state(&self) -> (u8, Bases, u32) {
        (self.situation.outs, self.situation.bases, self.situation.scores[AWAY])
    }
}

#[test]
fn options_are_checked_when_read() {
    let read = |json| serde_json::from_str::<Options>(json).map_err(|error| error.to_string());
    assert_eq!(read("{}"), Ok(Options::new(9, 1).unwrap()));
    assert_eq!(read(r#"{"innings":3}"#), Ok(Options::new(3, 1).unwrap()));
    assert_eq!(read(r#"{"start_inning":9}"#), Ok(Options::new(9, 9).unwrap()));
    for (json, cause) in [
        (r#"{"innings":0}"#, "innings must be from 1 to 9, not 0"),
        (r#"{"innings":10}"#, "innings must be from 1 to 9, not 10"),
        (r#"{"innings":3,"start_inning":4}"#, "from 1 to innings (3), not 4"),
        (r#"{"start_inning":-1}"#, "from 1 to innings (9), not -1"),
        (r#"{"inning":3}"#, "unknown field `inning`"),
    ] {
        assert!(read(json).unwrap_err().contains(cause), "{json}");
    }
}

#[test]
fn actions_read_back_as_written() {
    for action in Action::all() {
        assert_eq!(action.to_string().parse(), Ok(action));
    }
    assert_eq!("Item Steal".parse(), Ok(Action::Use(Item::Steal)));
    assert_eq!("SET_PITCH: bbb".parse(), Ok(Action::SetPitch(Style::Bbb)));
    for (text, hint) in
        [("item:glove", "lun or ling"), ("set_bs", "set_bs:off"), ("roll:2", "read")]
    {
        assert!(text.parse::<Action>().unwrap_err().to_string().contains(hint), "{text}");
    }
}

#[test]
fn a_play_is_written_with_the_names_of_the_wire() {
    let play = field(0, "--3").roll(Face::Single);
    assert_eq!(
        serde_json::json!(play),
        serde_json::json!({
            "side": "first", "inning": 1, "action": "roll", "die": "main", "face": "1B",
            "result": "1B", "bs_face": null, "bs_outcome": null, "bs_out": null,
            "item_result": null, "die_value": null, "advanced": null,
            "base_events": [{"from": 3, "to": 4}, {"from": 0, "to": 1}, {"score": 1}],
        })
    );
}
