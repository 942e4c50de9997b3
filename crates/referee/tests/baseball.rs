//! The referee on a game with chance, hidden actions and several actions in a row.

use engine::House;
use model::{Status, Verdict};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use referee::{Entry, Referee, Refusal, Sight, Table, table};
use rules::baseball::{AWAY, Baseball, HOME, Options};
use rules::{BySide, GameKind, Illegal, Seed};

fn start(seed: u8) -> Box<dyn Table> {
    table(GameKind::Baseball, r#"{"innings":3}"#, &Seed([seed; 32])).unwrap()
}

/// A whole game between random players, asked as the arena asks them.
fn played(seed: u8) -> Box<dyn Table> {
    let mut table = start(seed);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed.into());
    while let Some(side) = table.to_ask() {
        let action = table.thought(House::Random, side)(&mut rng);
        table.play(side, &action).unwrap();
    }
    table
}

fn players() -> BySide<String> {
    BySide::new("away".into(), "home".into())
}

#[test]
fn options_are_checked_at_the_start() {
    let start = |options| table(GameKind::Baseball, options, &Seed::default());
    assert!(start("{}").is_ok());
    let error = start(r#"{"innings":12}"#).err().unwrap();
    assert!(error.to_string().contains("innings must be from 1 to 9"));
}

#[test]
fn the_fielding_side_is_asked_first_and_its_answer_is_no_move() {
    let mut table = start(1);
    assert_eq!((table.to_move(), table.to_ask()), (Some(AWAY), Some(HOME)));
    let before = (table.record(players()), table.sight(None), table.sight(Some(AWAY)));

    table.play(HOME, " SET_PITCH:SSS\n").unwrap();
    assert_eq!((table.to_ask(), table.ply(), table.seq()), (Some(AWAY), 0, 1));
    assert_eq!((table.record(players()), table.sight(None), table.sight(Some(AWAY))), before);
    let Sight::Situation(own) = table.sight(Some(HOME)) else { panic!("baseball has no board") };
    assert_eq!(own["pitch"], "sss");

    table.play(AWAY, "roll").unwrap();
    assert_eq!((table.moves(), table.public_seqs()), (vec!["roll".into()], vec![1]));
    assert_eq!(table.log_from(0)[0], Entry { side: HOME, action: "set_pitch:sss".into() });
}

#[test]
fn play_does_not_wait_for_a_hidden_action() {
    let mut table = start(1);
    table.play(AWAY, "roll").unwrap();
    assert_eq!((table.to_ask(), table.legal_moves(HOME)), (Some(AWAY), vec![]));
    assert!(table.play(HOME, "set_pitch:bb").is_err());
    assert_eq!(table.seq(), 1);
}

#[test]
fn each_half_is_one_style_and_then_a_run_of_the_other_sides_actions() {
    for table in (0..20).map(played) {
        let log = table.log_from(0);
        let halves: Vec<_> = log.split(|entry| entry.action.starts_with("set_pitch")).collect();
        assert!(halves[0].is_empty() && halves.len() > 5);
        for (half, side) in halves[1..].iter().zip([AWAY, HOME].into_iter().cycle()) {
            assert!(!half.is_empty() && half.iter().all(|entry| entry.side == side));
        }
        let public: Vec<_> = halves.concat().into_iter().map(|entry| entry.action).collect();
        assert_eq!((table.ply(), table.moves()), (public.len(), public));
    }
}

#[test]
fn a_log_and_its_seed_replay_the_game_whatever_is_refused_meanwhile() {
    for seed in 0..20 {
        let (original, mut replay) = (played(seed), start(seed));
        for entry in original.log_from(0) {
            let batting = replay.to_move().unwrap();
            assert_eq!(
                replay.play(!batting, "roll"),
                Err(Refusal::Illegal { action: "roll".into(), why: Illegal::OutOfTurn })
            );
            assert!(matches!(replay.play(batting, "bunt"), Err(Refusal::Unreadable(_))));
            replay.play(entry.side, &entry.action).unwrap();
        }
        let record = replay.record(players());
        assert_eq!((record.status, record.verdict), (Status::Finished, Some(Verdict::Ok)));
        assert!(record.winner.is_some());
        assert_eq!(
            (record, replay.sight(None)),
            (original.record(players()), original.sight(None))
        );
    }
}

#[test]
fn the_seed_decides_a_game_between_the_same_players() {
    let moves = |seed, rng| {
        let mut referee = Referee::<Baseball>::new(&Options::default(), &Seed([seed; 32]));
        let houses = BySide::from_fn(|_| House::Level(1));
        referee.play_out(houses, &mut Xoshiro256PlusPlus::seed_from_u64(rng));
        referee.moves().collect::<Vec<_>>()
    };
    assert_eq!(moves(1, 1), moves(1, 2));
    assert_ne!(moves(1, 1), moves(2, 1));
}

#[test]
fn the_fielding_side_can_forfeit_out_of_turn() {
    let mut table = start(1);
    table.forfeit(HOME, Verdict::TimeLimit, None);
    assert_eq!((table.to_ask(), table.outcome().unwrap().winner), (None, Some(AWAY)));
    assert!(table.play(HOME, "set_pitch:bb").is_err());
}
