use std::sync::Arc;
use std::time::Duration;

use model::{GameKind, Verdict};
use referee::{Answer, Fault, exam};
use tokio::sync::Semaphore;

/// The house is listed as the ladder ranks it, weakest first; the engine's own tests show that.
#[tokio::test(flavor = "multi_thread")]
async fn the_exam_orders_the_house_as_the_ladder_does() {
    let (house, cores) = (engine::house_players(GameKind::Othello), Arc::new(Semaphore::new(2)));
    let sittings = house.iter().map(|player| exam::yardstick(player.house, &cores));
    let scores = futures::future::try_join_all(sittings).await.unwrap();
    assert!(scores.is_sorted_by(|weak, strong| weak.score.lost > strong.score.lost), "{scores:#?}");
    assert!(scores.iter().all(|yardstick| yardstick.score.legal == 1.0));
}

#[test]
fn best_moves_lose_nothing_and_no_move_costs_as_much_as_the_worst() {
    let (mut best, mut worst, mut silent) = (Vec::new(), Vec::new(), Vec::new());
    for (paper, question) in exam::papers().zip(engine::othello::exam()) {
        let mark = |action| paper.mark(&Answer::new(action, Duration::ZERO)).unwrap();
        assert_eq!(paper.table().legal_moves(paper.side()).len(), question.values.len());
        best.push(mark(Ok(question.values[0].action.to_string())));
        worst.push(mark(Ok(question.values.last().unwrap().action.to_string())));
        let (verdict, message) = (Verdict::NoMove, "Nothing.".into());
        silent.push(mark(Err(Fault::Agent { verdict, message, detail: None })));
    }
    let [perfect, worst, silent] = [&best, &worst, &silent].map(|answers| exam::score(answers));
    assert_eq!((perfect.legal, perfect.best, perfect.lost_high), (1.0, 1.0, 0.0));
    assert_eq!((worst.legal, worst.best, silent.legal, silent.best), (1.0, 0.0, 0.0, 0.0));
    assert!(worst.lost > 5.0 && silent.lost == worst.lost);

    // Half lose 0 and half 4: a standard error of 2/7, and t is 2.01.
    best.iter_mut().step_by(2).for_each(|answer| answer.lost = 4.0);
    let mixed = exam::score(&best);
    assert_eq!((mixed.best, mixed.lost_low, mixed.lost, mixed.lost_high), (0.5, 1.43, 2.0, 2.57));
}
