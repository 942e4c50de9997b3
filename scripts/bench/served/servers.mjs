// The servers that a benchmark starts. All listen on loopback, and none outlives the benchmark.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

/** The unit of the times in /proc. */
const TICKS_A_SECOND = 100;

const running = new Set();
process.on("exit", () => running.forEach((child) => child.kill("SIGKILL")));
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => process.exit(1));
}

/** Without the user's proxies and `OUTFLANK_*` settings, which could lead off this machine. */
const env = { PATH: process.env.PATH };

function own(child) {
  running.add(child);
  return child.on("exit", () => running.delete(child));
}

/** Runs a command to its end, and gives its output. */
export async function run(command, ...args) {
  const done = promisify(execFile)(command, args.map(String), { env, maxBuffer: Infinity });
  own(done.child);
  return (await done).stdout;
}

/** Serves `handler` from this process, and gives its address. */
export async function listen(handler) {
  const server = createServer({ keepAliveTimeout: 0 }, handler);
  // Idle connections must not keep a finished benchmark alive.
  server.on("connection", (socket) => socket.unref()).unref();
  await once(server.listen({ host: "127.0.0.1", port: 0, backlog: 4096 }), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

/** A process's parent, its CPU time, and that of its children that have ended. */
export function processInfo(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8")
    .split(") ")
    .at(-1)
    .split(" ")
    .map(Number);
  const seconds = (at) => (fields[at] + fields[at + 1]) / TICKS_A_SECOND;
  return { parent: fields[1], cpuSeconds: seconds(11), childSeconds: seconds(13) };
}

class Server {
  constructor(child, url, startSeconds) {
    Object.assign(this, { child, url, startSeconds });
  }

  /** User and system time so far, of all threads. */
  cpuSeconds() {
    return processInfo(this.child.pid).cpuSeconds;
  }

  /** Resident megabytes. */
  memory() {
    const status = readFileSync(`/proc/${this.child.pid}/status`, "utf8");
    const megabytes = (field) => (new RegExp(`${field}:\\s*(\\d+)`).exec(status)[1] * 1024) / 1e6;
    return { now: megabytes("VmRSS"), peak: megabytes("VmHWM") };
  }

  /** Calls `/api/v1`: a POST if there is a body, else a GET. */
  async api(path, body, bearer) {
    const response = await fetch(`${this.url}/api/v1${path}`, {
      method: body ? "POST" : "GET",
      headers: {
        "content-type": "application/json",
        ...(bearer && { authorization: `Bearer ${bearer}` }),
      },
      body: JSON.stringify(body),
      signal: this.patienceMs && AbortSignal.timeout(this.patienceMs),
    });
    if (!response.ok) {
      const error = new Error(`${path} answered ${response.status}: ${await response.text()}`);
      throw Object.assign(error, { status: response.status });
    }
    return response.json();
  }

  /** The sum of the series at /metrics that begin so. */
  async metric(name) {
    const lines = (await (await fetch(`${this.url}/metrics`)).text()).split("\n");
    const series = lines.filter((line) => line.startsWith(`outflank_${name}`));
    return series.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
  }

  async stop(signal = "SIGTERM") {
    if (this.child.kill(signal)) {
      await once(this.child, "exit");
    }
  }
}

/** Starts a program that prints the address at which it is running. */
export async function start(binary, args = [], settings = {}) {
  const started = performance.now();
  const stdio = ["ignore", "pipe", "inherit"];
  const child = own(spawn(binary, args, { env: { ...env, ...settings }, stdio }));
  for await (const line of createInterface(child.stdout)) {
    const url = /running at (http:\S+)/.exec(line)?.[1];
    if (url) {
      return new Server(child, url, (performance.now() - started) / 1000);
    }
  }
  throw new Error(`${binary} stopped before it was listening.`);
}

/** Stands in for the model server and the NEAR node: it has no models and no transactions. */
const stub = await listen((_, response) => response.writeHead(404).end());

const outside = { OUTFLANK_MODEL_SERVER: `${stub}/v1`, OUTFLANK_NEAR_RPC: stub };

export function startArena(outflank, data, ...flags) {
  return start(outflank, ["serve", "--listen=127.0.0.1:0", `--data=${data}`, ...flags], outside);
}

export function startWorker(outflank, data, ...flags) {
  const args = ["worker", "--metrics-listen=127.0.0.1:0", `--data=${data}`, ...flags];
  return start(outflank, args, outside);
}
