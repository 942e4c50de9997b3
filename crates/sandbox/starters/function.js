// Returns one of legalMoves.
//
// board[row][column] is "." if empty, or a side: "X" or "0". Row 0 is the top, so "d3" is
// board[2][3]. Baseball has no board: see request.situation.
function chooseMove(board, legalMoves, request) {
  const mine = board.flat().filter((cell) => cell === request.player).length;
  // What you print is shown beside the move.
  console.log(`I am ${request.player} and hold ${mine} cells`);

  const corner = ["a1", "h1", "a8", "h8"].find((move) => legalMoves.includes(move));
  if (request.game === "othello" && corner) return corner;
  return legalMoves[Math.floor(Math.random() * legalMoves.length)];
}

module.exports = { chooseMove };
