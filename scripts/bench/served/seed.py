"""Fills an arena's migrated SQLite database with agents and a history of finished games.

    seed.py describe DATABASE              prints what a seeded database depends on
    seed.py seed DATABASE OUTFLANK GAMES   seeds it, and prints its agents and rivals as JSON

The `moves` and `logs` tables stay empty: a page reads a finished game from its row alone.
"""

import itertools
import json
import random
import sqlite3
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing

AGENTS = 1000
OPPONENTS = 50
RATING_POINTS = 100
RECORDS = 4000
YEAR_MS = 365 * 86_400_000
START = int(time.time() * 1000) - YEAR_MS

MANNERS = ["Swift", "Patient", "Greedy", "Quiet", "Bold", "Wary", "Deep", "Lucky", "Keen", "Sly"]
ANIMALS = ["otter", "heron", "badger", "lynx", "magpie", "gecko", "mink", "ibis", "tapir", "wren"]
IDEAS = ["corners", "mobility", "parity", "edges", "frontier", "tempo", "wedges", "stability"]

Row = dict[str, object]
Matchup = tuple[str, str]

luck = random.Random(1)


def digits(number: int, count: int) -> str:
    return f"{number:0{count}x}"


def insert(db: sqlite3.Connection, table: str, rows: Iterable[Row]) -> None:
    rows = iter(rows)
    first = next(rows)
    db.executemany(
        f"INSERT INTO {table} ({', '.join(first)}) VALUES ({', '.join('?' * len(first))})",
        (tuple(row.values()) for row in itertools.chain([first], rows)),
    )


def endings(outflank: str) -> dict[str | None, list[Row]]:
    """The last columns of real games, by their winner."""
    match = [outflank, "match", "random", "random", "--json", "--seed=1", f"--games={RECORDS}"]
    by_winner = defaultdict(list)
    for line in subprocess.run(match, check=True, capture_output=True).stdout.splitlines():
        record = json.loads(line)
        by_winner[record["winner"]].append(
            {
                "moves": ",".join(record["moves"]),
                "first_score": record["scores"][0],
                "second_score": record["scores"][1],
                "winner": record["winner"],
                "verdict": record["verdict"],
            }
        )
    return by_winner


