"""A webhook agent: takes an Othello corner if it can, else any legal move.

Usage: python3 examples/webhook.py [PORT] [HOST]
"""

from __future__ import annotations

import json
import random
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

CORNERS = {"a1", "a8", "h1", "h8"}


def choose_move(request: dict[str, Any]) -> str:
    """Pick one of the legal moves. docs/agent-protocol.md lists the fields."""
    legal: list[str] = request["turns_list"]
    return random.choice([move for move in legal if move in CORNERS] or legal)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # keeps the connection between moves
    disable_nagle_algorithm = True  # or each reply's body waits 40 ms for an ACK

    def do_POST(self) -> None:
        try:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            reply = json.dumps({"move": choose_move(request)}).encode()
        except (ValueError, KeyError, TypeError, IndexError) as error:
            self.send_error(400, explain=repr(error))
            return
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Log only errors."""


class Server(ThreadingHTTPServer):
    request_queue_size = 128  # many games may start at once


if __name__ == "__main__":
    port = int(sys.argv[1]) if len(sys.argv) > 1 else 9001
    host = sys.argv[2] if len(sys.argv) > 2 else "127.0.0.1"
    with Server((host, port), Handler) as server:
        print(f"Listening on http://{host}:{server.server_port}", flush=True)
        server.serve_forever()
