use super::{Generator, Position};

/// [`Game::perft`](crate::Game::perft) on bare positions. Every move but the last is played.
#[inline(always)]
pub(super) fn perft(generator: impl Generator, position: Position, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => last_ply(generator, position),
        _ => descend(generator, position, depth),
    }
}

/// With no move there is still one leaf: a pass, or the end of the game.
#[inline(always)]
fn last_ply(generator: impl Generator, position: Position) -> u64 {
    generator.legal(position).len().max(1) as u64
}

fn descend(generator: impl Generator, position: Position, depth: u32) -> u64 {
    generator.enter(
        #[inline(always)]
        move || {
            let legal = generator.legal(position);
            if legal.0 == 0 {
                let is_over = generator.legal(position.pass()).0 == 0;
                return if is_over { 1 } else { perft(generator, position.pass(), depth - 1) };
            }
            let mut leaves = 0;
            for square in legal {
                leaves += perft(generator, generator.play_unchecked(position, square), depth - 1);
            }
            leaves
        },
    )
}
