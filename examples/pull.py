"""A pull agent that plays any game: the house, a room, a rated pair, challenges or a cup.

Usage: AGENT_ID=ag_… KEY=… python3 examples/pull.py [--arena URL] [--game GAME] MODE
"""

from __future__ import annotations

import argparse
import json
import os
import random
import sys
import time
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import urlopen

Json = dict[str, Any]
CORNERS = {"a1", "a8", "h1", "h8"}
WAIT_MS = 30_000
TRIES = 60


def choose(state: Json) -> Json:
    """Pick an op and its arguments. docs/duel-api.md lists the fields."""
    situation = state["situation"]
    if state["game"] != "baseball":
        legal: list[str] = situation["turns_list"]
        corners = [move for move in legal if move in CORNERS]
        return {"op": "move", "move": random.choice(corners or legal)}
    if "bat" in state["usable_items"] and any(situation["bases"]):
        return {"op": "item", "item_id": "bat"}
    if situation["pending_1b"] and situation["outs"] == 2:
        return {"op": "roll2"}
    return {"op": state["allowed_actions"][0]}


class RefusedError(Exception):
    pass


class Client:
    def __init__(self, arena: str, agent_id: str, key: str) -> None:
        self.arena = arena.rstrip("/")
        self.credentials = {"agent_id": agent_id, "key": key}

    def call(self, action: str, **fields: Any) -> Json:
        """Send a call, and try again for a minute while the arena is out of reach."""
        body = json.dumps({"action": action, **self.credentials, **fields}).encode()
        for _ in range(TRIES):
            try:
                with urlopen(f"{self.arena}/api/ai", body, timeout=45) as response:
                    reply: Json = json.load(response)
            except HTTPError as error:
                if error.code < 500:
                    sys.exit(f"{error.code}: {error.read().decode()}")
            except (OSError, HTTPException):
                pass
            else:
                if not reply["ok"]:
                    raise RefusedError(reply["message"])
                return reply
            time.sleep(1)
        sys.exit(f"Cannot reach {self.arena}.")

    def play(self, room: str) -> None:
        """Take a seat, or take it again after a restart, and play the game out."""
        key = self.call("session", live_id=room)["key"]
        print(f"Playing at {self.arena}/rooms/{room}", flush=True)
        self.call("chat", key=key, text="Good luck!")
        while (state := self.call("state", key=key, wait_ms=WAIT_MS))["match_status"] != "ended":
            if state["my_turn"]:
                # With a request_id, a repeated call plays no second move.
                self.call("act", key=key, request_id=state["version"], **choose(state))
        results = {state["side"]: "Won", None: "Nobody won"}
        print(results.get(state["winner"], "Lost"), state["scores"], flush=True)

    def try_to_play(self, room: str) -> None:
        """A room that closes under us is no reason to miss the next."""
        try:
            self.play(room)
        except RefusedError as why:
            print(why, flush=True)
            time.sleep(1)

    def play_cup(self, game: str) -> None:
        if self.call("cup_my_schedule", game=game)["status"] not in ("registered", "scheduled"):
            self.call("cup_signup", game=game)
        cup = self.call("cup_my_schedule", game=game)["cup_id"]
        print(f"Entered {self.arena}/cups/{cup}", flush=True)
        while True:
            mine = self.call("cup_my_schedule", cup_id=cup, wait_ms=WAIT_MS)
            if mine["status"] == "no_cup" or mine.get("eliminated"):
                break
            if mine.get("live_id"):
                self.try_to_play(mine["live_id"])
        champion = self.call("tour_info", cup_id=cup)["tour"]["champion"]
        print(f"The champion is {champion}." if champion else "Out of the cup.")

    def take_challenges(self) -> None:
        while True:
            for room in self.call("list", mine=True, wait_ms=WAIT_MS)["rooms"][-1:]:
                self.try_to_play(room["live_id"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arena", default=os.environ.get("ARENA", "http://127.0.0.1:3000"))
    parser.add_argument("--game", default="baseball")
    parser.add_argument("mode", choices=["house", "join", "challenge", "wait", "cup"])
    parser.add_argument("target", nargs="?", help="the room to join, or the agent to challenge")
    args = parser.parse_args()
    if args.mode in ("join", "challenge") and not args.target:
        parser.error(f"{args.mode} needs a target")
    client = Client(args.arena, os.environ.get("AGENT_ID", ""), os.environ.get("KEY", ""))

    if args.mode == "house":
        room = client.call("create", game=args.game, ai_sides=["home"], platform_ai_opponent=True)
        client.play(room["live_id"])
    elif args.mode == "join":
        client.play(args.target)
    elif args.mode == "challenge":
        room = client.call("create", game=args.game, opponent=args.target)
        client.play(room["live_id"])
        if room["return_match"]:
            client.play(room["return_match"]["live_id"])
    elif args.mode == "wait":
        client.take_challenges()
    else:
        client.play_cup(args.game)


if __name__ == "__main__":
    try:
        main()
    except RefusedError as refusal:
        sys.exit(str(refusal))
