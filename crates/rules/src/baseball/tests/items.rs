use super::*;

#[test]
fn each_face_of_an_item_has_its_effect() {
    use ItemResult::*;
    for (item, faces, bases, result, outs, after, runs, next_batter) in [
        ("steal", 1..=4, "1-3", Success, 0, "-23", 0, false),
        ("steal", 5..=6, "1-3", Fail, 1, "--3", 0, false),
        ("sac", 1..=4, "1-3", Success, 1, "-2-", 1, true),
        ("sac", 5..=6, "1-3", Fail, 1, "1-3", 0, true),
        ("mist", 1..=1, "1-3", PassedBall, 0, "-2-", 1, false),
        ("mist", 2..=2, "12-", WildThrow, 0, "--3", 1, false),
        ("mist", 3..=3, "12-", WildPitch, 0, "-23", 0, false),
        ("mist", 4..=5, "12-", Nothing, 0, "12-", 0, false),
        ("mist", 6..=6, "12-", NicePlay, 2, "1--", 0, true),
        ("mist", 6..=6, "---", NicePlay, 1, "---", 0, true),
        ("lun", 1..=4, "1--", Out, 1, "1--", 0, true),
        ("lun", 5..=5, "1--", Triple, 0, "--3", 1, true),
        ("lun", 6..=6, "1--", HomeRun, 0, "---", 2, true),
    ] {
        for pips in faces {
            let mut game = field(0, bases);
            game.act("item:bat");
            assert_eq!(game.item(item, pips).item_result, Some(result), "{item} {pips}");
            assert_eq!(game.state(), (outs, on(after), runs), "{item} {pips}");
            assert_eq!(game.situation.plate_seq, u32::from(next_batter), "{item} {pips}");
            assert_eq!(game.situation.batter.bat_armed, !next_batter, "{item} {pips}");
            assert_eq!(game.situation.items[AWAY].stock[&item.parse().unwrap()], 19);
        }
    }
}

#[test]
fn a_bat_doubles_only_this_batters_single() {
    let mut armed = field(0, "---");
    let play = armed.act("item:bat");
    assert_eq!((play.item_result, play.die), (Some(ItemResult::Armed), None));
    armed.roll(Face::Foul);

    for (face, result) in [
        (Face::Single, Face::Double),
        (Face::Double, Face::Double),
        (Face::Walk, Face::Walk),
        (Face::Out, Face::Out),
    ] {
        let mut game = armed.clone();
        assert_eq!(game.roll(face).result, Some(result));
        assert_eq!(game.roll(Face::Single).result, Some(Face::Single));
    }
    armed.roll(Face::EitherOr);
    assert_eq!(armed.act("take1b").result, Some(Face::Double));
}

#[test]
fn ling_renews_the_allowance_half_the_time() {
    for pips in 1..=6 {
        let mut game = field(0, "---");
        game.act("item:bat");
        game.item("mist", 4);
        game.item("ling", pips);
        let items = if pips <= 3 { " item:bat item:mist item:lun" } else { "" };
        assert_eq!(game.offered(AWAY), format!("roll set_bs:on set_bs:off{items}"));
    }
}

#[test]
fn the_allowance_and_the_bat_end_with_the_half() {
    let mut game = field(2, "1--");
    game.act("item:bat");
    assert_eq!(game.item("steal", 6).advanced, Some(Ended::Half));
    assert!(!game.situation.batter.bat_armed);
    game.retire_side();
    game.act("item:bat");
    assert_eq!(game.situation.items.map(|items| items.stock[&Item::Bat]).0, [18, 20]);
}

#[test]
fn refusals_come_in_order_and_differ() {
    let mut game = field(0, "---");
    let mut refusal = |stock, used: &[Item]| {
        game.situation.items[AWAY] =
            Items { stock: [(Item::Steal, stock)].into(), used: used.to_vec() };
        let refusal = game.situation.check_item(Item::Steal).unwrap_err();
        assert_eq!(game.refusal(AWAY, "item:steal"), Illegal::Rule(refusal.message()));
        refusal
    };
    let three = [Item::Steal, Item::Bat, Item::Mist];
    assert_eq!(refusal(0, &three), ItemRefusal::OutOfStock);
    assert_eq!(refusal(1, &three), ItemRefusal::SkillsExhausted);
    assert_eq!(refusal(1, &three[..1]), ItemRefusal::AlreadyUsed);
    assert!(matches!(refusal(1, &[]), ItemRefusal::Unsuitable(_)));
}

#[test]
fn an_item_needs_its_position() {
    for (item, outs, bases) in [
        (Item::Steal, 0, "12-"),
        (Item::Steal, 0, "--3"),
        (Item::Sac, 0, "---"),
        (Item::Sac, 2, "1--"),
        (Item::Ling, 0, "1--"),
    ] {
        let refusal = field(outs, bases).situation.check_item(item);
        assert!(matches!(refusal, Err(ItemRefusal::Unsuitable(_))), "{item} with {bases}");
    }
}
