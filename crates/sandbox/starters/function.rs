use std::hash::{BuildHasher, RandomState};

use outflank::Request;

/// Returns one of `legal_moves`.
///
/// `board[row][column]` is '.' if empty, or a side: 'X' or '0'. Row 0 is the top, so "d3" is
/// `board[2][3]`. Baseball has no board: see `request.situation`.
fn choose_move(board: &[Vec<char>], legal_moves: &[String], request: &Request) -> String {
    let mine = board.iter().flatten().filter(|&&cell| cell == request.player).count();
    // What you print is shown beside the move.
    println!("I am {} and hold {mine} cells", request.player);

    let is_corner = |name: &&String| ["a1", "h1", "a8", "h8"].contains(&name.as_str());
    let corner = legal_moves.iter().find(is_corner).filter(|_| request.game == "othello");
    let random = RandomState::new().hash_one(request.ply) as usize;
    corner.unwrap_or(&legal_moves[random % legal_moves.len()]).clone()
}
