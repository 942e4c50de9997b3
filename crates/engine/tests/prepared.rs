use std::collections::HashSet;

use engine::othello::{exam, openings};
use rules::Game;
use rules::othello::Othello;

#[test]
fn the_openings_are_legal_and_distinct_even_when_turned() {
    let mut seen = HashSet::new();
    for opening in openings() {
        let mut game = Othello::default();
        assert_eq!(opening.len(), 8);
        for &action in opening {
            game.apply(game.to_move().unwrap(), action).unwrap();
        }
        assert!(game.position().images().iter().all(|image| !seen.contains(image)), "{opening:?}");
        seen.insert(game.position());
    }
    assert_eq!(seen.len(), 3000);
}

#[test]
fn the_exam_values_every_legal_move_from_opening_to_endgame() {
    assert_eq!(exam().len(), 50);
    for question in exam() {
        let game = question.game();
        let legal: HashSet<_> = game.actions(game.to_move().unwrap()).collect();
        assert_eq!(legal, question.values.iter().map(|value| value.action).collect());
        assert!(legal.len() >= 4);
        assert!(question.values.is_sorted_by(|a, b| a.discs >= b.discs));
    }
    let (first, last) = (&exam()[0], &exam()[49]);
    assert!(first.moves.len() < 10 && !first.values[0].exact);
    assert!(last.moves.len() > 50 && last.values[0].exact);
}
