use super::{Generator, Position};

/// [`Game::perft`](crate::Game::perft) on bare positions. Every move but the last is played.
pub(super) fn perft(generator: impl Generator, position: Position, depth: u32) -> u64 {
    let mut counter = Counter { generator, leaves: 0, waiting: [position; 256], count: 0 };
    match depth {
        0 => return 1,
        1 => counter.count = 1,
        _ => counter.descend(position, depth),
    }
    counter.count_waiting();
    counter.leaves
}

struct Counter<G> {
    generator: G,
    leaves: u64,
    /// Positions one ply from the end. Playing a move and counting its replies is one long chain
    /// of dependent instructions; done in two loops, the processor overlaps many of each.
    waiting: [Position; 256],
    count: usize,
}

impl<G: Generator> Counter<G> {
    fn descend(&mut self, position: Position, depth: u32) {
        let generator = self.generator;
        generator.enter(
            #[inline(always)]
            move || {
                let legal = generator.legal(position);
                if legal.0 == 0 {
                    self.leaves += match generator.legal(position.pass()).0 {
                        0 => 1,
                        _ => perft(generator, position.pass(), depth - 1),
                    };
                } else if depth > 2 {
                    for square in legal {
                        self.descend(generator.play_unchecked(position, square), depth - 1);
                    }
                } else {
                    let mut count = self.count;
                    for square in legal {
                        self.waiting[count] = generator.play_unchecked(position, square);
                        count += 1;
                    }
                    self.count = count;
                    if count > self.waiting.len() - 64 {
                        self.count_waiting();
                    }
                }
            },
        )
    }

    fn count_waiting(&mut self) {
        let generator = self.generator;
        generator.enter(
            #[inline(always)]
            || {
                let mut leaves = 0;
                for &position in &self.waiting[..std::mem::take(&mut self.count)] {
                    // With no move there is still one leaf: a pass, or the end of the game.
                    leaves += generator.legal(position).len().max(1) as u64;
                }
                self.leaves += leaves;
            },
        )
    }
}
