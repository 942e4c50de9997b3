use super::*;

/// The top of an inning of a nine-inning game.
fn top(inning: i64, away: u32, home: u32) -> Baseball {
    let mut game = Baseball::start(&Options::new(9, inning).unwrap(), &Seed::default());
    game.situation.scores = BySide::new(away, home);
    game
}

fn bottom(inning: i64, away: u32, home: u32, bases: &str) -> Baseball {
    let mut game = top(inning, away, home);
    game.retire_side();
    game.situation.bases = on(bases);
    game
}

#[test]
fn the_third_out_clears_the_field_and_changes_sides() {
    let mut game = field(0, "123");
    game.roll(Face::Double);
    assert_eq!(game.retire_side().advanced, Some(Ended::Half));
    assert_eq!((game.to_move(), game.situation.inning), (Some(HOME), 1));
    assert_eq!((game.state(), game.situation.plate_seq), ((0, on("---"), 2), 0));
    game.retire_side();
    assert_eq!((game.to_move(), game.situation.inning), (Some(AWAY), 2));
    assert_eq!(game.situation.line_score, BySide::new(vec![2, 0], vec![0]));
}

#[test]
fn home_does_not_bat_when_it_leads_after_the_last_top() {
    let mut game = top(9, 1, 2);
    assert_eq!(game.roll(Face::Single).advanced, None);
    assert_eq!(game.retire_side().advanced, Some(Ended::Match));
    assert_eq!((game.to_move(), game.winner()), (None, Some(HOME)));
    assert_eq!((game.situation.winner, game.situation.batter.phase), (Some(HOME), Phase::Done));
    assert_eq!(game.offered(AWAY) + &game.offered(HOME), "");
    assert_eq!(game.refusal(AWAY, "roll"), Illegal::GameOver);
    assert_eq!(game.refusal(HOME, "set_pitch:bb"), Illegal::GameOver);
}

#[test]
fn away_wins_only_after_the_bottom() {
    let mut game = bottom(9, 5, 0, "---");
    assert_eq!(game.retire_side().advanced, Some(Ended::Match));
    assert_eq!(game.situation.winner, Some(AWAY));
}

#[test]
fn runners_behind_the_winning_run_score_only_on_a_home_run() {
    for (away, face, home, after) in [
        (0, Face::Triple, 1, "123"),
        (1, Face::Triple, 2, "-23"),
        (2, Face::Triple, 3, "--3"),
        (0, Face::HomeRun, 4, "---"),
    ] {
        let mut game = bottom(9, away, 0, "123");
        assert_eq!(game.roll(face).advanced, Some(Ended::Match));
        assert_eq!((game.scores().0, game.situation.bases), ([away, home], on(after)));
    }
}

#[test]
fn an_item_can_bring_the_winning_run_home() {
    for (item, pips) in [("mist", 2), ("sac", 1)] {
        let mut game = bottom(9, 0, 0, "-23");
        assert_eq!(game.item(item, pips).advanced, Some(Ended::Match));
        assert_eq!(game.scores().0, [0, 1]);
    }
}

#[test]
fn an_earlier_inning_does_not_stop_at_the_lead() {
    let mut game = bottom(8, 0, 0, "123");
    assert_eq!(game.roll(Face::Triple).advanced, None);
    assert_eq!(game.scores().0, [0, 3]);
}

#[test]
fn both_halves_of_an_extra_inning_start_with_two_runners() {
    let mut game = bottom(9, 0, 0, "---");
    for (inning, side) in [(10, AWAY), (10, HOME), (11, AWAY), (11, HOME)] {
        game.retire_side();
        assert_eq!((game.situation.inning, game.to_move()), (inning, Some(side)));
        assert_eq!(game.state(), (0, on("12-"), 0));
    }
    assert_eq!(game.roll(Face::Double).advanced, Some(Ended::Match));
}
