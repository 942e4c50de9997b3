//! What each action of the batting side does.

use super::bases::{HOME_BASE, PLATE};
use super::dice::{Chance, PIPS, pips_name};
use super::{
    Action, BaseEvent, Batter, Call, CountEnd, Die, Face, Item, ItemResult, Phase, Pitch, Play,
    Situation, Style,
};

/// Plays a batting action that [`Situation::check`] has accepted, and notes it as the last play.
pub(super) fn bat(situation: &mut Situation, action: Action, dice: &mut impl Chance, style: Style) {
    let play = Play::new(situation.batting, situation.inning, action);
    let mut turn = Turn { field: situation, dice, play };
    match action {
        Action::Roll if turn.field.batter.plate => turn.roll(Die::Contact, &Face::CONTACT),
        Action::Roll => turn.roll(Die::Main, &Face::MAIN),
        Action::RollSecond => turn.roll(Die::Second, &Face::SECOND),
        Action::TakeSingle => turn.resolve(Face::Single),
        Action::Swing | Action::Read => turn.pitch(style, action == Action::Swing),
        Action::Use(item) => turn.use_item(item),
        Action::SetMode(on) => {
            turn.field.bs_enabled[turn.play.side] = on;
            turn.field.batter.bs_set = true;
        }
        Action::SetPitch(_) => unreachable!("the batting side is refused a pitch style"),
    }
    let play = turn.play;
    situation.last_play = Some(Play { advanced: situation.settle(), ..play });
}

/// One action while it is worked out.
struct Turn<'a, C> {
    field: &'a mut Situation,
    dice: &'a mut C,
    play: Play,
}

