use super::*;

#[test]
fn runners_move_with_the_batter() {
    for (bases, face, outs, after, runs) in [
        ("1-3", Face::Out, 1, "1-3", 0),
        ("1-3", Face::Foul, 0, "1-3", 0),
        ("1-3", Face::Single, 0, "12-", 1),
        ("-23", Face::Walk, 0, "1-3", 1),
        ("12-", Face::Double, 0, "-23", 1),
        ("123", Face::Triple, 0, "--3", 3),
        ("123", Face::HomeRun, 0, "---", 4),
        ("---", Face::DoublePlay, 1, "---", 0),
        ("1-3", Face::DoublePlay, 2, "1--", 0),
    ] {
        let mut game = field(0, bases);
        assert_eq!(game.roll(face).result, Some(face));
        assert_eq!(game.state(), (outs, on(after), runs), "{face:?} with {bases}");
        assert_eq!(game.situation.plate_seq, u32::from(face != Face::Foul));
    }
}

#[test]
fn a_double_play_takes_no_fourth_out() {
    let outs = |before| {
        let play = field(before, "12-").roll(Face::DoublePlay);
        assert_eq!(play.advanced, Some(Ended::Half));
        play.base_events
    };
    assert_eq!(outs(1), [BaseEvent::Out { out: 0 }, BaseEvent::Out { out: 2 }]);
    assert_eq!(outs(2), [BaseEvent::Out { out: 0 }]);
}

#[test]
fn the_either_or_waits_for_a_choice() {
    let mut game = field(0, "---");
    assert_eq!(game.offered(AWAY), "roll set_bs:on set_bs:off item:bat item:mist item:lun");
    game.roll(Face::EitherOr);
    assert_eq!(game.situation.batter.phase, Phase::Choose);
    assert_eq!(game.offered(AWAY), "take1b roll2");
    let play = game.act("take1b");
    assert_eq!((play.die, play.result), (None, Some(Face::Single)));
    assert_eq!(game.state(), (0, on("1--"), 0));
}

#[test]
fn a_batter_sets_the_mode_once_even_after_a_foul() {
    let mut game = field(0, "---");
    game.act("set_bs:off");
    game.roll(Face::Foul);
    assert_eq!(game.offered(AWAY), "roll item:bat item:mist item:lun");
    assert_eq!((game.situation.batter.strikes, game.situation.batter.roll_count), (0, 1));
    game.roll(Face::Out);
    game.act("set_bs:on");
    assert_eq!(game.offered(AWAY), "swing read item:bat item:mist item:lun");
}

#[test]
fn each_side_keeps_its_own_mode() {
    let mut game = field(2, "---");
    game.act("set_bs:on");
    game.item("lun", 1);
    assert!(game.offered(HOME).starts_with("roll "));
    game.retire_side();
    assert!(game.offered(AWAY).starts_with("swing read set_bs:on"));
}

fn at_the_plate() -> Baseball {
    let mut game = field(0, "-2-");
    game.act("set_bs:on");
    game
}

#[test]
fn each_pitch_has_its_call() {
    for (pitch, swung, read) in [
        (Pitch::DownTheMiddle, Call::Hit, Call::Strike),
        (Pitch::ToughStrike, Call::Miss, Call::Strike),
        (Pitch::JustOutside, Call::Hit, Call::Ball),
        (Pitch::FarOutside, Call::Miss, Call::Ball),
    ] {
        for (action, call) in [("swing", swung), ("read", read)] {
            let mut game = at_the_plate();
            assert_eq!(game.pitch(action, pitch).bs_outcome, Some(call));
            assert!(game.situation.batter.plate);
            assert_eq!(game.offered(AWAY), if call == Call::Hit { "roll" } else { "swing read" });
        }
    }
}

#[test]
fn three_strikes_are_an_out_and_four_balls_a_walk() {
    for (action, pitch, count, end, state) in [
        ("swing", Pitch::FarOutside, 3, CountEnd::OutSwinging, (1, on("-2-"), 0)),
        ("read", Pitch::ToughStrike, 3, CountEnd::OutLooking, (1, on("-2-"), 0)),
        ("read", Pitch::FarOutside, 4, CountEnd::Walk, (0, on("1-3"), 0)),
    ] {
        let mut game = at_the_plate();
        for _ in 1..count {
            assert_eq!(game.pitch(action, pitch).bs_out, None);
        }
        assert_eq!(game.pitch(action, pitch).bs_out, Some(end));
        assert_eq!((game.state(), game.situation.batter), (state, Batter::default()));
    }
}

#[test]
fn a_foul_is_a_strike_but_never_the_third() {
    let mut game = at_the_plate();
    for strikes in [1, 2, 2] {
        game.pitch("swing", Pitch::JustOutside);
        assert_eq!(game.situation.batter.bs_hit_ball, Some(Pitch::JustOutside));
        assert_eq!(game.roll(Face::Foul).die, Some(Die::Contact));
        let batter = game.situation.batter;
        assert_eq!((batter.phase, batter.strikes), (Phase::Count, strikes));
    }
}

#[test]
fn the_style_is_picked_once_a_half_before_its_first_pitch() {
    let mut game = at_the_plate();
    assert!(game.offered(HOME).starts_with("set_pitch:bs set_pitch:bbb"));
    assert!(matches!(game.refusal(AWAY, "set_pitch:bb"), Illegal::Rule(_)));
    assert_eq!(game.refusal(HOME, "swing"), Illegal::OutOfTurn);

    let mut late = game.clone();
    late.act("read");
    assert_eq!(late.offered(HOME), "");

    game.apply(HOME, Action::SetPitch(Style::Sss)).unwrap();
    assert!(matches!(game.refusal(HOME, "set_pitch:bb"), Illegal::Rule(_)));
}

#[test]
fn a_side_that_does_not_choose_keeps_its_style() {
    let mut game = field(0, "---");
    game.apply(HOME, Action::SetPitch(Style::Bbb)).unwrap();
    game.retire_side();
    assert_eq!(Side::BOTH.map(|side| game.view(Some(side)).pitch), [Some(Style::Bs), None]);
    game.retire_side();
    assert_eq!(Side::BOTH.map(|side| game.view(Some(side)).pitch), [None, Some(Style::Bbb)]);
    assert_eq!(game.actions(HOME).len(), Style::ALL.len());
}
