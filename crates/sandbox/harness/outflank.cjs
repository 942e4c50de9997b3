// Checks bot.js, and runs it as a whole program or as a function.
"use strict";
const fs = require("node:fs");

const [task, style] = process.argv.splice(2);

// Hands over the function, whether or not its author exported it.
const EPILOGUE = `
;globalThis.outflankChoose = typeof chooseMove === "function" ? chooseMove
  : typeof choose_move === "function" ? choose_move : undefined;`;

// Node tells a script from a module by the file's name, so the source gets the name that fits.
function compile() {
  const source = fs.readFileSync("bot.js", "utf8");
  const { spawnSync } = require("node:child_process");
  let name = "bot.cjs";
  try {
    require("node:vm").compileFunction(source.replace(/^#!/, "//"), [], { filename: "bot.js" });
  } catch (error) {
    if (!/^\s*(import|export)\b|\bawait\b/m.test(source)) {
      console.error(error.stack.replace(/\n +at .*/g, ""));
      process.exit(1);
    }
    name = "bot.mjs";
    fs.writeFileSync(name, source);
    const log = fs.openSync("check.log", "w");
    if (spawnSync(process.execPath, ["--check", name], { stdio: [0, log, log] }).status !== 0) {
      console.error(fs.readFileSync("check.log", "utf8").replace(/\n +at [^]*/, ""));
      process.exit(1);
    }
  }
  fs.writeFileSync(name, style === "function" ? source + EPILOGUE : source);
}

// Merely importing node:process opens stdin, after which a read fails rather than wait for input.
const openStdin = Object.getOwnPropertyDescriptor(process, "stdin").get;
Object.defineProperty(process, "stdin", {
  get() {
    const stdin = openStdin.call(process);
    stdin._handle?.setBlocking(true);
    return stdin;
  },
});

function* lines() {
  const chunk = Buffer.alloc(1 << 16);
  let text = "";
  for (let count; (count = fs.readSync(0, chunk)) > 0; ) {
    const parts = (text + chunk.toString("utf8", 0, count)).split("\n");
    text = parts.pop();
    yield* parts;
  }
}

const items = (field) => (field ? field.split(",") : []);

async function serve() {
  // Written at once, so that each move's log is whole before its answer.
  const log = new (require("node:stream").Writable)({
    write(bytes, _, done) {
      fs.writeFileSync(2, bytes);
      done();
    },
  });
  for (const name of ["stdout", "stderr"]) Object.defineProperty(process, name, { value: log });
  const bot = fs.existsSync("bot.mjs") ? await import("./bot.mjs") : require("./bot.cjs");
  const choose = globalThis.outflankChoose ?? bot.chooseMove ?? bot.choose_move ?? bot.default ?? bot;
  if (typeof choose !== "function") throw new TypeError("chooseMove is not a function");
  for (const line of lines()) {
    const [player, game, id, limit, rows, legal, history, situation] = line.split("\t");
    const moves = items(history);
    const request = { player, game, game_id: id, ply: moves.length, moves, time_limit_ms: +limit };
    if (situation) request.situation = JSON.parse(situation);
    const board = items(rows).map((row) => [...row]);
    const move = String((await choose(board, items(legal), request)) ?? "");
    if (!move.trim()) {
      console.error("chooseMove returned no move.");
      break;
    }
    fs.writeFileSync(1, `${move}\n`);
  }
  process.exit(0);
}

if (task === "compile") {
  compile();
} else if (style === "function") {
  serve();
} else {
  process.argv[1] = require.resolve(fs.existsSync("bot.mjs") ? "./bot.mjs" : "./bot.cjs");
  require("node:module").runMain();
}