impl<C: Chance> Turn<'_, C> {
    fn pick_up(&mut self, die: Die) -> &mut C {
        self.play.die = Some(die);
        self.field.batter.roll_count += 1;
        self.dice
    }

    fn roll(&mut self, die: Die, faces: &[Face]) {
        let face = self.pick_up(die).throw(faces, Face::name);
        self.play.face = Some(face);
        self.resolve(face);
    }

    fn pitch(&mut self, style: Style, swings: bool) {
        let pitch = self.pick_up(Die::Pitch).throw(&style.faces(), Pitch::name);
        let call = match (pitch, swings) {
            (Pitch::DownTheMiddle | Pitch::JustOutside, true) => Call::Hit,
            (Pitch::ToughStrike | Pitch::FarOutside, true) => Call::Miss,
            (Pitch::DownTheMiddle | Pitch::ToughStrike, false) => Call::Strike,
            (Pitch::JustOutside | Pitch::FarOutside, false) => Call::Ball,
        };
        self.play.bs_face = Some(pitch);
        self.play.bs_outcome = Some(call);

        let batter = &mut self.field.batter;
        (batter.plate, batter.phase) = (true, Phase::Count);
        match call {
            Call::Hit => (batter.phase, batter.bs_hit_ball) = (Phase::Roll, Some(pitch)),
            Call::Ball if batter.balls < 3 => batter.balls += 1,
            Call::Miss | Call::Strike if batter.strikes < 2 => batter.strikes += 1,
            Call::Ball => self.end_count(CountEnd::Walk, Face::Walk),
            Call::Miss => self.end_count(CountEnd::OutSwinging, Face::Out),
            Call::Strike => self.end_count(CountEnd::OutLooking, Face::Out),
        }
    }

    fn end_count(&mut self, end: CountEnd, result: Face) {
        self.play.bs_out = Some(end);
        self.resolve(result);
    }

    fn use_item(&mut self, item: Item) {
        let side = self.play.side;
        self.field.items[side].spend(item);
        self.play.die_value =
            (item != Item::Bat).then(|| self.pick_up(Die::Item).throw(&PIPS, pips_name));
        let result = match (item, self.play.die_value) {
            (Item::Bat, _) => ItemResult::Armed,
            (Item::Steal | Item::Sac, Some(1..=4)) | (Item::Ling, Some(1..=3)) => {
                ItemResult::Success
            }
            (Item::Steal | Item::Sac | Item::Ling, _) => ItemResult::Fail,
            (Item::Mist, Some(1)) => ItemResult::PassedBall,
            (Item::Mist, Some(2)) => ItemResult::WildThrow,
            (Item::Mist, Some(3)) => ItemResult::WildPitch,
            (Item::Mist, Some(6)) => ItemResult::NicePlay,
            (Item::Mist, _) => ItemResult::Nothing,
            (Item::Lun, Some(5)) => ItemResult::Triple,
            (Item::Lun, Some(6)) => ItemResult::HomeRun,
            (Item::Lun, _) => ItemResult::Out,
        };
        self.play.item_result = Some(result);

        let runners = self.field.bases.runners();
        match (item, result) {
            (Item::Bat, _) => self.field.batter.bat_armed = true,
            (Item::Ling, ItemResult::Success) => self.field.items[side].used.clear(),
            (Item::Steal, ItemResult::Success) => self.advance([1].into_iter(), 1),
            (Item::Steal, _) => self.put_out(1),
            (Item::Sac, ItemResult::Success) => {
                self.resolve(Face::Out);
                self.advance(runners, 1);
            }
            (Item::Sac, _) | (_, ItemResult::Out) => self.resolve(Face::Out),
            (_, ItemResult::PassedBall | ItemResult::WildPitch) => self.advance(runners, 1),
            (_, ItemResult::WildThrow) => self.advance(runners, 2),
            (_, ItemResult::NicePlay) if self.field.bases.is_empty() => self.resolve(Face::Out),
            (_, ItemResult::NicePlay) => self.resolve(Face::DoublePlay),
            (_, ItemResult::Triple) => self.resolve(Face::Triple),
            (_, ItemResult::HomeRun) => self.resolve(Face::HomeRun),
            _ => {}
        }
    }

    /// Gives the batter a result. Any but a foul or the either-or brings the next batter up.
    fn resolve(&mut self, face: Face) {
        let batter = &mut self.field.batter;
        let result = if face == Face::Single && batter.bat_armed { Face::Double } else { face };
        self.play.result = Some(result);

        let mut runners = self.field.bases.runners();
        let everyone = runners.clone().chain([PLATE]);
        match result {
            Face::Foul => {
                if batter.plate {
                    (batter.phase, batter.strikes) = (Phase::Count, (batter.strikes + 1).min(2));
                }
                return;
            }
            Face::EitherOr => {
                batter.phase = Phase::Choose;
                return;
            }
            Face::Out => self.put_out(PLATE),
            Face::DoublePlay => {
                self.put_out(PLATE);
                if let Some(lead) = runners.next().filter(|_| self.field.outs < 3) {
                    self.put_out(lead);
                }
            }
            Face::Single | Face::Walk => self.advance(everyone, 1),
            Face::Double => self.advance(everyone, 2),
            Face::Triple => self.advance(everyone, 3),
            Face::HomeRun => self.advance(everyone, HOME_BASE),
        }
        self.field.batter = Batter::default();
        self.field.plate_seq += 1;
    }

    fn put_out(&mut self, base: u8) {
        self.field.bases.set(base, false);
        self.field.outs += 1;
        self.play.base_events.push(BaseEvent::Out { out: base });
    }

    /// Moves `runners`, given from the lead back, by `steps` bases each.
    fn advance(&mut self, runners: impl Iterator<Item = u8>, mut steps: u8) {
        let runs_to_win = self.field.runs_to_win().filter(|_| steps < HOME_BASE);
        let mut runs = 0;
        for from in runners {
            let to = (from + steps).min(HOME_BASE);
            self.field.bases.set(from, false);
            self.field.bases.set(to, true);
            self.play.base_events.push(BaseEvent::Advance { from, to });
            runs += u32::from(to == HOME_BASE);
            // Play stops at the winning run, so those behind it get only as far as it had to go.
            if runs_to_win == Some(runs) {
                steps = to - from;
            }
        }
        if runs > 0 {
            let side = self.play.side;
            self.field.scores[side] += runs;
            *self.field.line_score[side].last_mut().expect("the half has begun") += runs;
            self.play.base_events.push(BaseEvent::Score { score: runs });
        }
    }
}
