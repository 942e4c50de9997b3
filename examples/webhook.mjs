// A webhook agent: takes an Othello corner if it can, else any legal move.
//
// Usage: node examples/webhook.mjs [PORT] [HOST]

import { createServer } from "node:http";
import { argv, stdout } from "node:process";
import { json } from "node:stream/consumers";

const CORNERS = new Set(["a1", "a8", "h1", "h8"]);

/**
 * Picks one of the legal moves. docs/agent-protocol.md lists the fields.
 * @param {{ turns_list: string[] }} request
 */
function chooseMove({ turns_list: legal }) {
  const corners = legal.filter((move) => CORNERS.has(move));
  const choices = corners.length > 0 ? corners : legal;
  return choices[Math.floor(Math.random() * choices.length)];
}

const server = createServer(async (request, response) => {
  try {
    const move = chooseMove(await json(request));
    response.setHeader("Content-Type", "application/json");
    response.end(JSON.stringify({ move }));
  } catch (error) {
    response.writeHead(400).end(String(error));
  }
});

// Keeps the connection while the opponent thinks.
server.keepAliveTimeout = 120_000;

const [port = "9002", host = "127.0.0.1"] = argv.slice(2);
server.listen(Number(port), host, () => {
  stdout.write(`Listening on http://${host}:${server.address().port}\n`);
});
