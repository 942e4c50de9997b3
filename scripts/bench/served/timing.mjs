// Timing one client's calls.

import { setTimeout as sleep } from "node:timers/promises";

const REPEATS = 15;

export const median = (times) => Float64Array.from(times).sort()[times.length >> 1];
export const shown = (ms) => ms.toFixed(ms < 10 ? 2 : 0);

export async function timed(work, times = []) {
  const started = performance.now();
  const result = await work();
  times.push(performance.now() - started);
  return result;
}

export async function usual(work, repeats = REPEATS) {
  const times = [];
  while (times.length < repeats) await timed(work, times);
  return median(times);
}

export async function until(read, isDone) {
  while (!isDone(await read())) await sleep(10);
}
