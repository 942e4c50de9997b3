"""Plays Othello in kaggle-environments between two HTTP agents, and prints its CPU seconds.

    kaggle_moves.py AGENT_URL GAMES

Start-up is not counted, and one environment with its pool of workers serves every game.
"""

import importlib
import os
import sys


def cpu_seconds() -> float:
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


def main(url: str, games: int) -> None:
    # By name, since it is installed only in the benchmark's own environment.
    kaggle = importlib.import_module("kaggle_environments")
    othello = kaggle.make("open_spiel_othello", {"includeLegalActions": True})
    before = cpu_seconds()
    for _ in range(games):
        othello.run([url, url])
        if not othello.os_state.is_terminal():
            sys.exit(f"A game was not played to its end: {othello.state}")
    # The workers make the calls, and their time is counted once they have been waited for.
    othello.pool.close()
    othello.pool.join()
    print(cpu_seconds() - before)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
