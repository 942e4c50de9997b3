use serde::{Deserialize, Serialize};

use super::{AWAY, Action, Bases, Ended, HOME, Item, ItemRefusal, Items, Options, Pitch, Play};
use crate::{BySide, Illegal, Side};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// A new batter is up, or a swing has made contact.
    #[default]
    #[serde(rename = "roll1")]
    Roll,
    /// A count of balls and strikes is under way.
    #[serde(rename = "bs")]
    Count,
    /// The either-or choice is open.
    Choose,
    Done,
}

/// All that starts afresh with each batter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Batter {
    pub phase: Phase,
    /// This batter has faced the pitch die.
    pub plate: bool,
    pub balls: u8,
    pub strikes: u8,
    /// The pitch that was hit.
    pub bs_hit_ball: Option<Pitch>,
    /// Throws of any die for this batter.
    pub roll_count: u32,
    pub bat_armed: bool,
    /// A batter sets the mode only once, so that switching it cannot stall a game.
    pub bs_set: bool,
}

/// Everything public about a game. No secret is kept here, so that no view can leak one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Situation {
    pub options: Options,
    pub inning: u32,
    /// Away in the top of an inning, home in the bottom.
    pub batting: Side,
    /// From 0 to 2: the third out clears the field.
    pub outs: u8,
    pub bases: Bases,
    pub scores: BySide<u32>,
    /// Each side's runs in each half that it has begun.
    pub line_score: BySide<Vec<u32>>,
    pub winner: Option<Side>,
    pub batter: Batter,
    /// Batters finished in this half.
    pub plate_seq: u32,
    /// Whether each side bats in ball/strike mode.
    pub bs_enabled: BySide<bool>,
    pub items: BySide<Items>,
    pub last_play: Option<Play>,
}

impl Situation {
    pub fn new(options: Options) -> Situation {
        Situation {
            options,
            inning: options.start_inning(),
            batting: AWAY,
            outs: 0,
            bases: Bases::default(),
            scores: BySide::default(),
            line_score: BySide::new(vec![0], Vec::new()),
            winner: None,
            batter: Batter::default(),
            plate_seq: 0,
            bs_enabled: BySide::default(),
            items: BySide::default(),
            last_play: None,
        }
    }

    /// The situation after a play that is known with its [`Play::throw`]. So anyone can follow a
    /// game without its secrets.
    pub fn after(&self, action: Action, mut throw: &str) -> Option<Situation> {
        self.winner.is_none().then_some(())?;
        self.check(action).ok()?;
        let mut next = self.clone();
        // This style's die has every kind of pitch.
        super::batting::bat(&mut next, action, &mut throw, super::Style::Bs);
        (next.last_play.as_ref()?.throw() == throw).then_some(next)
    }

    /// What the batting side may do.
    pub fn actions(&self) -> super::Actions {
        super::Actions::those(|action| self.check(action).is_ok())
    }

    /// Whether the batter's way forward is `swing` or `read`.
    pub fn awaits_pitch(&self) -> bool {
        self.batter.phase == Phase::Count
            || (self.is_between_plays() && self.bs_enabled[self.batting])
    }

    /// Whether the mode may be set and items used: no count, contact or choice is pending.
    pub fn is_between_plays(&self) -> bool {
        self.batter.phase == Phase::Roll && !self.batter.plate
    }

    /// The runs with which the batting side would win on the spot, in a half that can end so.
    pub fn runs_to_win(&self) -> Option<u32> {
        (self.batting == HOME && self.is_last_or_extra_inning())
            .then(|| (self.scores[AWAY] + 1).saturating_sub(self.scores[HOME]))
    }

    fn is_last_or_extra_inning(&self) -> bool {
        self.inning >= self.options.innings()
    }

    /// Whether the batting side's stock, its allowance and the position permit an item.
    pub fn check_item(&self, item: Item) -> Result<(), ItemRefusal> {
        let items = &self.items[self.batting];
        items.check(item)?;
        let need = match item {
            Item::Steal if !self.bases.has_runner(1) || self.bases.has_runner(2) => {
                "a steal needs a runner on first, and second free"
            }
            Item::Sac if self.bases.is_empty() || self.outs >= 2 => {
                "a sacrifice needs a runner, and fewer than two outs"
            }
            Item::Ling if items.used.is_empty() => "ling needs an earlier item in this half",
            _ => return Ok(()),
        };
        Err(ItemRefusal::Unsuitable(need))
    }

    /// Whether the batting side of a live game may take an action.
    #[inline(always)]
    pub(super) fn check(&self, action: Action) -> Result<(), Illegal> {
        let choosing = self.batter.phase == Phase::Choose;
        let why = match action {
            Action::SetPitch(_) => "only the fielding side picks the pitch style",
            Action::TakeSingle | Action::RollSecond if choosing => return Ok(()),
            Action::TakeSingle | Action::RollSecond => "the either-or choice is not open",
            _ if choosing => "the either-or choice is open: take1b or roll2",
            Action::Roll if self.awaits_pitch() => "a pitch is coming: swing or read",
            Action::Swing | Action::Read if !self.awaits_pitch() => "no pitch is coming: roll",
            Action::SetMode(_) | Action::Use(_) if !self.is_between_plays() => {
                "this batter has already faced a pitch"
            }
            Action::SetMode(_) if self.batter.bs_set => "this batter has already set the mode",
            Action::Use(item) => {
                return self.check_item(item).map_err(|refusal| Illegal::Rule(refusal.message()));
            }
            _ => return Ok(()),
        };
        Err(Illegal::Rule(why))
    }

    /// After a play: ends the half or the game, if it is over.
    pub(super) fn settle(&mut self) -> Option<Ended> {
        let walk_off = self.runs_to_win() == Some(0);
        if self.outs < 3 && !walk_off {
            return None;
        }
        if !walk_off {
            (self.outs, self.bases) = (0, Bases::default());
        }
        self.batter = Batter::default();
        self.items[self.batting].used.clear();

        // After a top half only home can have won, as it has yet to bat.
        self.winner = self.scores.leader().filter(|&leader| {
            self.is_last_or_extra_inning() && (self.batting == HOME || leader == HOME)
        });
        if self.winner.is_some() {
            self.batter.phase = Phase::Done;
            return Some(Ended::Match);
        }
        self.inning += u32::from(self.batting == HOME);
        self.batting = !self.batting;
        self.plate_seq = 0;
        self.line_score[self.batting].push(0);
        if self.inning > self.options.innings() {
            self.bases = Bases([true, true, false]);
        }
        Some(Ended::Half)
    }
}
