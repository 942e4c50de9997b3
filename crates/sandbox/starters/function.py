import random
from typing import Any


def choose_move(board: list[list[str]], legal_moves: list[str], request: dict[str, Any]) -> str:
    """Returns one of legal_moves.

    board[row][column] is "." if empty, or a side: "X" or "0". Row 0 is the top, so "d3" is
    board[2][3]. Baseball has no board: see request["situation"].
    """
    me = request["player"]
    mine = sum(row.count(me) for row in board)
    print(f"I am {me} and hold {mine} cells")  # What you print is shown beside the move.

    for corner in ("a1", "h1", "a8", "h8"):
        if request["game"] == "othello" and corner in legal_moves:
            return corner
    return random.choice(legal_moves)
