// The PostgreSQL that scripts/bench/cluster.sh has started.

import { execFile } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

import { processInfo, run } from "./servers.mjs";

const { postgres_bin: bin, postgres_dir: folder, OUTFLANK_TEST_POSTGRES: server } = process.env;

export const database = `${server}/postgres`;

/** Gives the rows as objects. */
export async function query(text) {
  const rows = `SELECT COALESCE(json_agg(found), '[]') FROM (${text}) AS found`;
  return JSON.parse(await run(`${bin}/psql`, "-XAt", "-c", rows, database));
}

/** What `read` gives, unless the process has ended meanwhile. */
function unlessGone(read) {
  try {
    return read();
  } catch (error) {
    if (!["ENOENT", "ESRCH"].includes(error.code)) {
      throw error;
    }
  }
}

const postmaster = () => parseInt(readFileSync(`${folder}/data/postmaster.pid`, "utf8"));

function children(parent) {
  const all = readdirSync("/proc").map(Number).filter(Boolean);
  return all.filter((pid) => unlessGone(() => processInfo(pid).parent) === parent);
}

export function cpuSeconds() {
  const main = postmaster();
  const times = [main, ...children(main)].map((pid) =>
    unlessGone(() => processInfo(pid).cpuSeconds),
  );
  return times.reduce((sum, seconds) => sum + (seconds ?? 0), processInfo(main).childSeconds);
}

/** `kill -9` of every one of its processes. */
export function kill() {
  const main = postmaster();
  // Or it would start new ones meanwhile.
  process.kill(main, "SIGSTOP");
  [...children(main), main].forEach((pid) => unlessGone(() => process.kill(pid, "SIGKILL")));
}

/** It refuses to start until the system has cleared the killed processes away. */
export async function restart() {
  for (let tries = 1; ; tries++) {
    try {
      return await promisify(execFile)("bash", ["-c", "start_postgres"]);
    } catch (error) {
      if (tries === 30) {
        throw error;
      }
      await sleep(1000);
    }
  }
}
