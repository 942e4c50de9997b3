use serde::{Deserialize, Serialize};

use super::batting::bat;
use super::dice::Dice;
use super::{Action, Actions, Options, Situation, Style};
use crate::{BySide, Game, GameKind, Illegal, Seed, Side};

/// A game of dice baseball: the public situation, and the secrets beside it.
#[derive(Clone, PartialEq, Eq)]
pub struct Baseball {
    pub(super) situation: Situation,
    pub(super) dice: Dice,
    styles: BySide<Style>,
    /// The fielding side has not picked a style in this half, and nothing has been pitched in it.
    style_open: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct View {
    #[serde(flatten)]
    pub situation: Situation,
    /// The half's pitch style, for the fielding side alone.
    pub pitch: Option<Style>,
}

impl Baseball {
    /// A game that is played elsewhere, for asking a player about. It has other dice, and takes the
    /// fielding side's style to be `pitch` and still open.
    pub fn seen_at(situation: Situation, pitch: Style) -> Baseball {
        let (dice, styles) = (Dice::new(&Seed::default()), BySide::new(pitch, pitch));
        Baseball { situation, dice, styles, style_open: true }
    }

    fn check(&self, side: Side, action: Action) -> Result<(), Illegal> {
        match action {
            _ if self.to_move().ok_or(Illegal::GameOver)? == side => self.situation.check(action),
            Action::SetPitch(_) if self.style_open => Ok(()),
            Action::SetPitch(_) => {
                Err(Illegal::Rule("the style is picked once a half, before its first pitch"))
            }
            _ => Err(Illegal::OutOfTurn),
        }
    }
}

impl Game for Baseball {
    const KIND: GameKind = GameKind::Baseball;
    const RULES: &str = "\
        Baseball played with dice: three outs end a half, and more runs win. The batting side \
        rolls, or in ball/strike mode swings or reads the pitch. On 1B/? it takes the single \
        (take1b) or gambles on the second die (roll2). It may use three items a half. The \
        fielding side only picks a pitch style.";

    type Action = Action;
    type Actions = Actions;
    type Options = Options;
    type View = View;

    fn start(options: &Options, seed: &Seed) -> Self {
        Baseball {
            situation: Situation::new(*options),
            dice: Dice::new(seed),
            styles: BySide::default(),
            style_open: true,
        }
    }

    #[inline]
    fn to_move(&self) -> Option<Side> {
        self.situation.winner.is_none().then_some(self.situation.batting)
    }

    #[inline]
    fn actions(&self, side: Side) -> Actions {
        if self.to_move() == Some(side) {
            self.situation.actions()
        } else if self.style_open {
            Actions::those(|action| self.check(side, action).is_ok())
        } else {
            Actions::NONE
        }
    }

    fn apply(&mut self, side: Side, action: Action) -> Result<(), Illegal> {
        self.check(side, action)?;
        if let Action::SetPitch(style) = action {
            (self.styles[side], self.style_open) = (style, false);
            return Ok(());
        }
        bat(&mut self.situation, action, &mut self.dice, self.styles[!side]);
        if self.situation.batting != side {
            self.style_open = true;
        } else if matches!(action, Action::Roll | Action::Swing | Action::Read) {
            self.style_open = false;
        }
        Ok(())
    }

    fn view(&self, viewer: Option<Side>) -> View {
        let fielding = viewer.filter(|&side| side != self.situation.batting);
        View { situation: self.situation.clone(), pitch: fielding.map(|side| self.styles[side]) }
    }

    fn scores(&self) -> BySide<u32> {
        self.situation.scores
    }

    fn last_throw(&self) -> Option<&'static str> {
        Some(self.situation.last_play.as_ref().map_or("", |play| play.throw()))
    }

    fn is_hidden(action: Action) -> bool {
        matches!(action, Action::SetPitch(_))
    }
}
