"""A strict stand-in for an outside Othello engine. It plays the first legal square.

Arguments: gtp or nboard, and then a fault to commit when it is asked for a move, if any.
"""

import sys
import time

STEPS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
SQUARES = {f"{'abcdefgh'[column]}{row + 1}": (row, column) for row in range(8) for column in range(8)}
board = {(3, 3): "white", (4, 4): "white", (3, 4): "black", (4, 3): "black"}


def flips(colour: str, square: str) -> list[tuple[int, int]]:
    """The discs that a move would turn."""
    found: list[tuple[int, int]] = []
    start = SQUARES[square]
    for down, right in STEPS:
        line, at = [], (start[0] + down, start[1] + right)
        while board.get(at, colour) != colour:
            line.append(at)
            at = (at[0] + down, at[1] + right)
        if at in board and start not in board:
            found += line
    return found


def play(colour: str, square: str) -> None:
    """Exits on a move that is not legal."""
    turned = flips(colour, square) or sys.exit(f"{square} is not legal for {colour}")
    board.update(dict.fromkeys([*turned, SQUARES[square]], colour))


def choose(colour: str) -> str:
    """The move, or the fault."""
    match sys.argv[2:]:
        case ["crash"]:
            sys.exit("out of cheese")
        case ["stall"]:
            time.sleep(60)
        case [answer]:
            return answer
    return next(square for square in SQUARES if flips(colour, square))


print("Welcome to the stand-in", flush=True)
mover = "black"
for request in sys.stdin:
    match sys.argv[1], request.split():
        case "gtp", ["boardsize", "8"] | ["clear_board"]:
            print("=\r\n\r")
        case "gtp", ["play", colour, square] if square in SQUARES:
            play(colour, square)
            print("=\n")
        case "gtp", ["genmove", colour]:
            square = choose(colour)
            if not sys.argv[2:]:
                play(colour, square)
            print(f"= {square.upper()}\n")
        case "gtp", _:
            print("? unknown command\n")
        case "nboard", ["move", square]:
            if square != "PA":
                play(mover, square.lower())
            mover = "white" if mover == "black" else "black"
        case "nboard", ["ping", number]:
            print("pong", number)
        case "nboard", ["go"]:
            print(f"status thinking\n=== {choose(mover).upper()}/0.00/0.1")
    sys.stdout.flush()
