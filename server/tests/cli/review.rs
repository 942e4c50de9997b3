use std::process::Command;

use model::{ReviewTotals, ReviewedMove, Side, Slip};
use serde::Deserialize;

use crate::solve::run;

#[derive(Deserialize)]
struct Review {
    scores: [i32; 2],
    totals: [ReviewTotals; 2],
    moves: Vec<ReviewedMove>,
}

#[test]
fn exact_losses_add_up_to_the_result_and_the_weaker_side_loses_more() {
    let mut play = Command::new(env!("CARGO_BIN_EXE_outflank"));
    let games = play.args(["match", "engine:3", "random", "--seed=1", "--json"]).output().unwrap();
    let (ok, out, errors) =
        run(&["review", "--json", "--depth=6", "--exact-from=14"], games.stdout);
    assert_eq!((ok, errors.as_str(), out.lines().count()), (true, "", 2));
    for (line, random) in out.lines().zip([1, 0]) {
        let Review { scores: [black, white], totals, moves } = serde_json::from_str(line).unwrap();
        assert!(totals[random].lost > totals[1 - random].lost, "{totals:?}");
        assert!(!moves[0].best.exact && moves.iter().all(|it| it.lost >= 0.0));

        let for_black = |side, discs: f32| if side == Side::First { discs } else { -discs };
        let from = moves.iter().rposition(|it| !it.best.exact).unwrap() + 1;
        let given: f32 = moves[from..].iter().map(|it| for_black(it.side, it.lost)).sum();
        let result = black - white + (black - white).signum() * (64 - black - white);
        assert_eq!(for_black(moves[from].side, moves[from].best.discs) - given, result as f32);
    }
}

#[test]
fn the_move_that_allows_a_wipe_out_is_a_blunder() {
    let game = "d3c3b3d2e1d6d7e3f4";
    let Review { moves, .. } = serde_json::from_str(&run(&["review", "--json"], game).1).unwrap();
    assert_eq!((moves[7].slip, moves[7].played.discs), (Some(Slip::Blunder), -64.0));
    assert_ne!(moves[7].best.action, "e3");

    let (ok, table, errors) = run(&["review"], format!("f5a1\n{game}\n"));
    assert!(
        !ok && errors.starts_with("error: game 1, line 1: move 2: a1 is not legal"),
        "{errors}"
    );
    assert!(table.starts_with("game 2: black against white, 13-0\n"), "{table}");
    assert!(table.contains("  8  white  e3??") && table.contains("white lost "), "{table}");
}
