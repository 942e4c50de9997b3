// outflank: stays-running
// Without the line above, the program is started afresh for each move.

// Reads a line of JSON and writes one move. Anything else belongs on standard error.
const readline = require("node:readline");

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  console.error("I am", request.player);
  const legalMoves = request.turns_list;
  console.log(legalMoves[Math.floor(Math.random() * legalMoves.length)]);
});