def schedule(agents: list[str], pairs: int) -> tuple[list[Matchup], list[Matchup]]:
    """Gives every pair in the order played, and the rivals.

    Rivals meet often enough to fill a head-to-head page at either size, so that the two sizes are
    compared on the same page.
    """
    steps = luck.sample(range(1, AGENTS // 2), OPPONENTS // 2)
    matchups = [(a, agents[(i + step) % AGENTS]) for step in steps for i, a in enumerate(agents)]
    rivals = matchups[:AGENTS]
    played = matchups + rivals * ((pairs - len(matchups)) // 2 // AGENTS)
    played += luck.choices(matchups, k=pairs - len(played))
    luck.shuffle(played)
    return played, rivals


class History:
    """Plays out pairs between agents of known strength, and keeps the totals."""

    def __init__(self, outflank: str, strengths: dict[str, int]) -> None:
        self.endings = endings(outflank)
        self.strengths = strengths
        self.totals: defaultdict[Matchup, Counter[str]] = defaultdict(Counter)
        self.latest: dict[Matchup, tuple[int, list[str]]] = {}

    def winner(self, first: str, second: str) -> str | None:
        if luck.random() < 0.04:
            return None
        odds = 10 ** ((self.strengths[first] - self.strengths[second]) / 400)
        return "first" if luck.random() < odds / (1 + odds) else "second"

    def games(self, played: list[Matchup]) -> Iterator[Row]:
        for number, (a, b) in enumerate(played):
            at = START + number * YEAR_MS // len(played)
            self.latest[a, b], self.latest[b, a] = (at, []), (at, [])
            for order, (first, second) in enumerate([(a, b), (b, a)]):
                winner = self.winner(first, second)
                for side, sides in [("first", (first, second)), ("second", (second, first))]:
                    result = "draws" if winner is None else "wins" if winner == side else "losses"
                    self.totals[sides][result] += 1
                    self.latest[sides][1].append(result)
                yield {
                    "id": digits(2 * number + order, 7) + digits(luck.getrandbits(36), 9),
                    "game": "othello",
                    "options": "{}",
                    "seed": luck.randbytes(32).hex(),
                    "purpose": "ladder",
                    "pair": digits(number, 16),
                    "matchup": matchup(a, b),
                    "replays": 0,
                    "first_agent": first,
                    "first_version": 1,
                    "second_agent": second,
                    "second_version": 1,
                    "status": "finished",
                    "created_at": at - 5000,
                    "lease_until": 0,
                    "finished_at": at - 1 + order,
                    **luck.choice(self.endings[winner]),
                }


def matchup(a: str, b: str) -> str:
    return f"othello:{min(a, b)}:{max(a, b)}"


def tally(results: Counter[str]) -> Row:
    return {result: results[result] for result in ("wins", "draws", "losses")}


def enter(db: sqlite3.Connection, agent: str, name: str, rating: int, results: Counter[str]) -> None:
    version: Row = {"version": 1, "created_at": START}
    entry: Row = {"agent": agent, "game": "othello"}
    profile: Row = {
        "id": agent,
        "name": name,
        "name_key": name.lower(),
        "description": "Plays for {} and {}, and never gives up {}.".format(*luck.sample(IDEAS, 3)),
        "built_in": False,
        "games_at_once": 4,
    }
    insert(db, "agents", [profile | version])
    # Any other recipe needs a sealed address or a model, and no seeded agent is ever asked to move.
    insert(db, "versions", [version | {"agent": agent, "recipe": '{"kind":"random"}'}])
    ratings = [rating + luck.randint(-60, 60) for _ in range(RATING_POINTS)]
    times = range(START, START + YEAR_MS, YEAR_MS // RATING_POINTS)
    insert(db, "ratings", (entry | {"at": at, "rating": r} for at, r in zip(times, ratings)))
    # Only the card of an agent that has answered looks up its faults, as a webhook's would.
    standing: Row = {"status": "active", "rating": ratings[-1], "answers": 30 * results.total()}
    insert(db, "entries", [entry | standing | tally(results)])


def record_meetings(db: sqlite3.Connection, history: History) -> None:
    for (agent, opponent), (at, results) in history.latest.items():
        key: Row = {"agent": agent, "game": "othello", "opponent": opponent}
        insert(db, "rivalries", [key | tally(history.totals[agent, opponent]) | {"met_at": at}])
        counted: Row = {
            "version": 1,
            "counted_at": at,
            "stale": False,
            "timed_moves": 60,
            "micros": 60 * luck.randint(1000, 900_000),
            "measured_moves": 0,
            "memory_kb": 0,
        }
        insert(db, "counted", [key | tally(Counter(results)) | counted])


def seed(db: sqlite3.Connection, outflank: str, games: int) -> None:
    db.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -500000")
    # The built-in agents began their placement while the schema was made.
    for table in ("pairs", "games", "moves", "rivalries", "counted", "ratings", "reviews"):
        db.execute(f"DELETE FROM {table}")
    db.execute("UPDATE entries SET rating = NULL, wins = 0, draws = 0, losses = 0")

    names = {
        digits(luck.getrandbits(40), 10): f"{luck.choice(MANNERS)} {luck.choice(ANIMALS)} {number}"
        for number in range(AGENTS)
    }
    history = History(outflank, {agent: round(luck.gauss(1500, 200)) for agent in names})
    played, rivals = schedule(list(names), games // 2)
    insert(db, "games", history.games(played))
    closed: Row = {"game": "othello", "requested": True, "open_games": 0}
    pairs = (
        closed | {"id": digits(number, 16), "matchup": matchup(a, b), "a": a, "b": b}
        for number, (a, b) in enumerate(played)
    )
    insert(db, "pairs", pairs)
    record_meetings(db, history)

    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (agent, _), results in history.totals.items():
        totals[agent] += results
    for agent, name in names.items():
        enter(db, agent, name, history.strengths[agent], totals[agent])
    # Nothing is to be played while pages are timed.
    db.execute("UPDATE entries SET placed = TRUE")
    db.commit()
    json.dump({"agents": list(names.items()), "rivals": rivals}, sys.stdout)


def describe(db: sqlite3.Connection) -> None:
    for query in (
        "SELECT hex(checksum) FROM _sqlx_migrations ORDER BY version",
        "SELECT agent, game FROM entries ORDER BY agent, game",
    ):
        print(db.execute(query).fetchall())


if __name__ == "__main__":
    with closing(sqlite3.connect(sys.argv[2])) as database:
        if sys.argv[1] == "describe":
            describe(database)
        else:
            seed(database, sys.argv[3], int(sys.argv[4]))
